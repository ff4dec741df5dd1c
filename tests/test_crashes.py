"""The crash benchmark in small. Nothing in it is timed: kills follow posts, and people wait for answers."""

import pytest

from benchmarks.crashes.people import Kind
from benchmarks.crashes.trial import Plan, run
from tests import with_postgres

pytestmark = pytest.mark.slow


def assert_unharmed(plan, damage, findings):
    assert findings.faults() == []
    assert (findings.ended, damage.kills.total()) == (plan.debates, plan.kills)
    assert damage.mid_post
    assert damage.mid_lease
    assert all(findings.confirmed[kind] for kind in (Kind.UNHEARD, Kind.SECRET_VOTE, Kind.APPROVAL))


async def test_kills_lose_nothing_and_repeat_nothing(tmp_path):
    plan = Plan(tmp_path, debates=3, kills=4, revoked_seconds=4)
    damage, findings = await run(plan)
    assert_unharmed(plan, damage, findings)
    assert (damage.revocations, damage.refused > 0) == (2, True)


@pytest.mark.skipif(not with_postgres.programs(), reason="PostgreSQL is not installed")
async def test_nor_does_a_crash_of_postgresql(tmp_path):
    with with_postgres.server(with_postgres.programs()) as server:
        plan = Plan(tmp_path, debates=1, kills=3, workers=1, postgres=server, revoked_seconds=0)
        damage, findings = await run(plan)
    assert_unharmed(plan, damage, findings)
    assert damage.restarts == 1


async def test_the_audit_notices_each_safeguard_that_is_switched_off(tmp_path):
    _, findings = await run(Plan(tmp_path, debates=1, kills=1, sabotaged=True, revoked_seconds=0))
    assert {"stored more than once" in what for what in findings.duplicates} == {True, False}
    assert Kind.UNHEARD in dict(findings.lost)
    assert {"typist1x is in the table reaction", "typist1x is in moot.db"} <= set(findings.traces)
    assert findings.unapproved == ["case1x"]
