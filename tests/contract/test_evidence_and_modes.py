"""Documents, challenges, a consensus, follow-ups and a workspace's personas, through each real adapter."""

from tests.adapters.sources.files import pdf, saved, word
from tests.contract.scenes import all_text, offering, saying, through_form

MANIFEST = "Our people\r\nname;displayName;title;role\r\nbaker;The Pâtissier;Baker;Knows bread\r\n"


async def open_by_form(stage):
    form = await stage.command("ana", "")
    await stage.submit("ana", form, {"question": "Postgres or Redis?", "depth": "quick"})


async def seat_by_form(stage, seat, holder):
    seats = {f"seat.{seat}": stage.mention(holder)}
    await through_form(stage, "ana", stage.channel()[-1], "Change participants", seats)


async def test_uploaded_documents_are_quoted_until_one_loses_a_challenge(stage):
    await open_by_form(stage)
    await seat_by_form(stage, "judge", "cy")
    files = {
        "trial.pdf": pdf("Contents.", "Postgres handled 900 jobs a second."),
        "outage.docx": saved(word("A Redis failover lost invoice jobs in March.").save),
    }
    await through_form(stage, "ben", stage.channel()[0], "Add evidence", {}, files=files)
    await stage.press("ana", stage.channel()[0], "Start")
    assert "✓ E2 “A Redis failover lost invoice jobs in March.”" in all_text(stage.thread())
    assert "page 2" in (await stage.press("ben", saying(stage.thread(), "✓ E1"), "Details")).text

    more = await stage.press("ben", stage.channel()[0], "More…")
    await through_form(stage, "ben", more, "Challenge", {"target": "E1", "text": "That was old hardware."})
    raised = saying(stage.thread(), "challenges E1")
    assert "That is for" in (await stage.press("ben", raised, "Uphold or dismiss…")).text
    await through_form(stage, "cy", raised, "Uphold or dismiss…", {"verdict": "uphold", "text": "It was."})
    assert "Now contested: C1" in saying(stage.thread(), "upholds X1").text
    assert "trial.pdf" not in stage.channel()[0].text


async def test_a_finished_debate_leads_to_a_consensus_in_which_a_person_holds_out(stage):
    await open_by_form(stage)
    await through_form(stage, "ben", stage.channel()[0], "Add evidence", {"source": "Backups take an hour."})
    ending = await stage.press("ana", await stage.press("ana", stage.channel()[0], "More…"), "End")
    await through_form(stage, "ana", ending, "Decide now…", {"decision": "pro"})
    offer = offering(stage.thread(), "Seek consensus")
    await through_form(stage, "ana", offer, "Seek consensus", {"question": "How do we migrate?"})
    await seat_by_form(stage, "voice3", "ben")
    await stage.press("ana", stage.channel()[1], "Start")

    async def ben_says(**values):
        await through_form(stage, "ben", stage.channel()[1], "Take my turn", values)

    await ben_says(text="Move at night.", firm="No downtime.", quote="Backups take an hour")
    assert "✓ E1" in saying(stage.thread(), "Move at night.").text
    await stage.press("ana", stage.channel()[1], "Continue")
    await ben_says(endorse="no", text="It risks downtime.")
    await stage.press("ana", await stage.press("ana", stage.channel()[1], "More…"), "Go to the vote")
    synthesis = saying(stage.thread(), "Synthesis: majority with dissent")
    assert "It risks downtime." in synthesis.text

    await stage.react("cy", synthesis, "👍")
    await stage.press("ana", synthesis, "Close vote")
    await stage.press("ana", stage.channel()[1], "Confirm")
    assert "Decided: Try plan 1." in stage.channel()[1].text


async def test_only_an_admins_manifest_adds_personas(stage):
    files = {"agent-manifest.csv": MANIFEST.encode("cp1252")}
    assert "admins" in (await stage.command("ben", "admin personas", files=files)).text
    assert "Loaded 1 persona" in (await stage.command("adm", "admin personas", files=files)).text
    await open_by_form(stage)
    assert "The Pâtissier" in stage.channel()[0].text
