"""Every command. Declaring one here and giving it an operation puts it on every platform."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from bot.commands.grammar import Arg, Command, TopicCommand, Upload
from bot.rules.policy import (
    MAX_EVIDENCE_BYTES,
    MAX_PAUSE_SECONDS,
    MAX_QUESTION_CHARS,
    MAX_ROUNDS,
    Depth,
)
from storage.vocabulary import Priority

GROUPS = {"role": "Seats and who holds them.", "record": "Past decisions.", "admin": "Settings and upkeep."}

_WHO = "@person, a persona's name, or “persona” for the best fit."
_NAME = r"[\w-]+"
_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
_Text = Annotated[str, Arg("What you want to say.", "rest", required=True)]
_Role = Annotated[
    str, Arg("A role, such as pro, con or judge.", "word", required=True, shape=_NAME, most=200)
]
_Who = Annotated[str, Arg(_WHO, "word", required=True, person=True, most=200)]
_Quotes = Annotated[tuple[str, ...], Arg("A passage from the evidence, which Moot checks.", value="TEXT")]
_Override = Annotated[str, Arg("Act for a role that you do not hold. The reason is shown.", value="REASON")]
_Defer = Annotated[bool, Arg("Defer all open questions.")]


class Start(Command, words="start", prose=True):
    """Open a debate on a question."""

    question: Annotated[
        str, Arg("What is to be decided.", "rest", required=True, most=MAX_QUESTION_CHARS)
    ] = ""
    option: Annotated[
        tuple[str, ...], Arg("2 to 4 answers: repeat it, or write a | b | c.", value="TEXT")
    ] = ()
    evidence: Annotated[
        tuple[str, ...],
        Arg("Text to argue from; in the terminal, a file.", value="SOURCE", most=MAX_EVIDENCE_BYTES),
    ] = ()
    pro: Annotated[str, Arg(f"The first side: {_WHO}", value="WHO", person=True)] = ""
    con: Annotated[str, Arg(f"The second side: {_WHO}", value="WHO", person=True)] = ""
    side: Annotated[
        tuple[str, ...], Arg("Any side by number, such as 3=@sam; 3=open keeps it free.", value="N=WHO")
    ] = ()
    judge: Annotated[str, Arg("@person, or “none” to go straight to a vote.", value="WHO", person=True)] = ""
    name: Annotated[str, Arg("A short name to use instead of the id.", value="SLUG")] = ""
    rounds: Annotated[_Rounds | None, Arg(f"From 1 to {MAX_ROUNDS}.", value="N")] = None
    depth: Annotated[Depth | None, Arg("1, 3 or 5 rounds.", choices=tuple(Depth))] = None
    pause: Annotated[
        Annotated[int, Field(ge=0, le=MAX_PAUSE_SECONDS)] | Literal["manual"] | None,
        Arg("Seconds between rounds; 0 never waits, “manual” always does.", value="SECONDS"),
    ] = None
    language: Annotated[
        str, Arg("The language to argue in. Default: the question's.", value="TEXT", most=100)
    ] = ""
    personas: Annotated[str, Arg("Off gives every side one neutral voice.", choices=("on", "off"))] = ""
    sealed: Annotated[bool, Arg("Run by DM among those seated; post nothing in the channel.")] = False
    uploads: tuple[Upload, ...] = ()


class Status(TopicCommand, words="status"):
    """See where a debate stands and who it waits for."""


class ListTopics(Command, words="list"):
    """List open debates, the most pressing first."""

    all: Annotated[bool, Arg("Include finished debates.")] = False


class Read(TopicCommand, words="read"):
    """Read the transcript."""

    after: Annotated[_Count | None, Arg("Start after this message number.", value="N")] = None
    limit: Annotated[
        Annotated[int, Field(ge=1, le=200)] | None, Arg("Messages on a page, from 1 to 200.", value="N")
    ] = None
    new: Annotated[bool, Arg("Start after your watermark, and move it.")] = False
    snapshot: Annotated[bool, Arg("Start from the latest snapshot.")] = False


class Search(TopicCommand, words="search"):
    """Find text in debates and records."""

    text: Annotated[str, Arg("The exact text, in any case.", "rest", required=True, most=200)] = ""


class Argue(TopicCommand, words="argue", secret=True):
    """Take your turn. It stays hidden until every side is in."""

    text: Annotated[str, Arg("Your claim.", "rest", required=True)] = ""
    why: Annotated[str, Arg("Why it holds.", value="TEXT")] = ""
    quote: _Quotes = ()
    against: Annotated[str, Arg("The claim that you attack, such as C2.", value="C2", most=20)] = ""
    wrong_if: Annotated[str, Arg("What would change your mind.", value="TEXT")] = ""
    answer: Annotated[
        tuple[str, ...], Arg("Your answer to one of the judge's points: P1=…", value="P1=TEXT")
    ] = ()
    credit: Annotated[tuple[str, ...], Arg("A suggestion that you used, such as S1.", value="S1")] = ()
    role: Annotated[str, Arg("The side to argue for, with --override.", value="ROLE", most=200)] = ""
    override: _Override = ""


class Ask(TopicCommand, words="ask", prose=True):
    """Put a question to a side or another role."""

    role: _Role = ""
    text: _Text = ""


class AnswerQuestion(TopicCommand, words="answer", prose=True):
    """Answer a question. Begin with [DEFERRED: to put it off."""

    question: Annotated[
        str, Arg("The question, such as Q1.", "word", "Q1", True, shape=r"[qQ]-?\d+", most=20)
    ] = ""
    text: _Text = ""
    quote: _Quotes = ()
    override: _Override = ""


class AddEvidence(TopicCommand, words="evidence", prose=True):
    """Add a file or pasted text as evidence."""

    source: Annotated[str, Arg("Text; in the terminal, a file.", "rest", most=MAX_EVIDENCE_BYTES)] = ""
    uploads: tuple[Upload, ...] = ()


class PostMessage(TopicCommand, words="post", prose=True):
    """Say something in the transcript."""

    text: _Text = ""
    to: Annotated[
        tuple[str, ...], Arg("Also put it in this role's or person's inbox.", value="WHO", person=True)
    ] = ()
    role: Annotated[str, Arg("Which of your roles speaks.", value="ROLE", most=200)] = ""
    override: _Override = ""


class SendSignal(TopicCommand, words="signal", secret=True):
    """Send a private message to a role or a person."""

    who: Annotated[str, Arg("A role, or @person.", "word", required=True, person=True, most=200)] = ""
    text: _Text = ""
    priority: Annotated[Priority, Arg("H must be read before the next turn.", choices=tuple(Priority))] = (
        Priority.M
    )
    suggest: Annotated[bool, Arg("It is an argument for that side, credited to you if used.")] = False


class Inbox(TopicCommand, words="inbox"):
    """See your signals and what waits for you."""

    ack: Annotated[bool, Arg("Mark the signals shown as read.")] = False
    through: _Count | None = None


class Escalate(TopicCommand, words="escalate", prose=True):
    """Ask the conductor to step in."""

    text: Annotated[str, Arg("What is wrong.", "rest")] = ""
    close: Annotated[_Count | None, Arg("As conductor, mark this escalation as handled.", value="N")] = None


class Next(TopicCommand, words="next"):
    """Start, continue, retry, or close the vote."""

    rounds: Annotated[_Rounds | None, Arg(f"Add this many rounds, up to {MAX_ROUNDS} in all.", value="N")] = (
        None
    )
    note: Annotated[str, Arg("Redirect the sides, in public.", value="TEXT")] = ""
    extend: Annotated[
        Annotated[float, Field(gt=0, le=168)] | None,
        Arg("Allow this many more hours, up to 168.", value="HOURS"),
    ] = None
    without: Annotated[
        str, Arg("Go on without this side's turn, or without the judge.", value="ROLE", most=200)
    ] = ""
    override: _Override = ""
    retry: bool = False


class Pause(TopicCommand, words="pause"):
    """Hold the debate at this pause, or at the next one."""

    override: _Override = ""


class Judge(TopicCommand, words="judge"):
    """Jump to the ruling; as the judge, rule or review."""

    option: Annotated[str, Arg("As the judge: the winning option, or too-close.", "rest", most=200)] = ""
    reason: Annotated[str, Arg("Why you rule so.", value="TEXT")] = ""
    summary: Annotated[str, Arg("As the judge: your review of the last round.", value="TEXT")] = ""
    point: Annotated[tuple[str, ...], Arg("What a side must answer next: pro=…", value="ROLE=TEXT")] = ()
    override: _Override = ""


class Vote(TopicCommand, words="vote"):
    """Vote without reacting."""

    choice: Annotated[
        str,
        Arg("accept, reject or abstain; in a vote by option, its number.", "rest", required=True, most=200),
    ] = ""


class Decide(TopicCommand, words="decide"):
    """Make the decision, and keep it as a record."""

    decision: Annotated[str, Arg("accept, an option, or your own words.", "rest", required=True)] = ""
    reason: Annotated[str, Arg("Needed to depart from the ruling or the vote.", value="TEXT")] = ""
    review: Annotated[date | None, Arg("When to look at it again, as YYYY-MM-DD.", value="DATE")] = None
    defer: _Defer = False
    override: _Override = ""
    wording: str = ""


class End(TopicCommand, words="end"):
    """End a debate early: decide now, or abandon it."""

    abandon: Annotated[bool, Arg("End it with no decision.")] = False
    reason: Annotated[str, Arg("Why it is abandoned.", value="TEXT")] = ""
    defer: _Defer = False
    override: _Override = ""


class JoinRole(TopicCommand, words="role join"):
    """Take a free seat."""

    role: _Role = ""


class LeaveRole(TopicCommand, words="role leave"):
    """Give up your seat; as conductor, free somebody else's."""

    role: Annotated[str, Arg("The role, if you hold several.", "word", shape=_NAME, most=200)] = ""
    who: Annotated[str, Arg("As conductor: whom to remove.", value="WHO", person=True, most=200)] = ""


class AddRole(TopicCommand, words="role add"):
    """Declare another role, such as an expert to question."""

    role: Annotated[str, Arg("Its name.", "word", "NAME", required=True, shape=_NAME, most=200)] = ""


class BindRole(TopicCommand, words="role bind"):
    """Put somebody in a free seat."""

    role: _Role = ""
    who: _Who = ""


class RotateRole(TopicCommand, words="role rotate"):
    """Hand a seat to somebody else."""

    role: _Role = ""
    who: _Who = ""
    cursor: Annotated[
        str,
        Arg(
            "The role's signals to pass on: head (none), copy (unread), replay (all).",
            required=True,
            choices=("head", "copy", "replay"),
        ),
    ] = ""


class ListRoles(TopicCommand, words="role list"):
    """See who holds which role."""


class ShowRecord(Command, words="record show"):
    """Show a decision with its reasons."""

    record: Annotated[
        str, Arg("Such as DR-007, or its debate's id.", "word", "DR-007", True, shape=_NAME, most=80)
    ] = ""


class ListRecords(Command, words="record list"):
    """List decisions, the newest first."""

    page: Annotated[int, Field(ge=1, le=10**6), Arg("The page to show, from 1.", value="N")] = 1


class ChangeSettings(Command, words="admin settings"):
    """Show the settings; as an admin, change one."""

    name: Annotated[str, Arg("The setting.", "word", shape=_NAME, most=80)] = ""
    value: Annotated[str, Arg("Its new value, or “default”.", "rest", most=200)] = ""
    here: Annotated[bool, Arg("For this channel only.")] = False


class SetPriority(TopicCommand, words="admin priority"):
    """Put a debate in a lane of the work queue."""

    lane: Annotated[
        str, Arg("P0 comes first.", "word", required=True, choices=(*(f"P{n}" for n in range(8)), "none"))
    ] = ""


class Compact(TopicCommand, words="admin compact", prose=True):
    """Append a snapshot for readers to start from. Nothing is deleted."""

    text: Annotated[str, Arg("Your own summary. Default: where the debate stands.", "rest")] = ""


class Archive(TopicCommand, words="admin archive"):
    """Archive a finished debate."""


class Help(Command, words="help"):
    """Show how to use Moot."""

    about: Annotated[str, Arg("A command, or “all”.", "rest", "COMMAND", most=80)] = ""


class OpenForm(TopicCommand, words="form", typed=False):
    """Show a form. `about` is the role or question that it concerns."""

    name: str
    about: str = ""
    page: _Count = 0


class SendForm(OpenForm, words="send", typed=False):
    """Send what has been typed into a form, without its remaining pages."""


class More(TopicCommand, words="more", typed=False):
    """Offer every action as a button."""


class Details(TopicCommand, words="details", typed=False):
    """Show one message in full."""

    seq: _Count


class EditOptions(TopicCommand, words="options", typed=False):
    """Replace the options during setup."""

    option: tuple[str, ...] = ()


class ChangeParticipants(TopicCommand, words="participants", typed=False):
    """Change several seats at once, each given as ROLE=WHO."""

    seat: tuple[str, ...] = ()


class Home(Command, words="home", typed=False):
    """Show what waits for somebody, the open debates and recent decisions."""
