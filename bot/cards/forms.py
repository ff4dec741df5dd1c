"""The forms of a topic."""

from collections.abc import Callable
from dataclasses import replace

from bot.cards import vote_forms
from bot.cards.actions import action_form
from bot.cards.add_record import record_form
from bot.cards.blocks import Blank, Entering
from bot.cards.deadline import DEADLINE, deadline_form
from bot.cards.questionnaire import Questionnaire, as_typed, choice, in_parts
from bot.commands.catalog import buttons, debating
from bot.results.debates import FormWanted
from bot.rules.arguing.options import EVERY_SIDE, most_options
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.decisions import favoured
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import MAX_ROUNDS, Mode
from bot.rules.topic.roles import JUDGE, OBSERVER, Role
from bot.rules.topic.transcript import Review
from bot.rules.values import listed, shorten
from storage.vocabulary import Phase, Priority, SignalKind

_LONG = Entering.PARAGRAPH
_QUOTE = Blank("quote", "A quote from the evidence", _LONG, hint="Copy it exactly. Moot checks it.")


def questionnaire(wanted: FormWanted) -> Questionnaire:
    if wanted.name == "action":
        return action_form(wanted.about)
    if wanted.name == "record":
        return record_form(everyone=wanted.about == buttons.EVERYONE)
    if wanted.debate is None:
        return _start(wanted)
    if wanted.name not in _FORMS:
        raise Refusal("unknown_button", "That form is from another version of Moot.", hint="status")
    asked = _FORMS[wanted.name](wanted.debate, wanted)
    asked = replace(asked, blanks=[part for blank in asked.blanks for part in in_parts(blank)])
    if wanted.overriding and "override" in asked.command.model_fields:
        why = Blank(
            "override", "Why do you act for the conductor?", required=True, hint="The thread shows it."
        )
        return replace(asked, blanks=[why, *asked.blanks])
    return asked


def _sides(debate: Debate) -> list[tuple[str, str]]:
    return [(side.name, f"{side.marker} {side.option or side.name}") for side in debate.sides]


def _options_to_choose(debate: Debate) -> list[tuple[str, str]]:
    return [(debate.handle(name), label) for name, label in _sides(debate)]


def _reachable(debate: Debate, *, judge: bool) -> list[tuple[str, str]]:
    others = (
        r
        for r in debate.roles
        if (r.by_person if r.name == JUDGE else r.by_hand)
        and not r.option
        and r.name != OBSERVER
        and (judge or r.name != JUDGE)
    )
    sides = [] if debate.mode is Mode.VOTE else _sides(debate)
    return [*sides, *((role.name, _with_holders(role)) for role in others if role not in debate.sides)]


def _with_holders(role: Role) -> str:
    names = listed([binding.holder.called for binding in role.bindings])
    return f"{names} ({role.name})" if names else role.name


def _defer(debate: Debate) -> list[Blank]:
    names = ", ".join(question.id for question in debate.open_questions)
    return [choice("defer", "Open questions", [("true", f"Defer {names}")], required=False)] if names else []


def _start(wanted: FormWanted) -> Questionnaire:
    if_empty = "and Moot proposes them" if wanted.has_model else "for Yes or No"
    ways = [
        ("quick", "Quick debate: 1 round"),
        ("standard", "Debate: 3 rounds"),
        ("deep", "Deep debate: 5 rounds"),
    ]
    ways += [(kind, f"Vote: {label}") for kind, label in vote_forms.KIND_LABELS.items()]
    # A vote waits on its setup card, where its voters can be named.
    presets = {
        ("depth", kind.value): {"mode": Mode.VOTE, "ballot": kind, "pause": "manual"}
        for kind in vote_forms.KIND_LABELS
    }
    audiences = [("false", "This channel"), ("true", "Sealed: only those seated, by DM")]
    audiences = audiences[1:] if wanted.obstacle else audiences
    blanks = [
        Blank("question", "What is to be decided?", _LONG, required=True),
        Blank(
            "option", "Options", _LONG, hint=f"2 to 4 (10 in a vote), a line each. Leave it empty {if_empty}."
        ),
        Blank("uploads", "Evidence", Entering.FILES),
        choice("depth", "How to decide", ways, required=False),
        choice("sealed", "Who sees it", audiences, audiences[0][0]),
    ]
    return Questionnaire(
        debating.Start,
        "Start a debate",
        "Set it up",
        blanks,
        wanted.obstacle,
        presets=presets,
        if_room=(DEADLINE,),
    )


def _follow(debate: Debate, wanted: FormWanted) -> Questionnaire:
    blanks = [Blank("question", "The question", _LONG, required=True, value=debate.question)]
    fixed = {"mode": wanted.about, **({"sealed": True} if debate.sealed else {"follows": debate.id})}
    intro = (
        "It is sealed too, and starts without evidence."
        if debate.sealed
        else f"It takes over the evidence of {debate.id}."
    )
    return Questionnaire(debating.Start, f"Start a {wanted.about}"[:24], "Set it up", blanks, intro, fixed)


def _stance(debate: Debate) -> Questionnaire:
    if review := debate.latest(Review):
        answers = [("yes", "Yes, as it is worded"), ("no", "No")]
        blanks = [
            choice("endorse", "Can you accept it?", answers),
            Blank("text", "What you concede, or still need", _LONG, True),
        ]
        return Questionnaire(debating.Argue, "Answer the proposal", "Send", blanks, review.proposal)
    blanks = [
        Blank("text", "Your position", _LONG, True),
        Blank("firm", "What you cannot give up", _LONG),
        _QUOTE,
    ]
    return Questionnaire(
        debating.Argue, "Your position", "Send", blanks, "Nobody sees this until everybody is in."
    )


def _turn(debate: Debate, wanted: FormWanted) -> Questionnaire:
    asked = _stance(debate) if debate.mode is Mode.CONSENSUS else _argue(debate, wanted)
    asked = replace(asked, fixed={"remark": wanted.remark})
    if not wanted.hidden:
        return asked
    typed = as_typed(wanted.hidden)
    blanks = [replace(blank, value=typed.get(blank.name, blank.value)) for blank in asked.blanks]
    return replace(asked, blanks=blanks, intro=f"This replaces your hidden turn. {asked.intro}")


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
            [choice("against", "Does it attack a claim?", targets, required=False)]
            if targets and not dissent
            else []
        ),
        _QUOTE,
        Blank("wrong_if", "What would change your mind?"),
        *(
            [choice("credit", "Did you use a suggestion?", ideas, required=False)]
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
    everybody = [] if debate.mode is Mode.VOTE else [(EVERY_SIDE, "Every side")]
    blanks = [
        choice("role", "Whom?", [*everybody, *_reachable(debate, judge=True)]),
        Blank("text", "Your question", _LONG, True),
    ]
    return Questionnaire(debating.Ask, "Ask a question", "Ask", blanks)


def _answer(debate: Debate, wanted: FormWanted) -> Questionnaire:
    question = debate.questions[wanted.about]
    blanks = [Blank("text", "Your answer", _LONG, True), _QUOTE]
    return Questionnaire(
        debating.AnswerQuestion,
        f"Answer {question.id}",
        "Answer",
        blanks,
        question.text,
        {"question": question.id},
    )


def _evidence(*_: object) -> Questionnaire:
    blanks = [Blank("uploads", "Files", Entering.FILES), Blank("source", "Or paste text or a link", _LONG)]
    return Questionnaire(debating.AddEvidence, "Add evidence", "Add", blanks)


def _evidence_choices(debate: Debate) -> list[tuple[str, str]]:
    return [(key, f"{key} {item.title}") for key, item in debate.usable_evidence.items()]


def _withdraw(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [choice("withdraw", "Evidence that you added", _evidence_choices(debate))]
    return Questionnaire(
        debating.AddEvidence, "Withdraw evidence", "Withdraw", blanks, "Claims that quote it become stale."
    )


def _challenge(debate: Debate, _: FormWanted) -> Questionnaire:
    claims = [
        (key, f"{key} {claim.move.text}")
        for key, claim in debate.claims.items()
        if key not in debate.discredited
    ]
    blanks = [
        choice("target", "A claim or evidence", [*_evidence_choices(debate), *claims]),
        Blank("text", "What is wrong with it?", _LONG, True),
    ]
    return Questionnaire(debating.RaiseChallenge, "Challenge", "Challenge", blanks)


def _uphold(debate: Debate, wanted: FormWanted) -> Questionnaire:
    raised = next(c for c in debate.open_challenges if wanted.about in (c.id, c.target))
    verdicts = [("uphold", f"Uphold: {raised.target} no longer counts"), ("dismiss", "Dismiss")]
    blanks = [choice("verdict", "Your decision", verdicts), Blank("text", "Why?", _LONG, True)]
    return Questionnaire(
        debating.RaiseChallenge, f"Decide {raised.id}", "Decide", blanks, raised.text, {"target": raised.id}
    )


def _propose(*_: object) -> Questionnaire:
    blanks = [
        Blank("summary", "Where they agree, and where not", _LONG),
        Blank("proposal", "What all might accept", _LONG, True),
    ]
    return Questionnaire(debating.Judge, "Make a proposal", "Propose", blanks)


def _options(debate: Debate, _: FormWanted) -> Questionnaire:
    now = "\n".join(side.option for side in debate.sides).strip()
    return Questionnaire(
        buttons.EditOptions,
        "Edit options",
        "Save",
        [Blank("option", f"2 to {most_options(debate.mode)}, a line each", _LONG, True, value=now)],
    )


def _participants(debate: Debate, _: FormWanted) -> Questionnaire:
    seats = [*_sides(debate), (JUDGE, "The judge")]
    blanks = [Blank(f"seat.{name}", shorten(label, 45), Entering.PERSON) for name, label in seats]
    if debate.plan.personas_available:
        blanks.append(
            choice(
                "seat#persona",
                "Give a seat to a persona",
                [(f"{n}=persona", w) for n, w in seats],
                required=False,
            )
        )
    blanks.append(
        choice("seat#free", "Leave a seat free", [(f"{n}=open", w) for n, w in seats], required=False)
    )
    return Questionnaire(
        buttons.ChangeParticipants, "Change participants", "Save", blanks, "A seat left blank stays as it is."
    )


def _post(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [
        Blank("text", "Your post", _LONG, True),
        choice("to", "Also to the inbox of", _reachable(debate, judge=True), required=False),
    ]
    return Questionnaire(debating.PostMessage, "Post", "Post", blanks)


def _back(debate: Debate, wanted: FormWanted) -> Questionnaire:
    side = debate.role(wanted.about)
    intro = f"You back “{side.option}”. Your words are posted in the debate, and kept in its record."
    blanks = [Blank("text", "Why?", _LONG, True)]
    return Questionnaire(
        debating.PostMessage, "Say why", "Post", blanks, intro, {"for_": debate.handle(side.name)}
    )


def _signal(debate: Debate, _: FormWanted) -> Questionnaire:
    priorities = [
        (Priority.H, "High: read before the next turn"),
        (Priority.M, "Medium"),
        (Priority.L, "Low"),
        (Priority.INFO, "For information"),
    ]
    blanks = [
        choice("who", "To", _reachable(debate, judge=False)),
        Blank("text", "Your message", _LONG, True),
        choice(
            "suggest",
            "It is",
            [("false", "A private note"), ("true", "An argument for them to use")],
            "false",
        ),
        choice("priority", "Priority", priorities, Priority.M),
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
    blanks += (
        [choice("rounds", "Rounds to add", counts, required=False)]
        if counts and debate.mode is Mode.DEBATE
        else []
    )
    return Questionnaire(debating.Next, "Redirect the debate", "Send", blanks)


def _rule(debate: Debate, _: FormWanted) -> Questionnaire:
    outcomes = [
        *_options_to_choose(debate),
        ("too-close", "Too close to call"),
        ("evidence-missing", "Evidence is missing"),
    ]
    blanks = [choice("option", "Your ruling", outcomes), Blank("reason", "Why?", _LONG, True)]
    return Questionnaire(debating.Judge, "Give your ruling", "Rule", blanks)


def _review(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [Blank("summary", "The round in brief", _LONG, True)]
    blanks += [Blank(f"point.{name}", shorten(f"Ask {label}", 45), _LONG) for name, label in _sides(debate)]
    return Questionnaire(debating.Judge, "Review the round", "Send", blanks)


def _decide(debate: Debate, wanted: FormWanted) -> Questionnaire:
    by_option = choice(
        "decision", "The decision", _options_to_choose(debate), debate.handle(favoured(debate) or "")
    )
    synthesis = choice("decision", "The decision", [(votes.ACCEPT, "The synthesis")], votes.ACCEPT)
    blanks = [
        replace(by_option if debate.options else synthesis, required=False),
        Blank("wording", "Or in your own words", _LONG, hint="These replace the choice above."),
        Blank("reason", "Why?", _LONG, hint="Needed if you depart from the ruling or the vote."),
        Blank("review", "Review on", hint=f"YYYY-MM-DD. Default: in {debate.plan.policy.review_days} days."),
        *_defer(debate),
    ]
    if sign_off.approvers(debate) and not wanted.overriding:
        hint = "Leave it empty to ask them. If you fill it in, the record shows it."
        blanks.append(Blank("override", "Why decide without every approval?", _LONG, hint=hint))
    return Questionnaire(debating.Decide, "Decide", "Decide", blanks)


def _abandon(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [Blank("reason", "Why is it abandoned?", _LONG, True), *_defer(debate)]
    return Questionnaire(debating.End, "Abandon the debate", "Abandon", blanks, fixed={"abandon": True})


_FORMS: dict[str, Callable[[Debate, FormWanted], Questionnaire]] = {
    "argue": _turn,
    "back": _back,
    "ask": _ask,
    "answer": _answer,
    "evidence": _evidence,
    "withdraw": _withdraw,
    "challenge": _challenge,
    "uphold": _uphold,
    "propose": _propose,
    "deadline": deadline_form,
    "follow": _follow,
    "options": _options,
    "participants": _participants,
    "post": _post,
    "signal": _signal,
    "escalate": _escalate,
    "round": _round,
    "rule": _rule,
    "review": _review,
    "vote": vote_forms.vote_form,
    "object": vote_forms.object_form,
    "voting": vote_forms.voting_form,
    "top_two": vote_forms.top_two_form,
    "decide": _decide,
    "abandon": _abandon,
}
