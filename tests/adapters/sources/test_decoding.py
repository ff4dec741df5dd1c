import codecs
import unicodedata

import pytest

from adapters.sources import manifest
from adapters.sources.decoding import decode
from bot.rules.values import tidy
from tests.adapters.sources.reading import read, refusal

SAYING = "Zoë’s café took 1,500 orders — “déjà vu” at €4."
FILES = {
    "notes.txt": f"Notes\n\n{SAYING}\n",
    "notes.md": f"# Notes\n\nDate: 2024-03-01\n\n- {SAYING}\n",
    "notes.rst": f"Notes\n=====\n\n{SAYING}\n",
    "notes.csv": f'who,said\nAnn,"{SAYING}"\n',
    "notes.html": f"<html>\n<p>{SAYING}</p>\n</html>",
}
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_the_same_however_it_was_saved(name, way):
    document = read(name, SAVED[way](FILES[name]))
    assert SAYING in document.text
    assert document == read(name, FILES[name])


@pytest.mark.parametrize("way", SAVED)
def test_a_manifest_reads_the_same_however_it_was_saved(way):
    text = f'name,title\nzoë,"{SAYING}"\n'
    assert manifest.read("m.csv", SAVED[way](text)) == manifest.read("m.csv", text.encode())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Очередь обработала полторы тысячи задач за секунду, и ни одна из них не потерялась.", "cp1251"),
        ("キューは一秒間に千五百件のジョブを処理しました。失われたものはありません。", "shift_jis"),
        ("队列每秒处理了一千五百个任务，没有一个任务丢失。我们认为这个结果很好。", "gb18030"),
    ],
)
@pytest.mark.parametrize("lines", [3, 2_000])
def test_other_scripts_are_detected(text, encoding, lines):
    whole = "\n".join([text] * lines)
    assert decode("a.txt", whole.encode(encoding)) == whole


@pytest.mark.parametrize("text", ["Price: £40", "Il coûte cher", "It’s fine", "5°C ± 2 µs", "A café", "5°"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_few_accents_are_western(text, encoding):
    assert decode("a.txt", text.encode(encoding)) == text


@pytest.mark.parametrize("rows", [1, 300])
def test_japanese_cells_under_an_english_header_are_japanese(rows):
    text = "name,plan,price,note" + "\nAcme,Team,1200,週末の対応なし①" * rows
    assert decode("a.csv", text.encode("cp932")) == text


def test_a_declared_encoding_is_used_when_the_bytes_are_not_utf8():
    assert decode("page", "Wysłano dużo zadań".encode("iso-8859-2"), "ISO-8859-2") == "Wysłano dużo zadań"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_cut_inside_a_character_loses_only_that_one(encoding):
    assert decode("a.log", f"{SAYING} é".encode(encoding)[:-1]) == f"{SAYING} \ufffd"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_an_encoding_that_no_browser_reads_is_refused_with_the_way_out(encoding):
    assert "save it as UTF-8" in refusal("a.txt", SAYING.encode(encoding)).message


@pytest.mark.parametrize("declared", ["punycode", "unknown-8bit", "iso-8859-1"])
def test_a_declaration_counts_as_it_does_in_a_browser(declared):
    assert decode("page", SAYING.encode("cp1252"), declared) == SAYING


def test_a_page_that_declares_another_encoding_than_it_has_is_marked():
    document = read("a.html", '<meta charset="utf-8"><p>It moved by –3.'.encode("cp1252"))
    assert (document.title, document.text) == ("a.html (1 place not read)", "It moved by \ufffd3.")


def test_a_log_loses_its_colour_codes():
    assert decode("a.log", b"\x1b[1;32m1500\x1b[0m passed\n" * 2) == "1500 passed\n1500 passed"


def test_a_pile_of_accents_is_cut_short():
    assert len(tidy("x" + "\u0301\u0316" * 10_000)) == 31
