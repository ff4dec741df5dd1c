"""Checking words against a topic's evidence, without making everybody else's commands wait for the search."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar, cast

from bot.operations.transaction.scope import Scope
from bot.rules.arguing.hearing import quotable
from bot.rules.arguing.turns import check_statement
from bot.rules.topic.drafts import AnswerDraft
from bot.rules.topic.moves import Move, MoveKind
from bot.rules.topic.transcript import Evidence
from storage.slow_work import done_before, without_lock

T = TypeVar("T")

_QUICK_CHARS = 20_000  # Searching this much takes less time than running a transaction twice.


def against_evidence(scope: Scope, check: partial[T], evidence: Mapping[str, Evidence] | None = None) -> T:
    """Call `check` with the text of `evidence` as its `sources`; by default of all that may be quoted.

    The remarks that may be quoted come after it.
    """
    evidence = scope.debate.usable_evidence if evidence is None else evidence
    hashes, said = [(key, item.sha256) for key, item in evidence.items()], quotable(scope.debate)
    inputs = (check.func, check.args, check.keywords, hashes, said)
    if outcome := done_before(scope.session, inputs):
        return cast(T, outcome.result())
    sources = {**scope.sources(evidence), **said}
    if sum(map(len, sources.values())) <= _QUICK_CHARS:
        return check(sources=sources)
    return without_lock(scope.session, inputs, lambda: check(sources=sources))


def statement(scope: Scope, kind: MoveKind, draft: AnswerDraft, *, as_typed: bool, **parts: Any) -> Move:
    """Something said outside a turn, with its quotes and figures checked."""
    check = partial(check_statement, kind, draft, question=scope.debate.subject, as_typed=as_typed, **parts)
    return against_evidence(scope, check)
