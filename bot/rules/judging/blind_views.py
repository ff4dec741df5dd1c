"""The debate as a judge sees it: one order of the sides, and nothing about who they are."""

import hashlib
import re
from collections.abc import Callable
from datetime import date
from string import ascii_uppercase

from bot.rules.arguing.evidence import CONVERSATION
from bot.rules.arguing.hearing import heard, quotable
from bot.rules.arguing.source_age import out_of_date
from bot.rules.arguing.team_questions import answer_to
from bot.rules.identity import Identity
from bot.rules.text.quotes import prepare
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import Ground, Move, MoveKind, is_remark
from bot.rules.topic.transcript import Evidence
from bot.rules.values import Value

HIDDEN_NAME = "[name]"

_ALSO_WORDS = frozenset(
    {"and", "art", "bill", "can", "dan", "das", "dev", "grant", "hope", "mark", "max", "may", "the", "will"}
)
_MENTION = r"<@!?[\w|.-]+>|(?<![\w.])(?:@|agent:)\w[\w.-]*"
_SPEAKER = re.compile(r"(?<![^\s…])(?:[^\W\d_a-z][\w.'-]* ){0,2}[^\s…]+(?=: )")


class SeenQuote(Value):
    """A quote as the judge sees it. `checked` is a field of its own, so that no text can forge it."""

    evidence: str
    quote: str
    checked: bool
    discredited: bool = False
    before: str = ""
    after: str = ""
    a_colleague_says: bool = False


class SeenRemark(Value):
    id: str
    a_colleague_says: str


class SeenMove(Value):
    round: int
    kind: MoveKind
    id: str = ""
    target: str = ""
    how: str = ""
    in_answer_to: str = ""
    text: str
    grounds: tuple[SeenQuote, ...] = ()
    assumptions: tuple[str, ...] = ()
    warrant: str = ""
    implication: str = ""
    trigger: str = ""
    falsifier: str = ""
    backing: str = ""
    qualifier: str = ""
    similarities: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()
    unsourced_figures: tuple[str, ...] = ()
    overlong_analogy: bool = False
    discredited: bool = False


class SeenSide(Value):
    letter: str
    option: str
    moves: tuple[SeenMove, ...]


class SeenSource(Value):
    id: str
    title: str = ""
    tier: int
    published: date | None = None
    out_of_date: str = ""


class SeenPrecedent(Value):
    id: str
    question: str
    decision: str
    in_full: str = ""


class View(Value):
    """Frozen views are stored and known by their hash, so a new field needs a default."""

    today: date | None = None
    question: str
    sides: tuple[SeenSide, ...]
    sources: tuple[SeenSource, ...] = ()
    precedents: tuple[SeenPrecedent, ...] = ()
    remarks: tuple[SeenRemark, ...] = ()
    team_has_not_said: tuple[str, ...] = ()

    def serialised(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.serialised().encode()).hexdigest()


def order(debate: Debate, rotation: int) -> tuple[str, ...]:
    """The roles, beginning with side number `rotation` and wrapping round."""
    names = [side.name for side in debate.sides]
    first = rotation % len(names)
    return (*names[first:], *names[:first])


def role_of(letter: str, roles: tuple[str, ...]) -> str | None:
    """The role behind "B" or "Side B" in a view whose order is `roles`."""
    return dict(zip(ascii_uppercase, roles, strict=False)).get(letter.upper().removeprefix("SIDE").strip())


def build_view(debate: Debate, rotation: int) -> View:
    hide, hide_in_chat = name_hider(debate), _chat_name_hider(debate)
    # A side that has read the team's chat may repeat a name as it is written there.
    has_chat = quotable(debate) or any(map(_is_chat, debate.evidence.values()))
    hide_in_move = hide_in_chat if has_chat else hide
    sides = []
    for letter, role in zip(ascii_uppercase, order(debate, rotation), strict=False):
        moves = [
            _seen(p.move, p.round, _point_text(debate, p.move), hide_in_move, debate)
            for p in debate.played
            if p.role == role
        ]
        for key, answer in debate.answers.items():
            question = debate.questions[key]
            if question.to == role and not answer.deferred:
                move = Move(kind=MoveKind.ANSWER, text=answer.text, target=key, grounds=answer.grounds)
                moves.append(_seen(move, debate.last_round, question.text, hide_in_move, debate))
        sides.append(SeenSide(letter=letter, option=debate.role(role).option, moves=tuple(moves)))
    hide_in_title = name_hider(debate, any_case=True)
    return View(
        today=debate.today,
        question=hide(debate.neutral_question),
        sides=tuple(sides),
        sources=tuple(
            SeenSource(
                id=key,
                title=hide_in_title(item.title),
                tier=item.tier,
                published=item.published,
                out_of_date=out_of_date(item, debate),
            )
            for key, item in debate.usable_evidence.items()
        ),
        precedents=tuple(
            SeenPrecedent(
                id=p.record, question=hide(p.question), decision=hide(p.decision), in_full=hide(p.in_full)
            )
            for p in debate.precedents
        ),
        remarks=tuple(
            SeenRemark(id=key, a_colleague_says=hide_in_chat(text))
            for key, text in heard(debate, for_judge=True).items()
        ),
        team_has_not_said=tuple(
            hide(question.text) for question in debate.plan.team_questions if not answer_to(question, debate)
        ),
    )


def name_sides(text: str, debate: Debate, roles: tuple[str, ...]) -> str:
    """Replace the judge's "Side A" with the option, since a letter means nothing outside its view."""

    def option(match: re.Match[str]) -> str:
        role = role_of(match[1], roles)
        return f"“{debate.role(role).option}”" if role else match[0]

    return re.sub(r"\b[Ss]ide ([A-D])\b", option, text)


def _point_text(debate: Debate, move: Move) -> str:
    return debate.points[move.target].text if move.kind is MoveKind.ANSWER else ""


def _seen(move: Move, round_number: int, asked: str, hide: Callable[[str], str], debate: Debate) -> SeenMove:
    prose = ("text", "warrant", "implication", "trigger", "falsifier", "backing", "qualifier")
    return SeenMove(
        round=round_number,
        kind=move.kind,
        id=move.id,
        target=move.target,
        how=move.how,
        in_answer_to=hide(asked),
        grounds=tuple(_seen_quote(ground, hide, debate) for ground in move.grounds),
        assumptions=tuple(map(hide, move.assumptions)),
        similarities=tuple(map(hide, move.similarities)),
        differences=tuple(map(hide, move.differences)),
        overlong_analogy=move.overlong_analogy,
        discredited=move.id in debate.discredited,
        unsourced_figures=move.unsourced_figures,
        **{part: hide(getattr(move, part)) for part in prose},
    )


def _seen_quote(ground: Ground, hide: Callable[[str], str], debate: Debate) -> SeenQuote:
    if is_remark(ground.evidence):
        return _seen_remark(ground, debate)
    source = debate.usable_evidence.get(ground.evidence)
    around = [hide(ground.before), hide(ground.after)] if source else ["", ""]
    from_chat = _is_chat(debate.evidence.get(ground.evidence))
    if from_chat:  # Its speakers need not take part in the debate.
        around = [_SPEAKER.sub(HIDDEN_NAME, words) for words in around]
    return SeenQuote(
        evidence=ground.evidence,
        quote=ground.quote if ground.checked and not from_chat else hide(ground.quote),
        checked=ground.checked,
        discredited=ground.evidence in debate.discredited,
        before=around[0].lstrip(),
        after=around[1].rstrip(),
    )


def _is_chat(source: Evidence | None) -> bool:
    return source is not None and source.title.startswith(CONVERSATION)


def _seen_remark(ground: Ground, debate: Debate) -> SeenQuote:
    """A quote from a remark. It stops counting once its author has edited it away or deleted it."""
    hide, now = _chat_name_hider(debate), quotable(debate).get(ground.evidence, "")
    return SeenQuote(
        evidence=ground.evidence,
        quote=hide(ground.quote),
        checked=ground.checked,
        discredited=not prepare(now).find(ground.quote),
        before=hide(ground.before).lstrip(),
        after=hide(ground.after).rstrip(),
        a_colleague_says=True,
    )


def _participants(debate: Debate) -> set[Identity]:
    return {*debate.holders(), *(entry.author for entry in debate.entries if entry.author)}


def _chat_name_hider(debate: Debate) -> Callable[[str], str]:
    """As `name_hider`, for chat, where people write a first name alone and without its capital."""
    options = {word for side in debate.sides for word in re.findall(r"\w+", side.option.casefold())}
    people = (who.name for who in _participants(debate) if who.is_person)
    parts = {part for name in people for part in re.findall(r"[^\W\d_]{2,}", name.casefold())}
    forms = [
        part.capitalize() if part in _ALSO_WORDS or len(part) == 2 else f"(?i:{part})"
        for part in sorted(parts - options)
    ]
    word = rf"(?<!\w)(?:{'|'.join(forms) or '(?!)'})(?!\w)"
    pattern, hide = re.compile(rf"(?:{_MENTION}|{word})(?: {word})*"), name_hider(debate)
    return lambda text: hide(pattern.sub(HIDDEN_NAME, text))


def name_hider(debate: Debate, *, any_case: bool = False) -> Callable[[str], str]:
    """Return a function that hides mentions and participants' names, except names used in an option.

    `any_case` is for titles, where a name is often part of a file's: ana_notes.md.
    """
    options = " ".join(side.option for side in debate.sides).casefold()
    everybody = {who.name for who in _participants(debate)}
    names = {name for name in everybody if len(name) > 2 and name.casefold() not in options}
    # A lower-case account name such as "root" or "will" is also a word, so hide it only if capitalised.
    forms = sorted((name[0].upper() + name[1:] for name in names), key=len, reverse=True)
    letter = r"[^\W_]" if any_case else r"\w"
    alone = (f"(?<!{letter}){re.escape(form)}(?!{letter})" for form in forms)
    pattern = re.compile("|".join([_MENTION, *alone]), re.IGNORECASE if any_case else re.NOFLAG)
    return lambda text: pattern.sub(HIDDEN_NAME, text)
