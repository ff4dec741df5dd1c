"""Nothing that the release offered may disappear. Additions pass."""

import hashlib
from types import SimpleNamespace

import pytest

from adapters import settings
from adapters.discord.messages import read_custom_id
from tests.released import surface
from tests.released.entry_points import slack, stored
from tests.released.surface import keys, missing

RELEASED = stored("promises.json")

# The refusals that say a button was not understood. Others, such as `stale`, come after it was.
NOT_UNDERSTOOD = {"unknown_button", "bad_value", "missing_value", "internal"}


def test_a_removed_key_is_noticed_at_any_depth_and_an_added_one_is_not():
    released = keys({"claims": [{"id": "C1"}, {"grounds": [{"quote": "q"}]}]})
    assert not missing(released, keys({"claims": [{"id": 1, "grounds": [{"quote": 1, "new": 1}]}], "new": 1}))
    assert missing(released, keys({"claims": [{"id": 1, "grounds": [{"text": "q"}]}]})) == [
        "claims > [] > grounds > [] > quote"
    ]


def test_every_debate_command_keeps_its_flags_and_choices(moot):
    assert not missing(RELEASED["debate_commands"], surface.debate_commands(moot))


def test_every_operator_command_keeps_its_arguments_flags_and_choices():
    assert not missing(RELEASED["operator_commands"], surface.operator_commands())


def test_every_variable_is_still_read_and_takes_its_choices(monkeypatch):
    def loaded_with(name, value):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            try:
                return settings.load()
            except settings.SettingsError:
                return "refused"

    untouched, variables = settings.load(), RELEASED["variables"]
    # A variable that is read either takes this value or refuses it.
    assert not [name for name in variables if loaded_with(name, "probe") == untouched]
    offered = [(name, choice) for name, choices in variables.items() for choice in choices]
    assert not [setting for setting in offered if loaded_with(*setting) == "refused"]


async def test_an_admin_can_still_change_every_setting(world):
    for name, values in RELEASED["admin_settings"].items():
        for value in values:
            await world.do("adm", f"admin settings {name} {value}", settle=False)


def test_every_json_document_keeps_its_keys(moot):
    assert not missing(RELEASED["json_keys"], surface.json_documents(moot))


async def test_every_mcp_tool_keeps_its_arguments_and_requires_no_more(world):
    tools, required = await surface.mcp_tools(world)
    assert not missing(RELEASED["mcp_tools"], tools)

    def is_in_a_released_object(path):
        """A new tool, or a new optional argument, may require what it likes."""
        tree = RELEASED["mcp_tools"]
        for name in path[:-1]:
            tree = tree.get(name) if tree else None
        return tree is not None

    assert not [p for p in required if p not in RELEASED["mcp_required"] and is_in_a_released_object(p)]


async def test_every_mcp_answer_keeps_its_keys(released_url):
    async with slack(released_url) as world:
        assert not missing(RELEASED["mcp_keys"], await surface.mcp_documents(world))


@pytest.mark.parametrize("name", RELEASED["migrations"])
def test_a_released_migration_is_never_edited(name, request):
    content = (request.config.rootpath / "storage/migrations/versions" / name).read_bytes()
    # Git may check it out with Windows line ends.
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    assert digest == RELEASED["migrations"][name], "Databases have run it already. Add a new migration."


def _message_with(action):
    return SimpleNamespace(buttons={"Button": SimpleNamespace(action=action)})


async def test_buttons_that_the_release_posted_are_still_understood(released_url):
    buttons = stored("slack.json")["buttons"]
    async with slack(released_url) as world:
        # Forms go first, while the debates are still at the stages that they need.
        for action in sorted(buttons, key=lambda action: not buttons[action]["opens_for"]):
            person = buttons[action]["opens_for"]
            assert read_custom_id(buttons[action]["discord"]) == ("1", action)
            reply = await world.press(person or "ana", _message_with(action), "Button")
            assert not (reply.refusal and reply.refusal.code in NOT_UNDERSTOOD), (action, reply.refusal)
            assert reply.form or not person, (action, reply.refusal)
