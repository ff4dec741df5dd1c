"""Checking the judge's review of a round."""

from collections.abc import Iterator, Sequence

from bot.rules.arguing.source_age import out_of_date
from bot.rules.arguing.tiers import can_verify
from bot.rules.arguing.turns import Rejected
from bot.rules.judging import moderation
from bot.rules.judging.blind_views import HIDDEN_NAME, name_sides, order, role_of
from bot.rules.judging.scores import zero_sum
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import Finding, ReviewDraft
from bot.rules.topic.moves import ClaimStatus
from bot.rules.topic.positions import Position, read_position
from bot.rules.topic.remarks import remarks
from bot.rules.topic.transcript import Point, Review, Score, StatusChange
from bot.rules.values import listed
from storage.vocabulary import Phase

MAX_POINTS = 3


def review_rotation(debate: Debate) -> int:
    """The order of the sides for this round's review. It rotates by one each round."""
    return debate.last_round - 1


def to_score(debate: Debate) -> tuple[str, ...]:
    return tuple(key for key, played in debate.scorable.items() if played.round == debate.last_round)


def wants_points(debate: Debate) -> bool:
    return debate.phase is not Phase.RULING


def number_points(debate: Debate, asked: Sequence[tuple[str, str]]) -> tuple[Point, ...]:
    """Make points from pairs of role and text, at most three a side."""
    kept = [
        pair
        for side in debate.sides
        for pair in [pair for pair in dict.fromkeys(asked) if pair[0] == side.name][:MAX_POINTS]
    ]
    return tuple(
        Point(id=f"P{n}", role=role, text=text) for n, (role, text) in enumerate(kept, len(debate.points) + 1)
    )


def check_review(draft: ReviewDraft, debate: Debate) -> Review:
    """Validate a judge's review, mapping side letters to roles and making its scores sum to zero."""
    roles = order(debate, review_rotation(debate))

    def named(text: str) -> str:
        return name_sides(text, debate, roles)

    given = {score.id.upper(): score for score in draft.scores}
    rescored = {score.id.upper(): score for score in draft.rescores if score.id.upper() in debate.scores}
    problems = []
    if unscored := [key for key in to_score(debate) if key not in given]:
        problems.append(("missing_score", f"Score {listed(unscored)} too."))
    points: tuple[Point, ...] = ()
    if wants_points(debate):
        again = [debate.points[key.upper()] for key in draft.dismissed_points if key.upper() in debate.points]
        asked = [(point.role, point.text) for point in again]
        asked += [
            (role_of(point.side, roles) or "", named(point.text)) for point in draft.points if point.text
        ]
        points = number_points(debate, asked)
        if set(roles) - {point.role for point in points}:
            problems.append(("missing_point", f"Set 1 to {MAX_POINTS} points for every side, by its letter."))
    if problems:
        raise Rejected(problems)

    new = {key: given[key].score for key in to_score(debate)}
    changes = zero_sum(new, {key: score.score for key, score in rescored.items()}, debate.scores)
    comments = given | rescored
    offered = {role_of(hint.side, roles) or "": named(hint.text) for hint in draft.hints}
    return Review(
        round=debate.last_round,
        text=named(draft.summary),
        contention=tuple(map(named, draft.contention)),
        convergence=tuple(map(named, draft.convergence)),
        scores=tuple(Score(id=k, change=v, comment=named(comments[k].comment)) for k, v in changes.items()),
        statuses=tuple(_status_changes(draft, debate)),
        flags=tuple(
            flag.model_copy(update={"id": flag.id.upper(), "comment": named(flag.comment)})
            for flag in draft.flags
            if flag.id.upper() in debate.scorable
        ),
        conflicts=tuple(
            c.model_copy(
                update={"evidence": tuple(sorted(_known(c.evidence, debate))), "comment": named(c.comment)}
            )
            for c in draft.conflicts
            if len(_known(c.evidence, debate)) > 1
        ),
        points=points,
        hints=tuple(moderation.hints(debate, changes, offered)) if wants_points(debate) else (),
        circular=wants_points(debate) and moderation.is_circular(debate, judged_so=draft.nothing_new),
        last=not wants_points(debate),
    )


def read_positions(draft: ReviewDraft, debate: Debate) -> Iterator[Position]:
    """The positions that the judge read in remarks, where those are borne out by their authors' words."""
    roles = order(debate, review_rotation(debate))
    said = {remark.id: remark for remark in remarks(debate)}
    for reading in draft.positions:
        remark, role = said.get(reading.remark.upper()), role_of(reading.side, roles)
        if not (remark and role):
            continue
        quote = max(reading.quote.split(HIDDEN_NAME), key=len)  # The judge saw it without names.
        if position := read_position(remark.who, debate.role(role).option, quote, remark.text, remark.id):
            yield position


def _known(evidence: Sequence[str], debate: Debate) -> set[str]:
    return {key.upper() for key in evidence} & debate.evidence.keys()


def _status_changes(draft: ReviewDraft, debate: Debate) -> Iterator[StatusChange]:
    findings = {finding.claim.upper(): finding.finding for finding in draft.findings}
    conflicts = [_known(conflict.evidence, debate) for conflict in draft.conflicts]
    disputed = {key for conflict in conflicts if len(conflict) > 1 for key in conflict}
    for key, claim in debate.claims.items():
        cited = claim.move.sources
        if key in debate.discredited or cited & debate.discredited:
            continue  # A review cannot undo a withdrawal or an upheld challenge.
        items = [debate.evidence[item] for item in cited]
        if cited & disputed or findings.get(key) is Finding.CONTESTED:
            status = ClaimStatus.CONTESTED
        elif findings.get(key) is Finding.SUPPORTED and can_verify(items):
            current = [item for item in items if not out_of_date(item, debate)]
            status = ClaimStatus.VERIFIED if can_verify(current) else ClaimStatus.STALE
        else:
            continue
        if debate.status(key) not in (status, ClaimStatus.CONCEDED):
            yield StatusChange(claim=key, status=status)
