"""Forms. Each collects the values of one ordinary command.

A blank called `answer.P1` adds "P1=…" to the command's `answer`; one called `seat#free` adds its value
to `seat` as it is.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.cards.blocks import Blank, Entering
from bot.commands.catalog import debating, untyped
from bot.commands.grammar import Command
from bot.results.debates import FormWanted
from bot.rules import votes
from bot.rules.debate import JUDGE, OBSERVER, Debate
from bot.rules.decisions import favoured
from bot.rules.policy import MAX_ROUNDS
from bot.rules.refusal import Refusal
from bot.rules.values import shorten
from storage.vocabulary import Phase, Priority, SignalKind

_LONG, _CHOICE = Entering.PARAGRAPH, Entering.CHOICE
_MOST_CHOICES = 25


@dataclass(frozen=True)
class Questionnaire:
    """A whole form, before it is cut into pages. `fixed` holds the values that are not asked for."""

    command: type[Command]
    title: str
    submit: str
    blanks: list[Blank]
    intro: str = ""
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def values(self, typed: Mapping[str, str]) -> dict[str, Any]:
        values = dict(self.fixed)
        for blank in self.blanks:
            if value := typed.get(blank.name, "").strip():
                name, _, key = blank.name.partition(".")
                if key or "#" in name:
                    values.setdefault(name.partition("#")[0], []).append(f"{key}={value}" if key else value)
                else:
                    values[name] = value
        return values


def questionnaire(wanted: FormWanted) -> Questionnaire:
    if wanted.debate is None:
        return _start()
    if wanted.name not in _FORMS:
        raise Refusal("unknown_button", "That form is from another version of Moot.", hint="status")
    return _FORMS[wanted.name](wanted.debate, wanted)


def _choice(
    name: str, label: str, choices: Iterable[tuple[str, str]], value: str = "", *, required: bool = True
) -> Blank:
    short = tuple((key, shorten(words, 72)) for key, words in choices)[-_MOST_CHOICES:]
    return Blank(name, label, _CHOICE, required, value=value, choices=short)


def _sides(debate: Debate) -> list[tuple[str, str]]:
    return [(side.name, f"{side.marker} {side.option or side.name}") for side in debate.sides]


def _reachable(debate: Debate, *, judge: bool) -> list[tuple[str, str]]:
    others = (
        r
        for r in debate.roles
        if r.by_hand and not r.option and r.name != OBSERVER and (judge or r.name != JUDGE)
    )
    return [*_sides(debate), *((role.name, role.name) for role in others if role not in debate.sides)]


def _defer(debate: Debate) -> list[Blank]:
    names = ", ".join(question.id for question in debate.open_questions)
    return [_choice("defer", "Open questions", [("true", f"Defer {names}")], required=False)] if names else []


def _start() -> Questionnaire:
    depths = [("quick", "Quick: 1 round"), ("standard", "Standard: 3 rounds"), ("deep", "Deep: 5 rounds")]
    audiences = [("false", "This channel"), ("true", "Sealed: only those seated, by DM")]
    blanks = [
        Blank("question", "What is to be decided?", _LONG, required=True),
        Blank("option", "Options", _LONG, hint="2 to 4, a line each. Leave it empty and Moot proposes them."),
        Blank("uploads", "Evidence", Entering.FILES),
        _choice("depth", "Depth", depths, required=False),
        _choice("sealed", "Who sees it", audiences, "false"),
    ]
    return Questionnaire(debating.Start, "Start a debate", "Set it up", blanks)


def _argue(debate: Debate, wanted: FormWanted) -> Questionnaire:
    side, dissent = debate.role(wanted.about), debate.phase is Phase.STALEMATE
    points = () if dissent else debate.points_owed(side.name)
    targets = [
        (key, f"{key} {claim.move.text}") for key, claim in debate.claims.items() if claim.role != side.name
    ]
    ideas = [
        (s.id, f"{s.sender.called}: {s.text}") for s in wanted.signals if s.kind is SignalKind.SUGGESTION
    ]
    blanks = [
        *(
            Blank(f"answer.{point.id}", f"Your answer to {point.id}", _LONG, True, point.text)
            for point in points
        ),
        Blank("text", "Your dissent" if dissent else "Your claim", _LONG, required=True),
        Blank("why", "Why does it hold?", _LONG),
        *(
            [_choice("against", "Does it attack a claim?", targets, required=False)]
            if targets and not dissent
            else []
        ),
        Blank("quote", "A quote from the evidence", _LONG, hint="Copy it exactly. Moot checks it."),
        Blank("wrong_if", "What would change your mind?"),
        *(
            [_choice("credit", "Did you use a suggestion?", ideas, required=False)]
            if ideas and not dissent
            else []
        ),
    ]
    intro = f"You argue for “{side.option}”." + (
        "" if dissent else " Nobody sees this until every side is in."
    )
    return Questionnaire(
        debating.Argue, "Your dissent" if dissent else f"Your {debate.phase}", "Send", blanks, intro
    )


def _ask(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [
        _choice("role", "Whom?", _reachable(debate, judge=True)),
        Blank("text", "Your question", _LONG, True),
    ]
    return Questionnaire(debating.Ask, "Ask a question", "Ask", blanks)


def _answer(debate: Debate, wanted: FormWanted) -> Questionnaire:
    question = debate.questions[wanted.about]
    blanks = [Blank("text", "Your answer", _LONG, True), Blank("quote", "A quote from the evidence", _LONG)]
    return Questionnaire(
        debating.AnswerQuestion,
        f"Answer {question.id}",
        "Answer",
        blanks,
        question.text,
        {"question": question.id},
    )


def _evidence(*_: object) -> Questionnaire:
    blanks = [Blank("uploads", "Files", Entering.FILES), Blank("source", "Or paste text", _LONG)]
    return Questionnaire(debating.AddEvidence, "Add evidence", "Add", blanks)


def _options(debate: Debate, _: FormWanted) -> Questionnaire:
    now = "\n".join(side.option for side in debate.sides).strip()
    return Questionnaire(
        untyped.EditOptions,
        "Edit options",
        "Save",
        [Blank("option", "2 to 4, a line each", _LONG, True, value=now)],
    )


def _participants(debate: Debate, _: FormWanted) -> Questionnaire:
    seats = [*_sides(debate), (JUDGE, "The judge")]
    blanks = [Blank(f"seat.{name}", shorten(label, 45), Entering.PERSON) for name, label in seats]
    if debate.plan.personas_available:
        blanks.append(
            _choice(
                "seat#persona",
                "Give a seat to a persona",
                [(f"{n}=persona", w) for n, w in seats],
                required=False,
            )
        )
    blanks.append(
        _choice("seat#free", "Leave a seat free", [(f"{n}=open", w) for n, w in seats], required=False)
    )
    return Questionnaire(
        untyped.ChangeParticipants, "Change participants", "Save", blanks, "A seat left blank stays as it is."
    )


def _post(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [
        Blank("text", "Your post", _LONG, True),
        _choice("to", "Also to the inbox of", _reachable(debate, judge=True), required=False),
    ]
    return Questionnaire(debating.PostMessage, "Post", "Post", blanks)


def _signal(debate: Debate, _: FormWanted) -> Questionnaire:
    priorities = [
        (Priority.H, "High: read before the next turn"),
        (Priority.M, "Medium"),
        (Priority.L, "Low"),
        (Priority.INFO, "For information"),
    ]
    blanks = [
        _choice("who", "To", _reachable(debate, judge=False)),
        Blank("text", "Your message", _LONG, True),
        _choice(
            "suggest",
            "It is",
            [("false", "A private note"), ("true", "An argument for them to use")],
            "false",
        ),
        _choice("priority", "Priority", priorities, Priority.M),
    ]
    return Questionnaire(
        debating.SendSignal, "Send a signal", "Send", blanks, "A persona may use what you send in the open."
    )


def _escalate(*_: object) -> Questionnaire:
    return Questionnaire(
        debating.Escalate, "Escalate", "Send", [Blank("text", "What is wrong?", _LONG, True)]
    )


def _round(debate: Debate, _: FormWanted) -> Questionnaire:
    counts = [(str(n), str(n)) for n in range(1, MAX_ROUNDS - debate.course.rounds + 1)]
    blanks = [Blank("note", "What should the sides address?", _LONG, True)]
    blanks += [_choice("rounds", "Rounds to add", counts, required=False)] if counts else []
    return Questionnaire(debating.Next, "Redirect the debate", "Send", blanks)


def _rule(debate: Debate, _: FormWanted) -> Questionnaire:
    outcomes = [
        *_sides(debate),
        ("too-close", "Too close to call"),
        ("evidence-missing", "Evidence is missing"),
    ]
    blanks = [_choice("option", "Your ruling", outcomes), Blank("reason", "Why?", _LONG, True)]
    return Questionnaire(debating.Judge, "Give your ruling", "Rule", blanks)


def _review(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [Blank("summary", "The round in brief", _LONG, True)]
    blanks += [Blank(f"point.{name}", shorten(f"Ask {label}", 45), _LONG) for name, label in _sides(debate)]
    return Questionnaire(debating.Judge, "Review the round", "Send", blanks)


def _vote(debate: Debate, _: FormWanted) -> Questionnaire:
    labels = dict(_sides(debate))
    offered = votes.choices(debate, debate.ballot.body if debate.ballot else None) or votes.VERDICT_EMOJI
    return Questionnaire(
        debating.Vote,
        "Vote",
        "Vote",
        [_choice("choice", "Your vote", [(c, labels.get(c, c)) for c in offered])],
    )


def _decide(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [
        _choice("decision", "The decision", _sides(debate), favoured(debate) or ""),
        Blank("wording", "Or in your own words", _LONG),
        Blank("reason", "Why?", _LONG, hint="Needed if you depart from the ruling or the vote."),
        Blank("review", "Review on", hint=f"YYYY-MM-DD. Default: in {debate.plan.policy.review_days} days."),
        *_defer(debate),
    ]
    return Questionnaire(debating.Decide, "Decide", "Decide", blanks)


def _abandon(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [Blank("reason", "Why is it abandoned?", _LONG, True), *_defer(debate)]
    return Questionnaire(debating.End, "Abandon the debate", "Abandon", blanks, fixed={"abandon": True})


_FORMS: dict[str, Callable[[Debate, FormWanted], Questionnaire]] = {
    "argue": _argue,
    "ask": _ask,
    "answer": _answer,
    "evidence": _evidence,
    "options": _options,
    "participants": _participants,
    "post": _post,
    "signal": _signal,
    "escalate": _escalate,
    "round": _round,
    "rule": _rule,
    "review": _review,
    "vote": _vote,
    "decide": _decide,
    "abandon": _abandon,
}
