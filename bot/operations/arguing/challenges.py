"""Challenging a claim or a piece of evidence, and deciding the challenge."""

from bot.commands.catalog.debating import RaiseChallenge
from bot.operations.arguing.evidence import warn_voters
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.arguing.turns import Rejected
from bot.rules.course.briefs import ChallengeBrief
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import Identity
from bot.rules.judging import blind_views
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import ChallengeDraft
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, JUDGE
from bot.rules.topic.transcript import Challenge, ChallengeDecided, Entry, EvidenceAdded
from bot.rules.values import listed, shorten, typed_id
from storage.vocabulary import Priority, SignalKind


@operation(RaiseChallenge)
def challenge(call: Call, command: RaiseChallenge) -> Result:
    scope = gate.change_topic(call, command)
    debate, who, target = scope.debate, call.actor.identity, typed_id(command.target)
    role = permissions.participant(call, scope)
    if command.verdict or target.startswith("X"):
        return _decide(call, scope, open_challenge(debate, target), command)
    if target not in (standing := challengeable(debate)):
        have = listed(standing, "or") or "nothing yet"
        message = f"{debate.id} has no “{shorten(target, 20)}” to challenge. There is {have}."
        raise Refusal("unknown_target", message, field="target")
    if pending := next((c for c in debate.open_challenges if c.target == target), None):
        raise Refusal(
            "duplicate", f"{target} is under challenge already, as {pending.id}. Post what you would add."
        )
    news = max((entry.seq for entry, _ in debate.said(EvidenceAdded)), default=0)
    if any(c.target == target and who.same(e.author) and e.seq > news for e, c in debate.said(Challenge)):
        message = f"Your challenge to {target} was dismissed. To challenge it again, first add evidence."
        raise Refusal("duplicate", message, field="target")
    raised = Challenge(id=f"X{len(list(debate.said(Challenge))) + 1}", target=target, text=command.text)
    entry = scope.append(raised, role, who)
    if debate.judge.by_person:
        told = f"{raised.id} challenges {target}, and needs deciding: {raised.text}"
        inboxes.deliver(scope, JUDGE, who, told, SignalKind.POST, Priority.M)
    return done(scope, f"Challenged {target} in {debate.id}, as {raised.id}.", entry)


def challengeable(debate: Debate) -> list[str]:
    return [key for key in (*debate.claims, *debate.usable_evidence) if key not in debate.discredited]


def open_challenge(debate: Debate, key: str) -> Challenge:
    """The open challenge with that id, or against that target."""
    for raised in debate.open_challenges:
        if key in (raised.id, raised.target):
            return raised
    waiting = listed([raised.id for raised in debate.open_challenges]) or "none"
    raise Refusal(
        "unknown_target", f"{debate.id} has no open challenge “{shorten(key, 20)}”. Open: {waiting}."
    )


def check_may_decide(call: Call, scope: Scope, override: str = "") -> str:
    """Return the role in which the actor decides a challenge: judge or conductor. Nobody who argues may."""
    debate, who = scope.debate, call.actor.identity
    if debate.argues(who):
        message = (
            "You argue a side, so you cannot decide a challenge. That is for the judge, or else an admin."
        )
        raise Refusal("two_seats", message)
    role = debate.judge if who.same(debate.judge.holder) else debate.role(CONDUCTOR)
    return permissions.act_as(call, scope, role, Power.DECIDE_CHALLENGE, override)


def brief(scope: Scope, key: str) -> ChallengeBrief:
    debate, raised = scope.debate, open_challenge(scope.debate, key)
    claim = debate.claims.get(raised.target)
    concerned = {ground.evidence for ground in claim.move.grounds} if claim else {raised.target}
    sources = scope.sources({key: item for key, item in debate.usable_evidence.items() if key in concerned})
    objection = blind_views.name_hider(debate)(raised.text)
    return ChallengeBrief(
        blind_views.build_view(debate, 0), debate.plan.language, raised.target, objection, sources
    )


def store_judgement(scope: Scope, key: str, draft: ChallengeDraft) -> Entry:
    debate = scope.debate
    if not draft.reason:
        raise Rejected([("missing_reason", "Give the reason.")])
    reason = blind_views.name_sides(draft.reason, debate, blind_views.order(debate, 0))
    return _close(
        scope, ChallengeDecided(challenge=key, upheld=draft.upheld, text=reason), JUDGE, debate.judge.holder
    )


def _decide(call: Call, scope: Scope, raised: Challenge, command: RaiseChallenge) -> Result:
    who = call.actor.identity
    role = check_may_decide(call, scope, command.override)
    if not command.verdict:
        raise Refusal("missing_value", "Add --verdict uphold or --verdict dismiss.", field="verdict")
    upheld = command.verdict == "uphold"
    entry = _close(scope, ChallengeDecided(challenge=raised.id, upheld=upheld, text=command.text), role, who)
    return done(scope, f"{'Upheld' if upheld else 'Dismissed'} {raised.id} in {scope.debate.id}.", entry)


def _close(scope: Scope, decided: ChallengeDecided, role: str, who: Identity | None) -> Entry:
    raised = next(entry for entry, said in scope.debate.said(Challenge) if said.id == decided.challenge)
    entry = scope.append(decided, role, who)
    scope.redraw(Subject(About.MESSAGE, raised.seq))
    warn_voters(scope)
    return entry
