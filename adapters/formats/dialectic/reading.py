"""A Dialectic folder as a transcript. Its exchanges become rounds, and its arguments claims."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator

from adapters.formats.files import File, Malformed, leading_json, whole_json
from adapters.formats.markdown import Section, beneath, outline, plain, unescape
from bot.rules.arguing.options import check_options
from bot.rules.exchange import Argued, Bundle, Said
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import AttackType, ClaimType, DefenceType
from bot.rules.topic.moves import ID_LETTERS, Ground, Move, MoveKind
from bot.rules.topic.policy import MAX_QUESTION_CHARS
from bot.rules.topic.roles import CONDUCTOR, JUDGE, SIDE_NAMES
from bot.rules.topic.transcript import SCORE_UNIT, Notice, Redirect, Review, Score, Turn
from bot.rules.values import faulty_field, shorten
from storage.vocabulary import IdentityKind, Phase

M = TypeVar("M", bound=BaseModel)

MAX_ARGUMENTS = 500
ROLES = dict(zip(("prop", "opp"), SIDE_NAMES, strict=False))
PARTS = ("warrant", "backing", "qualifier", "implication", "trigger", "falsifier")
SOURCE = "\nSource: "
"""An imported quote has no stored evidence, so where it is said to come from follows its relevance."""

_SUMMARY_CHARS = 20_000
_OPTIONS = ("For the motion", "Against the motion")
_SPEAKERS = {"prop": "Proposition", "opp": "Opposition"}
_AIMS = (
    (MoveKind.ATTACK, "attacks", AttackType.CLAIM_ATTACK),
    (MoveKind.DEFENCE, "defends", DefenceType.REINFORCE),
)


class _Aim(BaseModel):
    target_id: str
    type: str = ""


class _Head(BaseModel):
    id: str
    side: Literal["prop", "opp"]
    exchange: int = Field(ge=0)
    title: str = ""
    claim: str = ""
    attacks: list[_Aim] = []
    defends: list[_Aim] = []

    @field_validator("side", mode="before")
    @classmethod
    def _short(cls, side: Any) -> Any:
        return str(side).lower().replace("proposition", "prop").replace("opposition", "opp")


class _Scoring(BaseModel):
    score: float = Field(ge=-100, le=100)
    reasoning: str = ""
    triggered_by: str | None = None


class _Scored(BaseModel):
    current_score: float = Field(ge=-100, le=100)
    history: list[_Scoring] = []


@dataclass(frozen=True)
class _Argument:
    name: str
    head: _Head
    sections: list[Section]

    @property
    def claim(self) -> str:
        return self.head.claim.strip() or _part(self, "claim")


def is_debate(file: File) -> bool:
    return file.path.name == "debate.md" and file.text.lstrip().startswith("{")


def read(debate: File, others: Sequence[File]) -> Bundle:
    """`others` are the rest of the files in and under the debate's folder."""
    return _Reading(debate, others).bundle()


class _Reading:
    def __init__(self, debate: File, others: Sequence[File]) -> None:
        self.debate = debate
        self.files = {file.path.relative_to(debate.path.parent): file for file in others}
        self.skipped: list[str] = []
        self.doubts: list[str] = []
        self.head, rest = leading_json(debate.text)
        self.sections = outline(rest)
        self.arguments = self._arguments()
        exchanges = sorted({argument.head.exchange for argument in self.arguments})
        self.rounds = {each.head.id: exchanges.index(each.head.exchange) + 1 for each in self.arguments}
        self.claims = {each.head.id: f"C{number}" for number, each in enumerate(self.arguments, 1)}
        self.used: Counter[MoveKind] = Counter()

    def bundle(self) -> Bundle:
        motion = next((plain(s.text) for s in self.sections if s.heading.casefold() == "motion"), "")
        if not motion:
            raise Malformed("it has no text under “# Motion”")
        name = shorten(str(self.head.get("debate_id") or self.debate.path.parent.name), 80)
        said = [Said(Notice(text=f"Imported from the Dialectic debate “{name}”. Its quotes are unchecked."))]
        terms = [f"{s.heading}:\n{unescape(s.text)}" for s in self.sections if s.level > 1 and s.text]
        said += [Said(Redirect(text="\n\n".join(terms)), CONDUCTOR)] if terms else []
        scores = self._scores()
        for number in sorted(set(self.rounds.values())):
            said += self._turns(number)
            if scores[number]:
                review = Review(round=number, text="Scored in Dialectic.", scores=tuple(scores[number]))
                said.append(Said(review, JUDGE))
        if summary := self.files.get(PurePosixPath("README.md")):  # No judge reads a notice.
            said.append(Said(Notice(text=f"The folder's README:\n\n{summary.text[:_SUMMARY_CHARS]}")))
        argued = Argued(self.debate.name, shorten(motion, MAX_QUESTION_CHARS), self._options(), tuple(said))
        return Bundle(argued=(argued,), skipped=tuple(self.skipped), doubts=tuple(self.doubts))

    def _options(self) -> tuple[str, ...]:
        """The two options. Only a folder that Moot wrote names them; others get `_OPTIONS`."""
        named = self.head.get("options")
        with suppress(Refusal):
            if isinstance(named, dict) and len(named) == len(ROLES):
                return check_options(map(str, named.values()))
        return _OPTIONS

    def _arguments(self) -> list[_Argument]:
        files = [file for path, file in sorted(self.files.items()) if path.parent.name == "arguments"]
        if len(files) > MAX_ARGUMENTS:
            raise Malformed(f"it has more than {MAX_ARGUMENTS} arguments")
        found: dict[str, _Argument] = {}
        for file in files:
            try:
                stated, rest = leading_json(file.text)
                argument = _Argument(file.name, _valid(_Head, stated), outline(rest))
                if not argument.claim:
                    raise Malformed("it has no claim")
                if found.setdefault(argument.head.id, argument) is not argument:
                    raise Malformed(f"{found[argument.head.id].name} has the same id")
            except Malformed as why:
                self.skipped.append(f"{file.name}: {why}.")
        return sorted(found.values(), key=lambda each: (each.head.exchange, each.head.side != "prop"))

    def _turns(self, number: int) -> Iterator[Said]:
        for side, role in ROLES.items():
            own = [a for a in self.arguments if a.head.side == side and self.rounds[a.head.id] == number]
            moves = [*map(self._claim, own), *(move for argument in own for move in self._aims(argument))]
            if moves:
                turn = Turn(
                    round=number, phase=Phase.REBUTTAL if number > 1 else Phase.OPENING, moves=tuple(moves)
                )
                yield Said(
                    turn,
                    role,
                    Identity(kind=IdentityKind.AGENT, key=f"dialectic-{side}", name=_SPEAKERS[side]),
                )

    def _claim(self, argument: _Argument) -> Move:
        head = argument.head
        return Move.model_validate(
            {
                "id": self.claims[head.id],
                "kind": MoveKind.ARGUMENT,
                "type": ClaimType.INFERENCE,
                "title": head.title.strip(),
                "text": argument.claim,
                "grounds": [_ground(section) for section in _under(argument, "grounds")],
                **{part: _part(argument, part) for part in PARTS},
            }
        )

    def _aims(self, argument: _Argument) -> Iterator[Move]:
        for kind, heading, usual in _AIMS:
            texts = defaultdict(list)
            for section in _under(argument, heading):
                said = re.sub(r"^\*\*Type:\*\*.*", "", section.text, count=1).strip()
                texts["".join(section.heading.split()[-1:])].append(unescape(said))
            for aim in getattr(argument.head, heading):
                if aim.target_id not in self.claims:
                    missing = shorten(aim.target_id, 40)
                    self.doubts.append(
                        f"{argument.name}: its {kind} on {missing}, which is not there, is left out."
                    )
                    continue
                self.used[kind] += 1
                said = texts[aim.target_id].pop(0) if texts[aim.target_id] else ""
                yield Move(
                    id=f"{ID_LETTERS[kind]}{self.used[kind]}",
                    kind=kind,
                    text=said or argument.claim,
                    target=self.claims[aim.target_id],
                    how=aim.type if aim.type in tuple(type(usual)) else usual,
                    by=self.claims[argument.head.id],
                )

    def _scores(self) -> dict[int, list[Score]]:
        """Each round's changes of score. However a history runs, an argument ends at its current score."""
        changes: dict[int, dict[str, Score]] = defaultdict(dict)
        for key, scored in self._scored():
            claim, total, number = self.claims[key], 0, self.rounds[key]
            steps = scored.history or [_Scoring(score=0)]
            for step in steps:
                number = max(number, self.rounds.get(step.triggered_by or "", number))
                score = round((scored.current_score if step is steps[-1] else step.score) * SCORE_UNIT)
                earlier = changes[number].get(claim)
                change = score - total + (earlier.change if earlier else 0)
                changes[number][claim], total = Score(id=claim, change=change, comment=step.reasoning), score
        return defaultdict(list, {number: list(scores.values()) for number, scores in changes.items()})

    def _scored(self) -> Iterator[tuple[str, _Scored]]:
        if (file := self.files.get(PurePosixPath("scores.json"))) is None:
            return
        try:
            stated = whole_json(file.text)
            if not isinstance(stated, dict):
                raise Malformed("it is not an object of scores by argument")
        except Malformed as why:
            self.skipped.append(f"{file.name}: {why}.")
            return
        for key in filter(stated.__contains__, self.claims):
            try:
                yield key, _valid(_Scored, stated[key])
            except Malformed as why:
                self.doubts.append(f"{file.name}: {shorten(key, 40)} has no score, because {why}.")


def _valid(model: type[M], stated: Any) -> M:
    given = (
        {key: value for key, value in stated.items() if value is not None} if isinstance(stated, dict) else {}
    )
    try:
        return model.model_validate(given)
    except ValidationError as error:
        fault = "missing" if error.errors()[0]["type"] == "missing" else "not valid"
        raise Malformed(f"its “{faulty_field(error)}” is {fault}") from None


def _section(argument: _Argument, heading: str) -> Section | None:
    return next((section for section in argument.sections if section.heading.casefold() == heading), None)


def _part(argument: _Argument, heading: str) -> str:
    section = _section(argument, heading)
    return unescape(section.text) if section else ""


def _under(argument: _Argument, heading: str) -> list[Section]:
    section = _section(argument, heading)
    return beneath(argument.sections, section) if section else []


def _ground(section: Section) -> Ground:
    quoted, _, relevance = section.text.partition("**Relevance:**")
    quote = re.sub(r"^> ?", "", quoted.strip(), flags=re.MULTILINE)
    source = re.sub(r"^\d+\. *", "", section.heading)
    relevance = unescape(relevance.strip() + (SOURCE + source if source else ""))
    return Ground(evidence="", quote=unescape(quote), relevance=relevance, checked=False)
