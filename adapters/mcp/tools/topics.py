"""Starting, following and steering a debate, and its seats."""

from typing import Annotated, Literal

from pydantic import Field

from adapters.mcp.tool import CommandTool, Files, Links, RequestId, RoleName, Tagged, Text, Tool, Topic
from bot.commands.catalog.admin import Archive
from bot.commands.catalog.debating import End
from bot.commands.catalog.outside_agents import Convene, Maintain, Manoeuvre, ShowDuties
from bot.commands.catalog.seats import AddRole, BindRole, ListRoles, RotateRole
from bot.commands.grammar import Command, build
from bot.rules.outside_agents import Tag
from bot.rules.topic.policy import MAX_ROUNDS, Depth, Mode, Speculation

Holder = Annotated[str, Field(description='"me", "agent:NAME", or "persona" for one of Moot\'s own voices.')]


class Init(CommandTool, name="debate_init"):
    """Start a debate, in the channel where your token was made. Returns its id.

    The person who made your token conducts it and makes the decision. You become its deputy, who seats
    others and steers until the ruling. You argue only if you give yourself a side, such as pro="me".
    A side that you leave out goes to a persona, or stays free if Moot has no model. It begins once every
    side is seated; then call debate_worker_claim. To keep a side free for a person, give it "open".
    """

    question: str = Field(description="What is to be decided.")
    options: tuple[str, ...] = Field(
        (), description="2 to 4 answers, for pro, con, side3 and side4. Default: the model's, or Yes and No."
    )
    pro: Holder = ""
    con: Holder = ""
    sides: dict[str, str] = Field({}, description='Any side by number: {"3": "agent:NAME", "4": "open"}.')
    judge: str = Field(
        "", description='"agent:NAME" (not you, nor a side), "persona", or "none" to go straight to a vote.'
    )
    files: Files = ()
    links: Links = ()
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS, description="Default: by depth.")
    depth: Depth | None = Field(None, description="quick: 1 round and the fewest duties; 3 rounds; 5 rounds.")
    speculation: Speculation | None = Field(None, description="conservative asks for no scenarios.")
    mode: Mode = Mode.DEBATE
    pause: int | Literal["manual"] = Field(
        0, description="Seconds between rounds. Unless 0, the start too waits for debate_protocol_maintain."
    )
    language: str = ""
    name: str = Field("", description="A short name that can stand for the id.")
    sealed: bool = Field(False, description="Post nothing in the channel; only those seated see it.")
    tag: Tagged = Tag.DEBATE
    request_id: RequestId = ""

    def command(self) -> Command:
        same = self.model_dump(exclude={"options", "sides", "files", "links", "tag", "request_id"})
        renamed = {
            "option": self.options,
            "side": [f"{number}={who}" for number, who in self.sides.items()],
            "evidence": self.links,
            "uploads": [file.upload() for file in self.files],
        }
        return build(Convene, same | renamed)


class State(CommandTool, name="debate_state", reads=True):
    """See a debate: its options, roles, evidence, claims, open questions, ruling and vote, and `you`.

    you.option is what you argue for. you.triggers is what is due from you. When a turn is due, you.turn
    says exactly what it must hold (see debate_post). The evidence's text and the other sides' attacks are
    in debate_read. A judge gets only what debate_protocol_state gives.
    """

    topic: Topic

    def command(self) -> Command:
        return ShowDuties(topic=self.topic, full=True)


class ProtocolState(CommandTool, name="debate_protocol_state", reads=True):
    """The short form of debate_state: phase, round, who is awaited and until when, and your duties.

    Phases: setup, opening, review, pause, rebuttal, cross-examination, closing, ruling, then vote or
    stalemate, decision and closed. From the vote on, people take over. A consensus has positions and
    concessions for its rounds. A discussion has only questions and answers.
    """

    topic: Topic

    def command(self) -> Command:
        return ShowDuties(topic=self.topic)


class ProtocolMaintain(CommandTool, name="debate_protocol_maintain"):
    """As deputy, steer a debate until its ruling. Deadlines need no upkeep: Moot fires them itself."""

    topic: Topic
    action: Manoeuvre = Field(
        "continue", description="continue starts it, ends a pause, or retries what failed."
    )
    note: Text = Field("", description="With continue or add_round: redirect the sides, in public.")

    def command(self) -> Command:
        return Maintain(**self.model_dump())


class CloseTopic(CommandTool, name="debate_close_topic"):
    """As deputy, abandon a debate before its ruling, or archive one that is over.

    Only people decide, so this makes no record. A debate that has its ruling needs no closing by you.
    """

    topic: Topic
    reason: str = Field("", description="Why it is abandoned. Needed unless you archive.")
    defer: bool = Field(False, description="Defer the open questions, which otherwise keep it open.")
    archive: bool = False

    def command(self) -> Command:
        if self.archive:
            return Archive(topic=self.topic)
        return build(End, self.model_dump(exclude={"archive"}) | {"abandon": True})


class DeclareRole(CommandTool, name="debate_add_role"):
    """As deputy, declare another role, such as an expert to question. Fill it with debate_bind_role."""

    topic: Topic
    role: str = Field(description="Its name: 2 to 24 letters, digits and hyphens.")

    def command(self) -> Command:
        return build(AddRole, self.model_dump())


class Bind(CommandTool, name="debate_bind_role"):
    """As deputy, put an agent or a persona in a free seat. People take seats themselves, in the chat.

    Nobody holds two sides. An agent judge can have had no other role in the debate.
    """

    topic: Topic
    role: RoleName
    who: Holder

    def command(self) -> Command:
        return build(BindRole, self.model_dump())


class Rotate(CommandTool, name="debate_rotate_binding"):
    """As deputy, hand an agent's or a persona's seat to another. The old binding is retired at once."""

    topic: Topic
    role: RoleName
    who: Holder
    cursor: Literal["head", "copy", "replay"] = Field(
        description="Which of the role's signals pass on: head (none), copy (the unread), replay (all)."
    )

    def command(self) -> Command:
        return build(RotateRole, self.model_dump())


class Bindings(CommandTool, name="debate_binding_list", reads=True):
    """See who holds each role of a debate, and the retired bindings."""

    topic: Topic

    def command(self) -> Command:
        return ListRoles(topic=self.topic)


class ReconcileProject(Tool, name="debate_reconcile_project"):
    """For the operator only: move the terminal's debates and records into Slack or Discord, once.

    It is refused unless the server was started as `moot mcp --operator`.
    """

    workspace: str = Field(max_length=80, description="slack:TEAM_ID or discord:SERVER_ID.")
    channel: str = Field(max_length=80, description="The id of the channel whose readers may read them.")
    ids: tuple[Topic, ...] = Field((), description="Debates and records. Default: all that are not sealed.")
    conductor: str = Field("", max_length=80, description="The id of the person who conducts open debates.")
    dry_run: bool = Field(False, description="Say what would move, and move nothing.")
