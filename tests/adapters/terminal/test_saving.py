from pathlib import Path

import pytest

from adapters.terminal.saving import save
from bot.cards.blocks import File
from bot.rules.refusal import Refusal


def test_a_name_that_is_taken_gets_a_number_and_the_same_content_is_not_saved_twice(tmp_path):
    Path("map.png").write_bytes(b"mine")
    Path("map-2.png").symlink_to("nowhere")
    assert save(File("map.png", b"ours", "")) == save(File("map.png", b"ours", "")) == tmp_path / "map-3.png"
    assert Path("map.png").read_bytes() == b"mine"
    assert not Path("nowhere").exists()


def test_a_folder_that_cannot_be_written_is_refused_with_the_way_out(tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    with pytest.raises(Refusal, match="another folder"):
        save(File("map.png", b"ours", ""))
