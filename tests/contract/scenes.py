"""Steps that several contract tests share."""

from tests.installation import NOTES

FILES = {"notes.md": NOTES.encode()}


def saying(messages, words):
    """The latest message that contains `words`."""
    found = [message for message in messages if words in message.text]
    assert found, f"None says {words!r}:\n" + "\n--\n".join(message.text for message in messages)
    return found[-1]


def offering(messages, label):
    found = [message for message in messages if label in message.buttons]
    assert found, f"None offers {label!r}: {[message.buttons for message in messages]}"
    return found[-1]


def all_text(messages):
    return "\n".join(message.text for message in messages)


async def start(stage, flags="--pause 0", question="Postgres or Redis?"):
    reply = await stage.command("ana", f'start "{question}" {flags}', files=FILES)
    assert "Opened D-" in reply.text, reply.text


async def through_form(stage, name, seen, label, values, **files):
    return await stage.submit(name, await stage.press(name, seen, label), values, **files)
