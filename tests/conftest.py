import gc
import os
import shutil
import uuid
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine, make_url

from storage.database import Database
from storage.migrate import migrate
from tests.orders import LATE, running_late
from tests.speed import quick_sqlite
from tests.world import World

POSTGRES_URL = os.environ.get("MOOT_TEST_POSTGRES_URL")
OUTSIDE = ("ANTHROPIC_", "OPENAI_", "SLACK_", "DISCORD_", "MOOT_")

# With every SDK imported, a full collection takes a good part of a second. This makes them rare.
gc.set_threshold(50_000, 20, 100)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the slow tests too.")
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")
    parser.addoption("--examples", type=int, default=25, help="How many examples a property test tries.")
    parser.addoption("--late", choices=LATE, help="Delay these tasks, to find tests that need one order.")


def pytest_configure(config):
    settings.register_profile(
        "seeded",
        max_examples=config.getoption("--examples"),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # Before pytest applies `-m`, so that it sees the marks added here.
def pytest_collection_modifyitems(config, items):
    """Mark the tests that are slow by their kind. Without `--all`, deselect every slow test."""
    for item in items:
        repeats = item.get_closest_marker("second_platform") and not item.get_closest_marker("quick_on_both")
        if repeats or "new_postgres" in item.fixturenames or item.get_closest_marker("real_model"):
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _quick_sqlite():
    with quick_sqlite():
        yield


@pytest.fixture(autouse=True)
def _order_of_tasks(request):
    which = request.config.getoption("--late")
    with running_late(which, request.node.nodeid) if which else nullcontext():
        yield


@pytest.fixture(autouse=True)
def no_outside_world(request, monkeypatch, tmp_path):
    """No credential, proxy or .env file of this machine reaches a test. The model hub may need the proxy."""
    downloads = request.node.get_closest_marker("real_model")
    for name in list(os.environ):
        if name.startswith(OUTSIDE) or (name.upper().endswith("_PROXY") and not downloads):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MOOT_DATABASE_URL", f"sqlite:///{tmp_path}/default.db")
    monkeypatch.setenv("MOOT_EMBEDDING_MODEL", "none")
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.chdir(tmp_path)


def migrated(url):
    database = Database(url)
    migrate(database.engine)
    database.close()
    return url


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "moot.db"
    migrated(f"sqlite:///{path}")
    return path


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path / 'moot.db')}"


@pytest.fixture(scope="session")
def new_postgres():
    """A function that makes a database, empty or copied from another, and returns its URL."""
    if not POSTGRES_URL:
        pytest.skip("PostgreSQL is not installed, or these tests were not started by scripts/test --all")
    server = make_url(POSTGRES_URL).set(drivername="postgresql+psycopg")
    engine = create_engine(server, isolation_level="AUTOCOMMIT")

    def make(template=None):
        name = f"moot_{uuid.uuid4().hex}"
        with engine.connect() as connection:
            source = make_url(template).database if template else "template0"
            connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {source}")
        return server.set(database=name).render_as_string(hide_password=False)

    yield make
    engine.dispose()


@pytest.fixture(scope="session")
def postgres_template(new_postgres):
    return migrated(new_postgres())


@pytest.fixture
def postgres_url(new_postgres, postgres_template):
    return new_postgres(postgres_template)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database_url(request):
    """A migrated, empty database of each kind."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def world(sqlite_url):
    async with World(sqlite_url) as made:
        yield made


@pytest.fixture
async def any_world(database_url):
    """The same on both databases, for whatever depends on storage or on locking."""
    async with World(database_url) as made:
        yield made
