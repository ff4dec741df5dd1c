import re
import shutil

import pytest

from adapters import settings
from bot.rules.topic.policy import Policy
from scripts.write_reference import ROOT, pages


def test_the_reference_pages_match_the_declarations():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run scripts/python scripts/write_reference.py"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_the_example_env_file_changes_no_default(tmp_path):
    untouched = settings.load()
    shutil.copy(ROOT / ".env.example", tmp_path / ".env")
    assert settings.load() == untouched
    assert untouched[1] == Policy()


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_every_source_path_in_the_manual_exists(page):
    paths = re.findall(r"`((?:adapters|bot|storage|tests)/[\w/.-]*)`", page.read_text(encoding="utf-8"))
    assert not [path for path in paths if not (ROOT / path).exists()]
