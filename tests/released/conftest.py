import pytest

from tests.released.entry_points import Terminal, unpack_database


@pytest.fixture
def moot(monkeypatch, tmp_path):
    """The terminal, on a copy of the database that the release wrote."""
    return Terminal(monkeypatch, f"sqlite:///{unpack_database(tmp_path / 'released.db')}")


@pytest.fixture
def released_url(moot):
    """The same database for a `World`, which does not migrate it by itself."""
    moot.debate("list")
    return moot.url
