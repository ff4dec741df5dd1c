import pytest

from bot.rules.judging.blind_views import build_view


@pytest.mark.parametrize("options", ["A1 | B2", "A1 | B2 | C3", "A1 | B2 | C3 | D4"])
async def test_every_option_comes_first_in_one_view_and_nothing_else_differs(world, options):
    debate = await world.open(f'--option "{options}" --pause 0')
    views = [build_view(debate, rotation) for rotation in range(len(debate.sides))]

    assert [view.sides[0].option for view in views] == options.split(" | ")
    assert len({frozenset((side.option, side.moves) for side in view.sides) for view in views}) == 1
    assert [verdict.view for verdict in debate.ruling.orders] == [view.sha256 for view in views]


async def test_a_view_holds_no_name_role_or_score(world):
    await world.open_copy("--pro <@ben> --rounds 1 --pause 0")
    await world.do("ben", "argue As Ben, I told @ana and The Architect that Postgres will do.")
    seen = build_view(await world.debate(), 0).serialised()

    assert "As [name], I told [name] and [name] that Postgres will do." in seen
    assert not [word for word in ("Ben", '"pro"', '"con"', "persona", "score") if word in seen]
