"""What Moot offers to people and programs, as trees of names. A tree may grow, and must not lose a name."""

import re
import shlex
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from typer import Context
from typer.main import get_command

from adapters.terminal.cli import cli
from tests.adapters.mcp.playing import Agent, connected, verdict
from tests.installation import NOTES
from tests.released.entry_points import DATA, stored
from tests.standins.claude import ClaudeServer

# Every command that has `--json`, in an order that works on the released database.
_WITHOUT_A_MODEL = """
debate status D-1
debate read D-1
debate report D-1 --without E1
debate report D-1
debate record show DR-001
debate record list
debate record link DR-004 "The billing service"
debate record supersede DR-002 DR-004
debate record review DR-004 held --note "No job was lost."
debate record review DR-004
debate record show DR-004
debate record stats
debate record export DR-004 --format json
debate search queue
debate list --all
debate inbox --as cy
debate argue D-2 "The lease is too long." --as cy
debate ask D-3 con "Who is on call?"
debate answer D-3 Q1 "The rota." --as cy
debate evidence D-3 "Support is staffed on Saturdays."
debate challenge D-3 C1 "Nobody is there on Sundays." --as cy
debate post D-3 "Please vote today."
debate signal D-3 pro "Please vote."
debate escalate D-3 "We need more time." --as ben
debate inbox D-3
debate ask D-3 pro "And on holidays?"
debate status D-3
debate read D-3
debate vote D-3 abstain --as fay
debate next D-3
debate decide D-3 accept --reason "Most are for it." --defer
debate record show DR-005
debate start "Tabs or spaces?" --option Tabs --option Spaces --judge @dee --rounds 2 --pause manual
debate role join D-5 pro --as ben
debate role bind D-5 con @cy
debate role add D-5 expert
debate role rotate D-5 con @eve --cursor head
debate role list D-5
debate next D-5
debate argue D-5 "Tabs are one key." --as ben
debate argue D-5 "Spaces look the same everywhere." --as eve
debate pause D-5
debate judge D-5 --summary "Close." --point "pro=On every keyboard?" --as dee
debate role leave D-5 --as ben
debate admin priority D-5 P1
debate admin compact D-5
debate admin wake D-5
debate end D-5
debate end D-5 --abandon --reason "The formatter decides."
debate admin archive D-5
debate admin forget D-5
debate admin forget D-5 --confirm
debate admin settings --channel general
debate admin personas
debate admin workers
debate admin audit
debate admin token create second
debate admin token list
debate help
import personas.csv
export D-1 --to out.json
import export.json
reconcile DR-003 --workspace slack:T1 --channel C1 --dry-run
"""
_WITH_A_MODEL = """
debate start "Which queue?" --mode consensus --depth quick --web off
debate vote D-6 reject
debate read D-6
eval --limit 1 --tricks 1
"""
_PERSONAS = """\
name,displayName,title,icon,role,identity,communicationStyle,principles
keeper,Keeper,Data lead,📑,Storage,Keeps the data,Brief,Measure first.
"""


def missing(released, now, path=()):
    """The paths in the tree `released` that are not in the tree `now`."""
    lost = []
    for name, below in released.items():
        lost += missing(below, now[name], (*path, name)) if name in now else [" > ".join((*path, name))]
    return lost


def keys(document, tree=None):
    """A document's keys at every depth, added to `tree`. The items of a list count as one, named `[]`."""
    tree = {} if tree is None else tree
    if isinstance(document, dict):
        for key, value in document.items():
            keys(value, tree.setdefault(key, {}))
    elif isinstance(document, list):
        for item in document:
            keys(item, tree.setdefault("[]", {}))
    return tree


def _leaves(names):
    return {str(name): {} for name in names}


def debate_commands(moot):
    """Each command's flags and choices, read from help: `--depth quick|deep`, `--sealed`, `held|mixed`."""
    commands = {}
    for command in moot.debate("help")["commands"]:
        offered = commands[command["name"]] = {}
        for spelling in command["parameters"]:
            flag, _, value = spelling.partition(" ") if spelling.startswith("--") else ("", "", spelling)
            # `challenge` shows examples of ids in the way that others show choices.
            choices = _leaves(value.split("|") if "|" in value and not value.startswith("C3|") else ())
            offered |= {flag: choices} if flag else choices
    return commands


def operator_commands():
    """Each command's flags and choices. A positional argument goes by its place."""
    commands = {}
    for name, command in get_command(cli).commands.items():
        offered, places = commands.setdefault(name, {}), count(1)
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                offered[f"argument {next(places)}"] = {}
                continue
            usage, _ = parameter.get_help_record(Context(command))
            choices = re.findall(r"[\w-]+(?=\|)|(?<=\|)[\w-]+", usage)
            offered |= dict.fromkeys(parameter.opts, _leaves(choices))
    return commands


def json_documents(moot):
    """Run every command that has `--json`, and return the keys that each printed."""
    Path("personas.csv").write_text(_PERSONAS, encoding="utf-8")
    Path("export.json").write_bytes((DATA / "export.json").read_bytes())
    groups = ("role", "record", "admin")
    documents = {"a refusal": keys(moot.debate("status D-99", code=2))}

    def run(lines):
        for line in lines.strip().splitlines():
            words = shlex.split(line)
            length = 1 if words[0] != "debate" else 3 if words[1] in groups else 2
            keys(moot.json(line), documents.setdefault(" ".join(words[:length]), {}))

    run(_WITHOUT_A_MODEL)
    with ClaudeServer() as claude:
        # `eval` keeps its answers in the user's cache folder.
        moot.set(**claude.env, MOOT_MODEL="", HOME=str(Path.cwd()), XDG_CACHE_HOME=str(Path.cwd()))
        run(_WITH_A_MODEL)
    # These keys are whole usage lines, which change when a choice is added. `debate_commands` reads them.
    documents["debate help"]["commands"]["[]"]["parameters"] = {}
    return documents


async def mcp_tools(world):
    """Each tool's arguments at every depth, with their choices; and the paths of those that are required."""
    async with connected(world.context, stored("slack.json")["token"]) as agent:
        tools = (await agent.client.list_tools()).tools
    required = []

    def arguments(schema, definitions, path):
        if "$ref" in schema:
            schema = definitions[schema["$ref"].rpartition("/")[2]]
        tree = _leaves([schema["const"]] if "const" in schema else schema.get("enum", ()))
        for alternative in schema.get("anyOf", ()):
            tree |= arguments(alternative, definitions, path)
        if "items" in schema:
            tree["[]"] = arguments(schema["items"], definitions, (*path, "[]"))
        for name, below in schema.get("properties", {}).items():
            tree[name] = arguments(below, definitions, (*path, name))
        required.extend([*path, name] for name in schema.get("required", ()))
        return tree

    offered = {t.name: arguments(t.input_schema, t.input_schema.get("$defs"), (t.name,)) for t in tools}
    return offered, required


async def mcp_documents(world):
    """Let three agents play a debate, and return the keys that each tool answered with."""
    documents = {}

    async def hire(name):
        token = (await world.do("adm", f"admin token create {name}")).token

        async def call_tool(tool, arguments):
            async with connected(world.context, token) as agent:
                answer = await agent.client.call_tool(tool, arguments)
            keys(answer.structured_content, documents.setdefault(tool, {}))
            await world.settle()
            return answer

        return Agent(SimpleNamespace(call_tool=call_tool))

    a, b, j = [await hire(name) for name in "abj"]
    await hire("expert")
    seats = {"pro": "me", "con": "agent:b", "judge": "agent:j", "options": ["Postgres", "Redis"]}
    plan = {"depth": "quick", "rounds": 2, "speculation": "conservative", "pause": "manual"}
    files = [{"name": "notes.md", "text": NOTES}]
    started = await a.call("init", question="Which store?", files=files, **seats, **plan)
    a.topic = b.topic = j.topic = started["id"]
    await a.do("add_role", role="expert")
    await a.do("bind_role", role="expert", who="agent:expert")
    await a.do("rotate_binding", role="expert", who="agent:scout", cursor="head")
    await a.do("protocol_maintain")
    await a.do("signal_send", to="con", text="Good luck.")
    await a.do("post_with_recipients", to=["con"], text="Let us begin.")
    for tool in ("signal_check", "signal_advance", "protocol_state", "binding_list"):
        await b.do(tool)
    await a.do("wake_dry_run")
    await b.do("escalate", text="Is the trial recent?")
    turn = await a.draft()
    trigger = (await a.do("worker_claim"))["claim"]["trigger"]
    await a.do("message_claim_reclaim", trigger=trigger)
    await a.do("worker_no_action", trigger=trigger, reason="Not yet.")
    await a.do("post", turn=turn)
    await a.do("compact")
    await b.argue()
    await a.do("read")
    await a.do("advance_watermark", through=1)
    await a.call("search", text="Postgres")
    for tool in ("work_queue", "worker_recover_stale", "worker_reap"):
        await a.call(tool)
    await j.review()
    await a.do("protocol_maintain", action="jump_to_ruling")
    for view in await j.views():
        await j.do("judge_verdict", **verdict(view, "Postgres"))
    await a.do("state")
    second = await a.call("init", question="Which editor?", **seats, **plan)
    await a.call("close_topic", topic=second["id"], reason="Asked by mistake.")
    await a.error("state", topic="D-99")
    return documents
