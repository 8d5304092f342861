"""A limit on the size of files stands in for a full disk."""

from contextlib import contextmanager

import pytest

from tapetum import TapetumError
from tapetum.tracks import Track
from tapetum.tracks.exports import FORMATS, Footage, export

resource = pytest.importorskip("resource", reason="needs POSIX limits")


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def rows(frames):
    return ((frame, 1, frame / 30, 0.5, 1.5, 2.5, 3.5, 4.5) for frame in frames)


@pytest.mark.parametrize(
    ("format", "suffix"), [*((name, format.suffix) for name, format in FORMATS.items()), ("otb", "")]
)
def test_an_export_names_its_file_and_leaves_nothing(tmp_path, format, suffix):
    track, path = Track(), tmp_path / f"out{suffix}"
    track.add_rows(rows(range(50)))
    with pytest.raises(OSError) as raised, room_for(100):
        export(track, path, format, Footage("a", (9, 9)))
    assert (raised.value.filename, [*tmp_path.iterdir()]) == (str(path), [])


def test_a_long_track_names_the_temporary_folder_and_keeps_its_earlier_rows():
    track = Track()
    track.add_rows(rows(range(10)))
    with pytest.raises(TapetumError, match="TMPDIR"), room_for(100_000):
        track.add_rows(rows(range(10, 100_000)))
    assert [*track.rows(stop=10)] == [*rows(range(10))]
