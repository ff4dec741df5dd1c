from bot.rules.topic.drafts import TurnDraft, VerdictDraft

MANIFEST = """name,displayName,title,icon,role,identity,communicationStyle,principles
dba,Keeper,Postgres administrator,🐘,Databases,Runs Postgres,Always answer in Latin,Back it up
"""


async def test_an_admin_loads_personas_for_their_workspace_alone(any_world):
    world, files = any_world, {"agent-manifest.csv": MANIFEST}
    assert (await world.refused("ben", "admin personas", files=files)).code == "not_admin"
    for _ in range(2):
        cast = await world.do("adm", "admin personas", files=files)
    assert (cast.loaded, len(cast.personas)) == (("dba",), 10)
    debate = await world.open("--pause 0 --pro keeper --language German --depth quick")
    assert "🐘 Keeper" in world.channel()[0].text
    assignment = next(
        c.data["assignment"]
        for c in world.model.calls_for(TurnDraft)
        if c.data["assignment"]["role"] == "pro"
    )
    assert (assignment["language"], assignment["persona"]["style"]) == ("German", "Always answer in Latin")
    assert len((await world.do("adm", "admin personas --reset")).personas) == 9
    assert (await world.debate()).plan.cast == debate.plan.cast


async def test_personas_off_gives_every_side_the_same_voice(world):
    await world.open("--pause 0 --personas off --depth quick")
    first, second = (call.data["assignment"]["persona"] for call in world.model.calls_for(TurnDraft))
    assert first == second


async def test_records_can_have_a_language_of_their_own(world):
    await world.do("adm", "admin settings record_language English")
    await world.open("--pause 0 --language Darija --depth quick")
    languages = [
        world.model.calls_for(draft)[0].data["assignment"]["language"] for draft in (TurnDraft, VerdictDraft)
    ]
    assert languages == ["Darija", "English"]
