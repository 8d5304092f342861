import os

import pytest

from tapetum import InputError
from tapetum.files import check_outputs, replacing, write_text


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_the_input_is_protected_under_any_name(tmp_path, link):
    (tmp_path / "in.mp4").write_text("footage")
    getattr(tmp_path / "alias.mp4", link)(tmp_path / "in.mp4")
    with pytest.raises(InputError, match="is the input"):
        check_outputs([tmp_path / "alias.mp4"], [tmp_path / "in.mp4"], force=True)


def test_two_outputs_cannot_share_a_file(tmp_path):
    (tmp_path / "sub").mkdir()
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "a.mp4", tmp_path / "sub/../a.mp4"], force=True)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError, match="disk full"), replacing(tmp_path / "a.txt") as draft:
        draft.write_text("half")
        raise OSError("disk full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "old")]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.txt").symlink_to(tmp_path / "real.txt")
    write_text(tmp_path / "link.txt", ["new"])
    assert (tmp_path / "link.txt").is_symlink()
    assert (tmp_path / "real.txt").read_text() == "new"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_text(tmp_path / "pipe", ["rows"])
    assert os.read(reader, 9) == b"rows"
    os.close(reader)
