"""Draw Slack's cards as pictures, to look at them without a workspace.

    scripts/python -m scripts.draw_cards FOLDER [NAME ...]

The example debate runs through the Slack adapter against the stand-ins, with the sample answers in
sample_debate.yml. Each card's Block Kit JSON is laid out as HTML, which Chromium photographs.
thread.png, which puts several posts side by side, is the README's picture.
"""

import asyncio
import html
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from bot.rules.topic.drafts import ReviewDraft, TurnDraft, VerdictDraft
from storage.database import Database
from storage.migrate import migrate
from tests.contract.scenes import offering, saying
from tests.contract.slack_stage import SlackStage
from tests.standins.debater import Script, data_in

Json = dict[str, Any]

HERE = Path(__file__).parent
SAMPLE = yaml.safe_load((HERE / "sample_debate.yml").read_text(encoding="utf-8"))
DESKTOP, PHONE, COLUMN = 680, 390, 590
BALLOTS = {
    "--ballot single --secret": ("1", "1 --reason Direct flights.", "3", "4"),
    "--ballot approval": ("1, 3", "1, 2", "1, 3", "4, 6"),
    "--ballot ranked": ("3 > 1", "1 > 2", "2 > 1 > 5", "4 > 1"),
}
STYLE = """
body { margin: 0; background: white; color: #1d1c1d; font: 15px/22px Lato, sans-serif }
main { display: flex }
.column { flex: 1; min-width: 0; padding: 8px 16px }
.column + .column { border-left: 1px solid #ddd }
h1 { margin: 4px 0; color: #616061; font-size: 15px }
article { display: flex; gap: 10px; padding: 8px 0 }
.icon { flex: none; width: 36px; height: 36px; border-radius: 8px; background: #3d4a8a; color: white;
        font: 900 20px/36px Lato, sans-serif; text-align: center }
.person { background: #b5651d }
.app { padding: 1px 3px; border-radius: 2px; background: #ececec; color: #616061; font-size: 10px }
section { margin-top: 8px; white-space: pre-wrap; overflow-wrap: anywhere }
.header { font-size: 18px; font-weight: 900 }
.context { color: #616061; font-size: 13px; line-height: 18px }
.rich_text_quote { padding-left: 12px; border-left: 4px solid #ddd }
.actions { display: flex; flex-wrap: wrap; gap: 8px }
.actions b { padding: 2px 12px; border: 1px solid #bbb; border-radius: 4px; font-size: 13px }
.actions .primary { border-color: #007a5a; background: #007a5a; color: white }
code { padding: 1px 3px; border: 1px solid #ddd; background: #f7f7f7; color: #c01343; font-size: 12px }
a { color: #1264a3 }
"""


class SampleScript(Script):
    """The stand-in's answers, with the sample's words in them."""

    def draft(self, text: str, schema: Any) -> Any:
        draft, data = super().draft(text, schema).model_dump(), data_in(text)
        if schema is TurnDraft:
            draft["arguments"] = SAMPLE["arguments"][data["assignment"]["option"]]
        elif schema is ReviewDraft:
            draft["summary"] = SAMPLE["review"]
        elif schema is VerdictDraft:
            draft |= SAMPLE["verdict"]
        return schema.model_validate(draft)


async def play(url: str) -> dict[str, tuple[str, int]]:
    """Each picture's HTML by its name, with the width to draw it at."""
    async with SlackStage(url) as stage:
        stage.model.script, stage.model.name = SampleScript(favours=SAMPLE["winner"]), "sample text"
        stage.model.dollars = 0
        files = {path.name: path.read_bytes() for path in sorted(HERE.parent.glob("examples/job-queue/*.md"))}
        options = " | ".join(SAMPLE["arguments"])
        await stage.command("ana", f"{SAMPLE['question']} --option {options} --rounds 1", files=files)
        cards = {"setup": (stage.channel()[0], DESKTOP), "help": (await stage.command("cy", "help"), PHONE)}
        await stage.reply("ben", SAMPLE["remark"])
        await stage.press("ana", stage.channel()[0], "Start")
        turn = saying(stage.thread(), "· opening")
        cards |= {"turn": (turn, DESKTOP), "turn-phone": (turn, PHONE)}
        for name, emoji in (("ana", "👍"), ("ben", "👍"), ("cy", "👍"), ("adm", "👎")):
            await stage.react(name, saying(stage.thread(), "Ruling:"), emoji)
        ruling = saying(stage.thread(), "Ruling:")
        cards |= {"ruling": (ruling, DESKTOP), "ruling-phone": (ruling, PHONE)}
        await stage.press("ana", ruling, "Close vote")
        await stage.press("ana", offering(stage.dms("ana"), "Confirm"), "Confirm")
        record = await stage.press("ben", stage.channel()[0], "Record")
        cards |= {
            "record": (record, DESKTOP),
            "details": (await stage.press("ben", record, "Details"), DESKTOP),
        }
        cards["records"] = (await stage.command("ben", "record list"), PHONE)
        cards["decided"] = (stage.channel()[0], DESKTOP)
        openings = [post(seen) for seen in stage.thread() if "· opening" in seen.text]
        thread = column(f"<h1>Thread · {SAMPLE['question']}</h1>", reply("ben", SAMPLE["remark"]), *openings)
        thread += column("<h1>… continued</h1>", post(ruling), post(saying(stage.thread(), "Decided:")))
        cards |= await vote(stage)
        alone = {f"{name}-card": (column(post(seen)), width) for name, (seen, width) in cards.items()}
        return {"thread": (thread, 2 * COLUMN)} | alone


async def vote(stage: SlackStage) -> dict[str, tuple[Any, int]]:
    """The cards of a vote with an approver who objects, for each kind of ballot."""
    cards = {}
    named = f"--voter {stage.mention('ben')} --approver {stage.mention('cy')}"
    places = "Lisbon | Oslo | The lake house, if it is free that week | Porto | Riga | Stay home"
    for number, (kind, cast) in enumerate(BALLOTS.items(), 2):
        await stage.command("ana", f'"Where is the offsite?" --mode vote --option {places} {named} {kind}')
        seen = {"request": stage.dms("cy")[-1]}
        for name, choice in zip(("ana", "ben", "adm", "cy"), cast, strict=True):
            await stage.command(name, f"vote D-{number} {choice}")
        seen |= {"status": stage.channel()[-1], "ballot": saying(stage.thread(), "Vote: ")}
        await stage.command("ana", f"next D-{number}")
        seen["result"] = stage.thread()[-1]
        await stage.command("ana", f"decide D-{number} accept")
        seen["approval"] = stage.dms("cy")[-1]
        await stage.command("cy", f"vote D-{number} reject --reason It is over the travel budget.")
        await stage.command("ana", f"decide D-{number} accept --override Finance has raised the budget.")
        seen["record"] = await stage.command("ana", f"record show DR-{number}")
        cards |= {f"{kind.split()[1]}-{name}": (card, PHONE) for name, card in seen.items()}
    return cards


def element_html(element: Json) -> str:
    match element["type"]:
        case "rich_text_section" | "rich_text_quote":
            return f"<div class={element['type']}>{''.join(map(element_html, element['elements']))}</div>"
        case "button":
            return f"<b class='{element.get('style', '')}'>{element_html(element['text'])}</b>"
        case "user":
            return f"<a>@{html.escape(element['user_id'].removeprefix('U').lower())}</a>"
        case "link":
            return f"<a>{html.escape(element['text'])}</a>"
    words = html.escape(element.get("text") or element["fallback"])
    for style, tag in (("bold", "b"), ("italic", "i"), ("code", "code")):
        words = f"<{tag}>{words}</{tag}>" if style in element.get("style", ()) else words
    return words


def post(seen: Any) -> str:
    sections = "".join(
        f"<section class={b['type']}>{''.join(map(element_html, b.get('elements') or [b['text']]))}</section>"
        for b in seen.handle["blocks"]
    )
    return f"<article><div class=icon>M</div><div><b>Moot</b> <b class=app>APP</b>{sections}</div></article>"


def reply(name: str, words: str) -> str:
    icon = f"<div class='icon person'>{name[0].upper()}</div>"
    return f"<article>{icon}<div><b>{name}</b><br>{html.escape(words)}</div></article>"


def column(*parts: str) -> str:
    return f"<div class=column>{''.join(parts)}</div>"


def page(columns: str, width: int) -> str:
    """The title reports the picture's height, since Chromium can only photograph a whole window."""
    return (
        f"<!doctype html><meta charset=utf-8><style>{STYLE}</style>"
        f"<main style='width: {width}px'>{columns}</main>"
        "<script>document.title = document.querySelector('main').offsetHeight</script>"
    )


def photograph(browser: str, source: Path, picture: Path, width: int) -> None:
    def run(*flags: str) -> str:
        # The page is our own, and Chromium's sandbox cannot start in a container.
        command = [browser, "--headless", "--no-sandbox", "--disable-background-networking", *flags]
        return subprocess.run([*command, source.as_uri()], check=True, capture_output=True, text=True).stdout

    [height] = re.findall(r"<title>(\d+)", run("--dump-dom"))
    size = f"--window-size={width},{height}"
    run(size, "--hide-scrollbars", "--force-device-scale-factor=1.5", f"--screenshot={picture}")


def main() -> None:
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if len(sys.argv) < 2 or browser is None:
        sys.exit("With Chromium on the PATH, run: scripts/python -m scripts.draw_cards FOLDER [NAME ...]")
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        url, source = f"sqlite:///{scratch}/moot.db", Path(scratch, "card.html")
        database = Database(url)
        migrate(database.engine)
        database.close()
        pictures = asyncio.run(play(url))
        for name in sys.argv[2:] or pictures:
            if name not in pictures:
                sys.exit(f"There is no picture {name}. There are: {', '.join(pictures)}")
            columns, width = pictures[name]
            source.write_text(page(columns, width), encoding="utf-8")
            photograph(browser, source, folder / f"{name}.png", width)
            print(folder / f"{name}.png")


if __name__ == "__main__":
    main()
