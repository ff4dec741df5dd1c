"""Whether Moot loses or repeats anything while it is being killed.

Usage: scripts/python -m benchmarks.crashes [--postgres] [--sabotage] [--debates N] [--kills N] [--seed N]

Real `moot run` and `moot worker` processes talk to loopback stand-ins for Slack and Claude, which fail at
random. Slack's rate limits are on, and it twice revokes the token for a while. People start debates, a
quarter of them sealed, and argue, post, signal, reply, vote, ask for the report, approve and decide. At the
end, all that Moot confirmed must be stored and shown, and nothing may be there twice. No secret vote may be
traceable after its close, and no decision may lack its approval. The exit status is 1 otherwise.
The seed fixes the kills' places and the order of the faults, but not how the processes interleave.
"""

import argparse
import asyncio
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.crashes.audit import Findings
from benchmarks.crashes.people import Kind
from benchmarks.crashes.trial import Damage, Plan, run
from tests import with_postgres

WORKERS = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help=f"a temporary server, and {WORKERS} workers")
    parser.add_argument("--sabotage", action="store_true", help="switch off five safeguards, which must fail")
    parser.add_argument("--debates", type=int, default=50)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the processes' logs")
    asked = parser.parse_args()
    if not 0 <= asked.kills <= 10 * asked.debates or asked.debates < 1:
        parser.error("It takes at least one debate, and at most 10 kills a debate.")
    if asked.keep and asked.keep.exists():
        parser.error(f"{asked.keep} exists already. Name a new folder.")
    if asked.postgres and not with_postgres.programs():
        parser.error("PostgreSQL's initdb was not found. Install the server, or leave out --postgres.")
    with ExitStack() as stack:
        folder = (asked.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        server = (
            stack.enter_context(with_postgres.server(with_postgres.programs())) if asked.postgres else None
        )
        workers = WORKERS if server else 0
        plan = Plan(folder, asked.debates, asked.kills, asked.seed, workers, server, asked.sabotage)
        damage, findings = asyncio.run(run(plan))
    _show(plan, damage, findings)
    short = findings.ended < plan.debates or damage.kills.total() < plan.kills
    return int(short or bool(findings.faults()))


def _show(plan: Plan, damage: Damage, findings: Findings) -> None:
    lost = Counter(kind for kind, _ in findings.lost)
    rows = {
        "Debates ended": f"{findings.ended} of {plan.debates}",
        "SIGKILLs": f"{damage.kills.total()} ({_listed(damage.kills)})",
        "  that interrupted a lease": f"{damage.mid_lease} (leases: {_listed(damage.leases)})",
        "  between a post and its reply": damage.mid_post,
        "Database restarts": damage.restarts,
        "Token revoked and restored": f"{damage.revocations} (calls refused: {damage.refused})",
        "Exits without a kill": damage.exits,
        "Calls over Slack's limits": f"{damage.limited.total()} ({_listed(damage.limited)})",
        "Slack's faults": _listed(damage.slack_faults),
        "Claude's faults": damage.model_faults,
        **{f"Confirmed {kind} lost": f"{lost[kind]} of {findings.confirmed[kind]}" for kind in Kind},
        "Tries that were not confirmed": findings.unconfirmed,
        "Posted or stored twice": f"{len(findings.duplicates)} ({findings.posts} posts)",
        "Traces of secret voters": f"{len(findings.traces)} ({findings.secret_ballots} ballots)",
        "Decided without approval": f"{len(findings.unapproved)} of {findings.signed_off}",
        "Seconds": round(damage.seconds),
    }
    for name, value in rows.items():
        print(f"{name:32}{value}")
    for fault in findings.faults():
        print(fault)


def _listed(counts: Counter) -> str:
    return "; ".join(f"{name} {number}" for name, number in sorted(counts.items()))


if __name__ == "__main__":
    sys.exit(main())
