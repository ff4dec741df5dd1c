async def mail(world, name):
    return [signal.text for mail in (await world.do(name, "inbox")).mail for signal in mail.signals]


async def test_unread_signals_outlast_their_debate_until_they_are_acknowledged(any_world):
    world = any_world
    await world.open("--pro <@ben> --con <@eve>")
    await world.do("ana", "signal pro Read by Ben")
    await world.do("ben", "inbox --ack")
    await world.do("ana", "role rotate pro <@cy> --cursor replay")
    for line in ("signal con To the role", "signal <@di> To the person", "decide pro"):
        await world.do("ana", line)

    for name, text in [("cy", "Read by Ben"), ("eve", "To the role"), ("di", "To the person")]:
        assert await mail(world, name) == [text]
        await world.do(name, "inbox --ack")
        assert await mail(world, name) == []
    assert await mail(world, "ben") == []
