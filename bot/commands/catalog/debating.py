"""The commands that run a debate."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from bot.commands.catalog.shared import (
    WHO_HELP,
    Count,
    Defer,
    OverrideReason,
    People,
    Quotes,
    RoleName,
    Rounds,
    Said,
)
from bot.commands.grammar import Arg, Command, Fetch, TopicCommand, Upload
from bot.commands.words import split_pair
from bot.rules.topic.policy import (
    MAX_EVIDENCE_BYTES,
    MAX_GRANT,
    MAX_PAUSE_SECONDS,
    MAX_QUESTION_CHARS,
    MAX_ROUNDS,
    Depth,
    Mode,
    Speculation,
)
from bot.rules.topic.tally import Voting
from storage.vocabulary import Priority


class Start(Command, words="start", prose=True):
    """Open a debate on a question."""

    question: Annotated[
        str, Arg("What is to be decided.", "rest", required=True, most=MAX_QUESTION_CHARS)
    ] = ""
    option: Annotated[
        tuple[str, ...], Arg("2 to 4 answers, or 10 in a vote: repeat it, or write a | b | c.", value="TEXT")
    ] = ()
    evidence: Annotated[
        tuple[str, ...],
        Arg("Text, a link or DR-007; in the terminal, a file.", value="SOURCE", most=MAX_EVIDENCE_BYTES),
    ] = ()
    pro: Annotated[str, Arg(f"The first side: {WHO_HELP}", value="WHO", person=True)] = ""
    con: Annotated[str, Arg(f"The second side: {WHO_HELP}", value="WHO", person=True)] = ""
    side: Annotated[
        tuple[str, ...], Arg("Any side by number, such as 3=@sam; 3=open keeps it free.", value="N=WHO")
    ] = ()
    judge: Annotated[str, Arg("@person, or “none” to go straight to a vote.", value="WHO", person=True)] = ""
    name: Annotated[str, Arg("A short name to use instead of the id.", value="SLUG")] = ""
    rounds: Annotated[Rounds | None, Arg(f"From 1 to {MAX_ROUNDS}.", value="N")] = None
    depth: Annotated[Depth | None, Arg("1, 3 or 5 rounds.", choices=tuple(Depth))] = None
    mode: Annotated[Mode, Arg("Argue, seek consensus, only discuss, or only vote.", choices=tuple(Mode))] = (
        Mode.DEBATE
    )
    pause: Annotated[
        Annotated[int, Field(ge=0, le=MAX_PAUSE_SECONDS)] | Literal["manual"] | None,
        Arg("Seconds between rounds; 0 never waits, “manual” always does.", value="SECONDS"),
    ] = None
    language: Annotated[
        str, Arg("The language to argue in. Default: the question's.", value="TEXT", most=100)
    ] = ""
    personas: Annotated[str, Arg("Off gives every side one neutral voice.", choices=("on", "off"))] = ""
    speculation: Annotated[
        Speculation | None, Arg("How many scenarios a side offers.", choices=tuple(Speculation))
    ] = None
    web: Annotated[str, Arg("Research on the web first.", choices=("on", "off"))] = ""
    follows: Annotated[
        str, Arg("An earlier debate, whose evidence is taken over.", value="D-12", most=80)
    ] = ""
    sealed: Annotated[bool, Arg("Run by DM among those seated; post nothing in the channel.")] = False
    by: Annotated[str, Arg("The deadline, such as Friday 17:00.", value="WHEN", runs_on=True, most=100)] = ""
    ballot: Annotated[
        Voting, Arg("In a vote: pick one, pick any number, or rank.", choices=tuple(Voting))
    ] = Voting.SINGLE
    secret: Annotated[bool, Arg("Never show who voted for what.")] = False
    voter: Annotated[
        People, Arg("Somebody to ask, by DM, to vote.", value="WHO", person=True, runs_on=True)
    ] = ()
    approver: Annotated[
        People, Arg("Somebody who must approve the decision.", value="WHO", person=True, runs_on=True)
    ] = ()
    uploads: tuple[Upload, ...] = ()

    fetches = (Fetch.EVIDENCE,)

    def sources(self) -> tuple[Upload | str, ...]:
        return (*self.uploads, *self.evidence)

    def looks_up(self) -> str:
        return self.question

    def whos(self) -> Iterator[str]:
        yield from super().whos()
        yield from (split_pair(pair)[1] for pair in self.side)


class Status(TopicCommand, words="status"):
    """See where a debate stands and who it waits for."""


class ListTopics(Command, words="list"):
    """List open debates, the most pressing first."""

    all: Annotated[bool, Arg("Include finished debates.")] = False


class Read(TopicCommand, words="read"):
    """Read the transcript."""

    after: Annotated[Count | None, Arg("Start after this message number.", value="N")] = None
    limit: Annotated[
        Annotated[int, Field(ge=1, le=200)] | None, Arg("Messages on a page, from 1 to 200.", value="N")
    ] = None
    new: Annotated[bool, Arg("Start after your watermark, and move it.")] = False
    snapshot: Annotated[bool, Arg("Start from the latest snapshot.")] = False


class Search(TopicCommand, words="search"):
    """Find text in debates and records."""

    text: Annotated[str, Arg("The exact text, in any case.", "rest", required=True, most=200)] = ""


class Argue(TopicCommand, words="argue", confidential=True):
    """Take your turn. It stays hidden until every side is in."""

    text: Annotated[str, Arg("Your claim.", "rest", required=True)] = ""
    why: Annotated[str, Arg("Why it holds.", value="TEXT")] = ""
    quote: Quotes = ()
    against: Annotated[str, Arg("The claim that you attack, such as C2.", value="C2", most=20)] = ""
    wrong_if: Annotated[str, Arg("What would change your mind.", value="TEXT")] = ""
    answer: Annotated[
        tuple[str, ...], Arg("Your answer to one of the judge's points: P1=…", value="P1=TEXT")
    ] = ()
    credit: Annotated[tuple[str, ...], Arg("A suggestion that you used, such as S1.", value="S1")] = ()
    evidence: Annotated[
        tuple[str, ...], Arg("New evidence, hidden with your turn.", value="SOURCE", most=MAX_EVIDENCE_BYTES)
    ] = ()
    firm: Annotated[tuple[str, ...], Arg("In a consensus: a non-negotiable.", value="TEXT")] = ()
    endorse: Annotated[
        str, Arg("In a consensus: whether you accept the proposal.", choices=("yes", "no"))
    ] = ""
    uploads: tuple[Upload, ...] = ()
    role: Annotated[str, Arg("The side to argue for, with --override.", value="ROLE", most=200)] = ""
    override: OverrideReason = ""
    remark: str = ""
    warn_first: bool = False  # Chat sets it, since only there can a button send the turn as it is.
    warned_in: int = 0  # The round in which its author was warned, if they now send it as it is.

    fetches = (Fetch.EVIDENCE,)

    def sources(self) -> tuple[Upload | str, ...]:
        return (*self.uploads, *self.evidence)


class Ask(TopicCommand, words="ask", prose=True):
    """Put a question to a role, or to “all” sides."""

    role: RoleName = ""
    text: Said = ""


class AnswerQuestion(TopicCommand, words="answer", prose=True):
    """Answer a question. Begin with [DEFERRED: to put it off."""

    question: Annotated[
        str, Arg("The question, such as Q1.", "word", "Q1", True, shape=r"[qQ]-?\d+", most=20)
    ] = ""
    text: Said = ""
    quote: Quotes = ()
    override: OverrideReason = ""


class AddEvidence(TopicCommand, words="evidence", prose=True):
    """Add or withdraw evidence."""

    source: Annotated[
        str, Arg("Text, a link or DR-007; in the terminal, a file.", "rest", most=MAX_EVIDENCE_BYTES)
    ] = ""
    tier: Annotated[
        Annotated[int, Field(ge=1, le=4)] | None, Arg("From 1 (primary) to 4 (social).", value="N")
    ] = None
    withdraw: Annotated[str, Arg("Evidence that you added, to take back.", value="E2", most=20)] = ""
    uploads: tuple[Upload, ...] = ()

    fetches = (Fetch.EVIDENCE,)

    def sources(self) -> tuple[Upload | str, ...]:
        return (*self.uploads, self.source)


class RaiseChallenge(TopicCommand, words="challenge", prose=True):
    """Challenge a claim or evidence; as judge or conductor, decide a challenge."""

    target: Annotated[
        str,
        Arg(
            "A claim, evidence, or a challenge to decide.",
            "word",
            "C3|E2|X1",
            True,
            shape=r"[cCeExX]-?\d+",
            most=20,
        ),
    ] = ""
    text: Annotated[str, Arg("What is wrong with it, or why you decide so.", "rest", required=True)] = ""
    verdict: Annotated[str, Arg("To decide a challenge.", choices=("uphold", "dismiss"))] = ""
    override: OverrideReason = ""


class PostMessage(TopicCommand, words="post", prose=True):
    """Say something in the transcript, or back an option."""

    text: Annotated[str, Arg("What you want to say.", "rest")] = ""
    for_: Annotated[
        str,
        Arg("The option that you back, or “none”. It is not a vote.", value="OPTION", runs_on=True, most=200),
    ] = ""
    to: Annotated[
        tuple[str, ...], Arg("Also put it in this role's or person's inbox.", value="WHO", person=True)
    ] = ()
    role: Annotated[str, Arg("Which of your roles speaks.", value="ROLE", most=200)] = ""
    override: OverrideReason = ""


class SendSignal(TopicCommand, words="signal", confidential=True):
    """Send a private message to a role or a person."""

    who: Annotated[str, Arg("A role, or @person.", "word", required=True, person=True, most=200)] = ""
    text: Said = ""
    priority: Annotated[Priority, Arg("H must be read before the next turn.", choices=tuple(Priority))] = (
        Priority.M
    )
    suggest: Annotated[bool, Arg("It is an argument for that side, credited to you if used.")] = False


class Inbox(TopicCommand, words="inbox"):
    """See your signals and what waits for you."""

    ack: Annotated[bool, Arg("Mark the signals shown as read.")] = False
    through: Count | None = None


class Escalate(TopicCommand, words="escalate", prose=True):
    """Ask the conductor to step in."""

    text: Annotated[str, Arg("What is wrong.", "rest")] = ""
    close: Annotated[Count | None, Arg("As conductor, mark this escalation as handled.", value="N")] = None


class Next(TopicCommand, words="next"):
    """Start, continue, retry, or close the vote."""

    rounds: Annotated[Rounds | None, Arg(f"Add this many rounds, up to {MAX_ROUNDS} in all.", value="N")] = (
        None
    )
    note: Annotated[str, Arg("Redirect the sides, in public.", value="TEXT")] = ""
    extend: Annotated[
        Annotated[float, Field(gt=0, le=168)] | None,
        Arg("Allow this many more hours, up to 168.", value="HOURS"),
    ] = None
    by: Annotated[str, Arg("Set or move the deadline.", value="WHEN", runs_on=True, most=100)] = ""
    without: Annotated[
        str, Arg("Go on without this side's turn, or without the judge.", value="ROLE", most=200)
    ] = ""
    budget: Annotated[
        Annotated[float, Field(gt=0, le=MAX_GRANT)] | None,
        Arg("Allow this many more dollars.", value="DOLLARS"),
    ] = None
    override: OverrideReason = ""
    retry: bool = False


class Pause(TopicCommand, words="pause"):
    """Hold the debate at this pause, or at the next one."""

    override: OverrideReason = ""


class Judge(TopicCommand, words="judge"):
    """Jump to the ruling; as the judge, rule or review."""

    option: Annotated[str, Arg("As the judge: the winning option, or too-close.", "rest", most=200)] = ""
    reason: Annotated[str, Arg("Why you rule so.", value="TEXT")] = ""
    summary: Annotated[str, Arg("As the judge: your review of the last round.", value="TEXT")] = ""
    proposal: Annotated[str, Arg("As a consensus's facilitator: what all might accept.", value="TEXT")] = ""
    point: Annotated[tuple[str, ...], Arg("What a side must answer next: pro=…", value="ROLE=TEXT")] = ()
    override: OverrideReason = ""


class Vote(TopicCommand, words="vote"):
    """Vote without reacting, or answer as an approver.

    Attributes:
        on: A button's ballot or proposal, by the number of its message.
        picks: The options that were picked in a form, in order.
        aloud: It was typed where others can read it.
    """

    choice: Annotated[
        str,
        Arg("accept, reject, abstain, an option's number, “2, 3” or “3 > 1 > 2”.", "rest", required=True),
    ] = ""
    reason: Annotated[str, Arg("Why. The record keeps it.", value="TEXT", runs_on=True)] = ""
    on: Count = 0
    picks: tuple[str, ...] = ()
    aloud: bool = False

    @model_validator(mode="before")
    @classmethod
    def _picks_need_no_text(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"choice": ", ".join(values.get("picks", ()))} | values


class Decide(TopicCommand, words="decide"):
    """Make the decision, and keep it as a record."""

    decision: Annotated[str, Arg("accept, an option, or your own words.", "rest", required=True)] = ""
    reason: Annotated[str, Arg("Needed to depart from the ruling or the vote.", value="TEXT")] = ""
    review: Annotated[date | None, Arg("When to look at it again, as YYYY-MM-DD.", value="DATE")] = None
    defer: Defer = False
    override: Annotated[
        str, Arg("Decide without every approval, or for the conductor. The reason is shown.", value="REASON")
    ] = ""
    wording: str = ""
    proposal: Count = 0

    fetches = (Fetch.VOTES,)  # The record must count votes that were cast while Moot was away.

    @model_validator(mode="before")
    @classmethod
    def _own_words_need_no_option(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"decision": values.get("wording", "")} | values


class End(TopicCommand, words="end"):
    """End a debate early: decide now, or abandon it."""

    abandon: Annotated[bool, Arg("End it with no decision.")] = False
    reason: Annotated[str, Arg("Why it is abandoned.", value="TEXT")] = ""
    defer: Defer = False
    override: OverrideReason = ""


class Help(Command, words="help"):
    """Show how to use Moot."""

    about: Annotated[str, Arg("A command, or “all”.", "rest", "COMMAND", most=80)] = ""
