"""How each attack of a debate fared against the defence that met it."""

from bot.rules.topic.debate import Debate, Played
from bot.rules.topic.drafts import DefenceType
from bot.rules.topic.moves import MoveKind
from bot.rules.values import Value

UNDEFENDED = "undefended"


class Clash(Value):
    attack: str
    defence: str
    succeeded: bool


def clashes(debate: Debate) -> tuple[Clash, ...]:
    """Every attack that the judge scored and that the other side had a round left to answer."""
    attacks = (p for p in debate.scorable.values() if p.move.kind is MoveKind.ATTACK and p.move.how)
    return tuple(
        _clash(debate, attack)
        for attack in attacks
        if attack.move.id in debate.scores and attack.round < debate.last_round
    )


def _clash(debate: Debate, attack: Played) -> Clash:
    """Score one attack. It succeeds by a concession, or by beating the best defence (if none, its target)."""
    move, scores = attack.move, debate.scores
    defences = [
        p.move
        for p in debate.scorable.values()
        if p.move.kind is MoveKind.DEFENCE and p.move.target == move.target and p.round > attack.round
    ]
    if any(defence.concedes for defence in defences):
        return Clash(attack=move.how, defence=DefenceType.CONCEDE_AND_PIVOT, succeeded=True)
    best = max(defences, key=lambda defence: scores.get(defence.id, 0), default=None)
    to_beat = scores.get(best.id if best else move.target, 0)
    return Clash(
        attack=move.how, defence=best.how if best else UNDEFENDED, succeeded=scores[move.id] > to_beat
    )
