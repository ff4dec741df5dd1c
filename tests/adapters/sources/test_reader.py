import asyncio
import threading
from datetime import date

import pytest

from adapters.sources import text
from adapters.sources.reader import SourceReader
from bot.commands.grammar import Upload
from bot.ports.chat import ChatError
from bot.rules.arguing.evidence import MAX_DOCUMENT_CHARS, Document
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES
from tests.adapters.sources.files import pdf, saved, word
from tests.adapters.sources.reading import refused

DATED = "Date: 2024-03-01"


@pytest.fixture
def started(monkeypatch):
    """Each process that the reader starts, with its environment."""
    processes, start = [], asyncio.create_subprocess_exec

    async def noting(*command, **options):
        processes.append((await start(*command, **options), options["env"]))
        return processes[-1][0]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", noting)
    return processes


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", pdf(DATED)), ("é.docx", saved(word(DATED).save)), ("-a.html", f"<p>{DATED}".encode())],
    ids=["pdf", "docx", "html"],
)
@pytest.mark.slow
async def test_a_complex_format_is_parsed_in_a_process_without_secrets(name, content, started, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "secret")
    document = await SourceReader().read(Upload.of(name, content))
    assert document == Document(name, name, DATED, 1, date(2024, 3, 1), paged=name == "a.pdf")
    [(_, environment)] = started
    assert "secret" not in environment.values()


async def test_text_is_parsed_off_the_event_loop(monkeypatch):
    monkeypatch.setattr(text, "decode", lambda *_, **__: threading.current_thread().name)
    document = await SourceReader().read(Upload.of("a.txt", b"Text."))
    assert document.text != threading.current_thread().name


async def test_a_slow_parser_is_stopped(started):
    refusal = await refused(SourceReader(parse_seconds=0).read(Upload.of("a.pdf", pdf("Text."))))
    assert refusal.code == "too_slow"
    assert started[0][0].returncode


@pytest.mark.parametrize(
    ("content", "words"),
    [(pdf("Text.")[:200], "damaged"), (b"PK\x03\x04 cut off", "damaged"), (pdf(""), "scanned")],
    ids=["cut pdf", "cut docx", "scan"],
)
@pytest.mark.slow
async def test_the_cause_comes_back_from_the_parsing_process(content, words):
    assert words in (await refused(SourceReader().read(Upload.of("a", content)))).message


async def gone():
    raise ChatError("It was deleted.")


async def huge():
    return bytes(MAX_EVIDENCE_BYTES + 1)


@pytest.mark.parametrize(
    ("upload", "words"),
    [
        (Upload("a.txt", MAX_EVIDENCE_BYTES + 1, gone), "larger than 20 MB"),
        (Upload("a.txt", 1, huge), "larger than 20 MB"),
        (Upload("a.txt", 1, gone), "could not be fetched. It was deleted."),
    ],
)
async def test_the_size_is_checked_before_and_after_the_download(upload, words):
    assert words in (await refused(SourceReader().read(upload))).message


async def test_a_long_name_is_shortened_and_keeps_its_format():
    document = await SourceReader().read(Upload.of("x\n" * 200 + ".csv", b"a;b"))
    assert (len(document.title), document.text) == (80, "| a | b |")


@pytest.mark.parametrize(
    "typed", ["It costs 4.", "~5% of jobs fail", "24/7", "See notes.md", "https://example.org says so"]
)
async def test_pasted_text_is_evidence_as_it_stands(typed):
    assert await SourceReader().read(typed) == Document(f"“{typed}”", "pasted text", typed)


@pytest.mark.parametrize("form", ["{}", '"{}"', "file://{}", "./notes.md", "notes.md", "C:\\My files\\a.txt"])
async def test_a_typed_path_is_never_read(form, tmp_path, monkeypatch):
    (tmp_path / "notes.md").write_text("Private.")
    monkeypatch.chdir(tmp_path)
    refusal = await refused(SourceReader().read(form.format(tmp_path / "notes.md")))
    assert refusal.code in ("local_path", "bad_link")
    assert "ttach the file" in refusal.message


async def test_pasted_text_has_limits_too():
    assert (await refused(SourceReader().read(" \x00\n"))).code == "empty"
    assert (await refused(SourceReader().read("a" * (MAX_DOCUMENT_CHARS + 1)))).code == "too_large"
