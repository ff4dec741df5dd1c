from hypothesis import given
from hypothesis import strategies as st
from simcord.components import validate_modal

from adapters.discord.modals import modal
from bot.cards.blocks import Blank, Entering, Form
from tests.standins.discord_limits import AWKWARD_TEXT, modal_faults, shown


@st.composite
def forms(draw):
    blanks = tuple(
        Blank(
            f"blank{number}",
            draw(AWKWARD_TEXT),
            draw(st.sampled_from(Entering)),
            draw(st.booleans()),
            draw(AWKWARD_TEXT),
            draw(AWKWARD_TEXT | st.sampled_from(["<@12|Ana>", "0"])),
            tuple((str(n), draw(AWKWARD_TEXT)) for n in range(draw(st.sampled_from([0, 2, 26])))),
        )
        for number in range(draw(st.integers(1, 5)))
    )
    return Form("form?name=x", draw(AWKWARD_TEXT), "Send", blanks, draw(AWKWARD_TEXT))


@given(forms())
async def test_any_form_with_any_text_is_within_the_limits(form):
    payload = modal(form, "1").to_dict()
    validate_modal(payload)
    assert modal_faults(payload) == []
    inputs = [row["component"]["custom_id"] for row in payload["components"] if "component" in row]
    assert inputs == [blank.name for blank in form.blanks]


async def test_a_very_long_hint_does_not_crowd_out_the_others():
    hints = ["a" * 6000, "b *c* " * 100, "d" * 900]
    blanks = tuple(Blank(f"p{n}", f"P{n}", hint=hint) for n, hint in enumerate(hints))
    preface = shown(modal(Form("a", "T", "S", blanks, "Intro."), "1").to_dict()["components"][0]["content"])
    assert all(words.strip() in preface for words in ("Intro.", "a" * 2000, *hints[1:]))
