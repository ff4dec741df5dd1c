"""Having a large model read a conversation into a draft."""

import asyncio
from collections.abc import Sequence

from bot.agents import prompt_context
from bot.agents.instructions import instructions
from bot.agents.strategy import Problems
from bot.ports.models import Prompt
from bot.rules.arguing.conversations import Message, speakers

_MESSAGE_CHARS = 4_000
_REQUEST_CHARS = 2_000
_FILES_CHARS = 12_000


def that_fit(messages: Sequence[Message], room: int) -> list[Message]:
    """The first message, which sets the subject, and as many of the latest as fit in `room` characters."""
    first, *rest = messages
    room -= min(len(first.text), _MESSAGE_CHARS)
    latest = []
    for message in reversed(rest):
        room -= min(len(message.text), _MESSAGE_CHARS)
        if room < 0:
            break
        latest.append(message)
    return [first, *reversed(latest)]


async def reading_prompt(
    messages: Sequence[Message], pasted: str, request: str, problems: Problems, room: int
) -> Prompt:
    """It has names, without which "+1 to Ana" cannot be read. No side and no judge is shown it."""
    documents = [document for message in messages for document in message.files.documents]
    sources = {f"F{number}": document.text for number, document in enumerate(documents, 1)}
    about = {f"F{number}": {"title": document.title} for number, document in enumerate(documents, 1)}
    if pasted:
        sources["F0"], about["F0"] = pasted, {"title": "An app's message, which the asker picked"}
    query = " ".join([request, *(message.text for message in messages[:3])])[:_MESSAGE_CHARS]
    files = await asyncio.to_thread(prompt_context.evidence, query, sources, min(room, _FILES_CHARS), about)

    names: dict[str, str] = {}
    for who in speakers(messages):  # Two people may have one name.
        names[who.key] = f"{who.called} ({len(names) + 1})" if who.called in names.values() else who.called
    lines = []
    for number, message in enumerate(messages, 1):
        line: dict[str, object] = {"number": number, "by": names[message.who.key]}
        line["text"] = message.text[:_MESSAGE_CHARS]
        if message.files.documents:
            line["files"] = [document.title for document in message.files.documents]
        lines.append(prompt_context.exhibit("message", line))

    task = [
        files,
        "\n".join(lines),
        prompt_context.exhibit("assignment", {"request": request[:_REQUEST_CHARS]}),
    ]
    if problems:
        task += [prompt_context.exhibit("problems", list(problems)), instructions("retry")]
    return Prompt(instructions("conversation"), (), "\n\n".join(task))
