import pytest

from bot.rules.judging.blind_views import View, build_view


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


async def quoted_from(world, title, text, quote):
    await world.do("ana", "start Postgres or Redis? --pro <@ben> --rounds 1 --pause 0", files={title: text})
    await world.do("ben", f'argue It holds. --quote "{quote}"')
    view = build_view(await world.debate(), 0)
    return view, view.sides[0].moves[0].grounds[0]


async def test_a_view_has_the_day_the_titles_and_the_words_around_a_quote_without_names(world):
    text = "Ben hoped that Postgres holds the load. The trial showed that it does not."
    view, quote = await quoted_from(world, "ben_load-trial.md", text, "Postgres holds the load")

    assert view.today == world.clock.now().date()
    assert [source.title for source in view.sources] == ["[name]_load-trial.md"]
    assert (quote.before, quote.after) == ("[name] hoped that ", ". The trial showed that it does not.")


async def test_the_speakers_of_a_conversation_are_not_named_around_its_quotes(world):
    text = "Dana Okafor: Postgres holds the load\n\némile.r: only on quiet days"
    _, quote = await quoted_from(world, "Conversation", text, "Postgres holds the load")
    assert (quote.before, quote.after) == ("[name]: ", "\n[name]: only on quiet days")


def test_a_view_frozen_before_it_had_dates_and_titles_keeps_its_text_and_so_its_hash():
    frozen = (
        '{"question":"Which?","sides":[{"letter":"A","option":"Redis","moves":[{"round":1,"kind":"argument",'
        '"id":"C1","text":"Fast.","grounds":[{"evidence":"E1","quote":"fast","checked":true}]}]}],'
        '"sources":[{"id":"E1","tier":1}],"precedents":[{"id":"DR-001","question":"Q","decision":"D"}]}'
    )
    assert View.model_validate_json(frozen).serialised() == frozen
