"""Exports and videos of a track, made in a temporary folder for the browser to fetch."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

from tapetum.errors import InputError
from tapetum.media import Source
from tapetum.pipeline import export_track, render
from tapetum.tracks import Track, write_track
from tapetum.tracks.exports import FORMATS
from tapetum.web.job import Job, Progress

KINDS = {
    "csv": ("Track", ".csv"),
    **{name: (format.title, format.suffix) for name, format in FORMATS.items()},
    "overlay": ("Video with the boxes", ".mp4"),
    "follow": ("Close-up of the target", ".mp4"),
}
"""Each one's title and suffix."""


class Downloads:
    """One at a time: the next takes the place of the last."""

    def __init__(self, source: Source) -> None:
        self._source, self._lock = source, RLock()
        self._folder: TemporaryDirectory[str] | None = None
        self._path = Path()
        self.job: Job | None = None

    def make(self, kind: str, track: Track, target: int) -> None:
        if kind not in KINDS:
            raise InputError(f"there is no export {kind!r}; choose from {', '.join(KINDS)}")
        with self._lock:
            self.close()
            self._folder = TemporaryDirectory(prefix="tapetum-", ignore_cleanup_errors=True)
            self._path = Path(self._folder.name, f"{kind}{KINDS[kind][1]}")
            self.job = Job(self._write(kind, track, target))

    def _write(self, kind: str, track: Track, target: int) -> Generator[Progress]:
        if kind == "csv":
            write_track(self._path, track)
        elif kind in FORMATS:
            export_track(self._source, track, self._path, kind)
        else:
            total, follow = len(track.frames), target if kind == "follow" else None
            with closing(render(self._source, track, self._path, follow=follow)) as frames:
                for done, _ in enumerate(frames, 1):
                    yield Progress(done, total)

    def result(self) -> Path:
        if not (self.job and self.job.completed):
            raise InputError("no export is ready")
        return self._path

    def close(self) -> None:
        with self._lock:
            if self.job:
                self.job.stop()
            if self._folder:
                self._folder.cleanup()
            self.job = self._folder = None
