"""The shapes in which a model writes a turn and a review.

Claude compiles a schema into a grammar, and refuses one with about nine kinds of object. So lists that
differ little are merged here, and parted again when the reply is read. A turn has one shape in every
phase, because a changed schema would empty the prompt cache.
"""

from enum import auto
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from bot.rules.topic.drafts import (
    ArgumentDraft,
    AttackType,
    DefenceType,
    Finding,
    FindingDraft,
    GroundDraft,
    HistoricalReference,
    PointDraft,
    ReviewDraft,
    Scenario,
    TurnDraft,
    Word,
)
from bot.rules.values import Input


class ReplyKind(Word):
    ANSWER = auto()
    CLAIM_ATTACK = auto()
    GROUNDS_ATTACK = auto()
    WARRANT_ATTACK = auto()
    BACKING_ATTACK = auto()
    REINFORCE = auto()
    CLARIFY = auto()
    CONCEDE_AND_PIVOT = auto()
    ACKNOWLEDGEMENT = auto()


class Reply(Input):
    kind: ReplyKind
    target: str = Field(description="The id of the point answered, such as P1, or of the claim, such as C2.")
    text: str
    grounds: tuple[GroundDraft, ...] = ()


class CompactTurn(Input):
    replies: tuple[Reply, ...] = Field((), description="Answers, attacks, defences and acknowledgements.")
    arguments: tuple[ArgumentDraft, ...] = ()
    last_case: str = Field("", description="In the closing only: why your option should win, briefly.")
    suggestions_used: tuple[str, ...] = Field((), description="Ids of suggestions that you used, such as S1.")
    history: tuple[HistoricalReference, ...] = ()
    scenarios: tuple[Scenario, ...] = ()


class CompactReview(ReviewDraft):
    findings: SkipJsonSchema[tuple[FindingDraft, ...]] = ()
    supported: tuple[str, ...] = Field((), description="Ids of claims that their checked quotes bear out.")
    contested: tuple[str, ...] = Field((), description="Ids of claims that are put in doubt.")
    hints: SkipJsonSchema[tuple[PointDraft, ...]] = ()
    weakest_side: str = Field("", description="Its letter.")
    hint: str = Field("", description="What would help its case.")


_SHAPES: dict[type[BaseModel], type[BaseModel]] = {TurnDraft: CompactTurn, ReviewDraft: CompactReview}


def shape_of(draft: type[BaseModel]) -> type[BaseModel]:
    """The class whose schema a model answers in when `draft` is wanted."""
    return _SHAPES.get(draft, draft)


def expanded(written: dict[str, Any], draft: type[BaseModel]) -> dict[str, Any]:
    """Turn what a model wrote in `shape_of(draft)` into the fields of `draft`."""
    if draft is ReviewDraft:
        return written | _hints_and_findings(CompactReview.model_validate(written))
    if draft is not TurnDraft:
        return written
    lists: dict[str, list[dict[str, Any]]] = {}
    for reply in CompactTurn.model_validate(written).replies:
        said = {
            "target": reply.target,
            "type": reply.kind.value,
            "text": reply.text,
            "grounds": reply.grounds,
        }
        if reply.kind is ReplyKind.ANSWER:
            lists.setdefault("answers", []).append(said | {"point": reply.target})
        elif reply.kind.value in list(AttackType):
            lists.setdefault("attacks", []).append(said)
        elif reply.kind.value in list(DefenceType):
            lists.setdefault("defences", []).append(said)
        else:
            lists.setdefault("acknowledgements", []).append(said)
    return written | lists


def _hints_and_findings(review: CompactReview) -> dict[str, Any]:
    """A claim that is in both lists is contested."""
    found = dict.fromkeys(review.supported, Finding.SUPPORTED)
    found |= dict.fromkeys(review.contested, Finding.CONTESTED)
    findings = [FindingDraft(claim=claim, finding=finding) for claim, finding in found.items()]
    hints = [PointDraft(side=review.weakest_side, text=review.hint)] if review.hint else []
    return {"findings": [*review.findings, *findings], "hints": [*review.hints, *hints]}


def compacted(draft: BaseModel) -> dict[str, Any]:
    """A draft as a model would write it."""
    written = draft.model_dump(mode="json")
    if isinstance(draft, ReviewDraft):
        hint = next(iter(written.pop("hints")), {"side": "", "text": ""})
        findings = written.pop("findings")
        written |= {kind.value: [f["claim"] for f in findings if f["finding"] == kind] for kind in Finding}
        return written | {"weakest_side": hint["side"], "hint": hint["text"]}
    if not isinstance(draft, TurnDraft):
        return written
    replies = [said | {"kind": ReplyKind.ANSWER, "target": said["point"]} for said in written.pop("answers")]
    replies += [said | {"kind": said["type"]} for said in written.pop("attacks") + written.pop("defences")]
    replies += [said | {"kind": ReplyKind.ACKNOWLEDGEMENT} for said in written.pop("acknowledgements")]
    return CompactTurn.model_validate(written | {"replies": replies}).model_dump(mode="json")
