import pytest


@pytest.mark.parametrize(("options", "typed", "meant"), [("Basic | Pro", "Pro", "Pro"), ("2 | 1", "2", "2")])
async def test_an_option_that_is_another_sides_name_is_never_guessed(world, options, typed, meant):
    await world.open(f"--pause 0 --depth quick --option {options}")
    for line in (f"vote {typed}", f"decide {typed} --reason Cheaper"):
        refusal = await world.refused("ana", line)
        assert refusal.code == "ambiguous"
    handle = refusal.message.split("Say ")[1].split()[0]
    assert (await world.do("ana", f"decide {handle} --reason Cheaper")).debate.resolution.text == meant


async def test_people_follow_their_option_when_the_options_are_edited(world):
    await world.open("--pause manual --option Postgres | Redis | Kafka --pro <@ben> --con <@cy>")
    form = (await world.press("ana", world.channel()[0], "Edit options")).form
    await world.entry.submit(
        world.chat.actor_in("ana", "general"), form.action, {"option": "Redis\nKafka"}, event="e"
    )
    first, second = (await world.debate()).sides
    assert (first.option, first.holder.key, second.by_persona) == ("Redis", "cy", True)


async def test_a_form_from_the_last_round_is_handed_back(world):
    await world.people_alone()
    await world.open("--pause 0 --pro <@ben> --con <@cy>")
    form = (await world.press("ben", world.dms("ben")[-1], "Take my turn")).form
    await world.do("cy", "argue Stay")
    await world.do("ana", "next --without pro")
    reply = await world.entry.submit(
        world.chat.actor_in("ben", "general"), form.action, {"text": "My opening"}, event="e"
    )
    assert reply.refusal.code == "stale"
    assert "My opening" in repr(reply.card)


async def test_whoever_takes_over_from_a_persona_argues_that_round(world):
    await world.open_copy("--pause 0 --pro <@ben>")
    await world.do("ana", "role rotate con <@cy> --cursor head")
    await world.do("cy", "argue Mine")
    assert [e.author.key for e, _ in (await world.do("ben", "argue Also mine")).debate.turns] == ["ben", "cy"]


async def test_a_redirect_during_setup_does_not_start_the_debate(world):
    await world.open_copy("--pause manual")
    assert (await world.do("ana", "next --note Mind the cost --rounds 1")).debate.phase == "setup"


async def test_a_full_width_bar_separates_options(world):
    debate = await world.open("--option 寿司｜ピザ | タコス")
    assert [side.option for side in debate.sides] == ["寿司", "ピザ", "タコス"]
