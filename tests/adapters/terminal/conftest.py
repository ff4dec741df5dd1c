import pytest

from tests.standins.claude import ClaudeServer


@pytest.fixture
def chosen_claude(monkeypatch):
    """The stand-in, with the settings that make it Moot's model."""
    with ClaudeServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
