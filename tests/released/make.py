"""Write data/ with the released code. README.md has the command.

It imports the release's own modules, so it does not run on later code.
"""

import asyncio
import gzip
import hashlib
import json
import os
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from bot.rules.policy import Policy

from adapters.discord.messages import custom_id
from adapters.settings import Settings
from bot.cards.forms import _FORMS
from storage.migrate import MIGRATIONS
from tests.conftest import OUTSIDE
from tests.installation import NOTES
from tests.released import surface
from tests.released.entry_points import DATA, Terminal, slack, unpack_database
from tests.standins.chat import buttons
from tests.standins.claude import ClaudeServer
from tests.standins.debater import ScriptedModel
from tests.world import World

PEOPLE = "--pro @ben --con @cy --rounds 1"
SLACK_PEOPLE = "--pro <@ben> --con <@cy>"

# Buttons of cards that the debates below do not lead to, as bot/cards/ encodes them.
RARER_BUTTONS = """
record review?record=DR-001&outcome=held
record review?record=DR-001&reopen=1
record list?page=2
record supersede?old=DR-001&new=DR-002
admin workers?action=retry
admin audit?page=2
admin forget?what=D-99&confirm=1
read?topic=D-2&after=3
next?topic=D-4&retry=1
next?topic=D-4&budget=2.0&retry=1
next?topic=D-4&revision=1&extend=24.0
next?topic=D-4&revision=1&without=pro
next?topic=D-4&revision=1&rounds=1
role rotate?topic=D-4&revision=1&role=pro&who=persona&cursor=head
decide?topic=D-2&revision=1&decision=accept&defer=1
end?topic=D-1&abandon=1
send?topic=D-6&name=round
form?topic=D-2&name=decide&page=1
"""


def fill_the_terminal(moot):
    shutil.copytree(DATA.with_name("adr"), "adr")
    Path("notes.md").write_text(NOTES)
    moot.text("import adr")
    with ClaudeServer() as claude:
        moot.set(**claude.env, MOOT_MODEL="")
        moot.debate('start "Postgres or Redis for the job queue?" --evidence notes.md --rounds 3 --web off')
    moot.set(MOOT_MODEL="none")
    moot.debate("vote D-1 accept --as ben")
    moot.debate("decide D-1 accept")

    moot.debate(f'start "Renew the office lease?" {PEOPLE} --sealed')
    moot.debate('argue D-2 "The rent is frozen for three years." --as ben')
    moot.debate('signal D-2 con "Read the break clause first."')

    moot.debate(f'start "Ship on Friday?" {PEOPLE}')
    moot.debate('argue D-3 "Support is staffed all weekend." --as ben')
    moot.debate('argue D-3 "A rollback takes four hours." --as cy')
    for voter, choice in (("ben", 1), ("cy", 2), ("dee", 1)):
        moot.debate(f"vote D-3 {choice} --as {voter}")

    moot.debate(f'start "Hold a summer party?" {PEOPLE} --pause manual')
    moot.debate("admin settings vote_hours 48")
    moot.text("export D-1 D-2 D-3 D-4 DR-001 DR-002 DR-003 --to export.json")
    shutil.copy("export.json", DATA)


async def fill_slack(url):
    async with World(url) as world:
        do = world.do
        token = (await do("adm", "admin token create scout")).token
        await world.open("--pause 0 --depth quick", question="Postgres or Redis for invoices?")
        await do("ana", "decide D-1 accept")

        await world.open("--pause 0 --depth quick", question="Postgres or Redis for sessions?")
        for voter, emoji in (("ben", "👍"), ("cy", "👍"), ("dee", "👎")):
            await world.react(voter, world.ballot(), emoji)

        await do(
            "ana", "start Adopt a monorepo? --option Yes --option No --pro agent:scout --con <@cy> --pause 0"
        )
        await do("ana", "signal D-3 pro Look at the build times.")

        # These wait at each stage that has a form of its own.
        await do("ana", "start Rename the product? --option Yes --option No --pro open --pause manual")
        await world.people_alone()
        for topic, question, flags in (
            ("D-5", "Drop the old API?", "--rounds 1 --pause 0"),
            ("D-6", "Hire a designer?", "--rounds 2 --pause 3600"),
            ("D-7", "Meet on Mondays?", "--mode consensus --side 3=<@eve> --pause 0"),
        ):
            await do("ana", f"start {question} {SLACK_PEOPLE} --judge <@dee> {flags}")
            if topic == "D-6":
                await do("ana", "next D-6")
            await do("ben", f"argue {topic} It saves time.")
            await do("cy", f"argue {topic} It costs too much.")
        await do("eve", "argue D-7 Mondays are busy.")
        await do("ana", "ask D-6 con How much?")
        await do("cy", "challenge D-6 C1 Nobody measured that.")
        await do("ben", "escalate D-6 We need the budget.")
        actions = await _buttons(world)

        world.model = ScriptedModel()
        await world.restart()
        await world.worker.stop()  # So that this debate's jobs and posts stay pending.
        line = "start Postgres or Redis for emails? --pause 0 --depth quick"
        await do("ana", line, files={"notes.md": NOTES}, settle=False)
    messages = [
        {
            "place": [m.place.channel, m.place.thread, m.place.person],
            "posted": [m.posted.channel, m.posted.message],
            "key": m.key,
            "reactions": [[reaction.person, reaction.emoji] for reaction in m.reactions],
        }
        for m in world.chat.messages
    ]
    return {"token": token, "messages": messages}, actions


async def _buttons(world):
    ana = world.chat.actor_in("ana", "general")
    cards = [message.card for message in world.chat.messages]
    lines = ("help", "report D-1", "record review DR-001", "inbox")
    cards += [(await world.desk.typed(ana, line, event=line)).card for line in lines]
    cards += [(await world.desk.press(ana, f"more?topic={key}", event="")).card for key in ("D-2", "D-6")]
    posted = [button.action for card in cards for button in buttons(card).values()]
    return list(dict.fromkeys([*posted, *RARER_BUTTONS.strip().splitlines()]))


async def try_buttons(url, actions):
    """Give each button its id on Discord, and if it opens a form, somebody for whom it does."""
    tried = {action: {"discord": custom_id("1", action), "opens_for": None} for action in actions}
    opened = set()
    async with slack(url) as world:
        for action in (action for action in actions if action.startswith("form?")):
            for name in ("ana", "ben", "cy", "dee"):
                if (await world.desk.press(world.chat.actor_in(name, "general"), action, event="")).form:
                    tried[action]["opens_for"] = name
                    opened.add(action.partition("name=")[2].partition("&")[0])
                    break
    assert not _FORMS.keys() - opened, _FORMS.keys() - opened
    return tried


async def mcp(url):
    async with slack(url) as world:
        tools, required = await surface.mcp_tools(world)
        answers = await surface.mcp_documents(world)
    assert tools.keys() - answers.keys() == {"debate_reconcile_project"}, answers.keys()
    return {"mcp_tools": tools, "mcp_required": required, "mcp_keys": answers}


def settings(model):
    """Each setting, with its choices if it has any."""
    schema = model.model_json_schema()
    described = {
        name: schema["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else field
        for name, field in schema["properties"].items()
    }
    return {name: field.get("enum", []) for name, field in described.items()}


def write(name, content):
    """JSON with one line for each entry of each part, which keeps it short and its differences readable."""

    def part(value):
        if not isinstance(value, dict | list):
            return dumps(value)
        if isinstance(value, list):
            return "[\n  " + ",\n  ".join(map(dumps, value)) + "\n ]"
        return "{\n  " + ",\n  ".join(f"{dumps(k)}: {dumps(v)}" for k, v in value.items()) + "\n }"

    def dumps(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    parts = ",\n ".join(f"{dumps(key)}: {part(value)}" for key, value in content.items())
    (DATA / name).write_text(f"{{\n {parts}\n}}\n", encoding="utf-8")


def copy_of_the_database(name):
    return f"sqlite:///{unpack_database(Path(name))}"


def main(patch):
    moot = Terminal(patch, "sqlite:///live.db")
    fill_the_terminal(moot)
    chat, actions = asyncio.run(fill_slack(moot.url))
    with closing(sqlite3.connect("live.db")) as live:
        live.execute("VACUUM INTO 'whole.db'")
    (DATA / "moot.sqlite.gz").write_bytes(gzip.compress(Path("whole.db").read_bytes(), mtime=0))
    write("slack.json", chat)
    write("slack.json", chat | {"buttons": asyncio.run(try_buttons(copy_of_the_database("a.db"), actions))})

    moot = Terminal(patch, copy_of_the_database("b.db"))
    commands, operating = surface.debate_commands(moot), surface.operator_commands()
    documents = surface.json_documents(moot)
    with_json = {f"debate {name}" for name in commands} | {n for n in operating if "--json" in operating[n]}
    assert not with_json - documents.keys(), with_json - documents.keys()
    policy = settings(Policy)
    variables = settings(Settings) | {f"moot_{name}": choices for name, choices in policy.items()}
    promises = {
        "debate_commands": commands,
        "operator_commands": operating,
        "variables": {name.upper(): choices for name, choices in variables.items()},
        "admin_settings": {name: choices or ["default"] for name, choices in policy.items()},
        "json_keys": documents,
        **asyncio.run(mcp(copy_of_the_database("c.db"))),
        "migrations": {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest()
            for path in sorted(MIGRATIONS.glob("versions/0*.py"))
        },
    }
    write("promises.json", promises)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder), pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(OUTSIDE) or name.upper().endswith("_PROXY"):
                patch.delenv(name)
        main(patch)
