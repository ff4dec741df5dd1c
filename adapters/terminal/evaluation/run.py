"""One run of `moot eval`, with its exit code."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from adapters import app, settings
from adapters.settings import Settings, SettingsError
from adapters.terminal.console import Console, print_json
from adapters.terminal.evaluation.case_file import read_cases
from adapters.terminal.evaluation.journal import Journal
from adapters.terminal.evaluation.report import Report, spending
from adapters.terminal.exits import FAILED, INTERRUPTED, OK, REFUSED
from bot.cards.json_results import error_document
from bot.ports.models import ModelError
from bot.rules.evaluation.cases import Case, shipped
from bot.rules.refusal import Refusal
from bot.rules.values import clean
from bot.runtime.evaluation.answer_cache import AnswerCache
from bot.runtime.evaluation.trials import OnProgress, evaluate

_RESUME = "The answers so far are kept: run the same command again to resume."
_LOGGED_STEPS = 10


def run(file: Path | None, *, limit: int | None, tricks: int, fresh: bool, as_json: bool) -> int:
    try:
        if (limit is not None and limit < 1) or tricks < 0:
            raise Refusal("bad_value", "--limit takes a number from 1, and --tricks a number from 0.")
        cases = (read_cases(file) if file else shipped())[:limit]
        report = asyncio.run(_evaluate(file, cases, tricks, fresh=fresh))
    except Refusal as refusal:
        fault, code = refusal, REFUSED
    except SettingsError as error:
        fault, code = Refusal("not_set_up", str(error)), FAILED
    except OSError as error:
        fault, code = Refusal("not_set_up", f"Cannot write {error.filename}: {error.strerror}."), FAILED
    except ModelError as error:
        fault, code = Refusal("model_failed", f"{error} {_RESUME}"), FAILED
    except KeyboardInterrupt:
        fault, code = Refusal("interrupted", f"Stopped. {_RESUME}"), INTERRUPTED
    else:
        if as_json:
            print_json(report.document())
        else:
            for part in report.parts():
                Console(stderr=False).print(part, soft_wrap=isinstance(part, str))
        return OK
    if as_json:
        print_json(error_document(fault))
    else:
        Console(stderr=True).print(clean(fault.message), soft_wrap=True)
    return code


async def _evaluate(file: Path | None, cases: Sequence[Case], tricks: int, *, fresh: bool) -> Report:
    chosen, policy = settings.load()
    with TemporaryDirectory() as scratch:
        # The team's database is not even opened.
        apart = chosen.model_copy(update={"moot_database_url": f"sqlite:///{Path(scratch) / 'unused.db'}"})
        async with app.assembled(apart, policy) as context:
            if context.judge_model is None:
                raise Refusal("no_model", "There is no judge to test. Set MOOT_MODEL or MOOT_JUDGE_MODEL.")
            model = await context.judge_model()
            cache = AnswerCache(Journal(_journal_path(chosen, model.name), fresh=fresh))
            with _progress(cache) as progress:
                trials = await evaluate(cache.around(model), cases, tricks, progress)
    return Report(model.name, str(file) if file else None, trials, cache)


def _journal_path(chosen: Settings, name: str) -> Path:
    """Where a model's answers are kept. The server or file counts too, since two models can share a name."""
    spec = chosen.moot_judge_model or chosen.moot_model
    where = (name, spec.partition(":")[2], chosen.anthropic_base_url, chosen.openai_base_url)
    return user_cache_path("moot") / "eval" / f"{hashlib.sha256(repr(where).encode()).hexdigest()[:16]}.jsonl"


@contextmanager
def _progress(cache: AnswerCache) -> Iterator[OnProgress]:
    """A bar on a terminal, and a few lines in a log."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(20), MofNCompleteColumn()
    bar = Progress(*columns, TextColumn("{task.fields[cost]}"), console=console, transient=True)
    task = bar.add_task("", cost="")

    def show(doing: str, done: int, total: int) -> None:
        bar.update(task, description=doing, completed=done, total=total, cost=spending(cache))
        if not console.is_terminal and (done == total or done % max(1, total // _LOGGED_STEPS) == 0):
            console.print(f"{doing} {done}/{total}: {spending(cache)}", soft_wrap=True)

    with bar if console.is_terminal else nullcontext():
        yield show
