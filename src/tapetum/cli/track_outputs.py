"""What `tapetum track` writes: rows, exports, the overlay and the debug video."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from tapetum.cli.row_output import row_output
from tapetum.errors import InputError
from tapetum.files import check_outputs, growing, replacing
from tapetum.frame import Bgr, Size, frame_size
from tapetum.media import Feed, Source, VideoFrame, VideoWriter
from tapetum.media.overlay import Overlay
from tapetum.media.panels import draw_panels
from tapetum.media.writer import check_video_name
from tapetum.pipeline.exporting import footage_of
from tapetum.trackers import Tracker
from tapetum.tracks import Labels, Step, Track
from tapetum.tracks.csv_file import CsvRows
from tapetum.tracks.exports import checked_format, export
from tapetum.tracks.exports.lines import JsonRows


@dataclass(frozen=True)
class Wanted:
    rows: Path | None = None
    as_json: bool = False
    video: Path | None = None
    debug_video: Path | None = None
    exports: tuple[tuple[str, Path], ...] = ()

    def check(self, inputs: Iterable[Path], targets: int, *, force: bool) -> None:
        videos = [path for path in (self.video, self.debug_video) if path]
        check_outputs([self.rows, *videos, *(path for _, path in self.exports)], inputs, force=force)
        for path in videos:
            check_video_name(path)
        for format, path in self.exports:
            checked_format(format, path, targets)


class TrackOutputs:
    """No file is touched before its `with` block, so a run that cannot start costs the user nothing."""

    def __init__(self, wanted: Wanted, source: Source | Feed, labels: Labels, shown: Tracker) -> None:
        """`shown` is the tracker whose maps go in the debug video."""
        self._wanted, self._source, self._shown = wanted, source, shown
        self._text = JsonRows(labels) if wanted.as_json else CsvRows(labels)
        self._kept = Track(labels=labels)
        self._painters: dict[Path, Callable[[Bgr, Step], Bgr]] = {}
        if wanted.video:
            overlay = Overlay(labels)
            self._painters[wanted.video] = lambda image, step: overlay.draw_all(image, step.points)
        if wanted.debug_video:
            self._painters[wanted.debug_video] = lambda _, step: draw_panels(
                shown.maps(), *step.points.values()
            )
        self._writers: dict[Path, VideoWriter] = {}
        self.count = self.last_frame = self._lost = 0
        self._seconds = math.inf

    def __enter__(self) -> None:
        if self._wanted.debug_video and not self._shown.maps():
            raise InputError("this tracker has no maps for --debug-video; tapetum's own have")
        with ExitStack() as opening:
            self._print = opening.enter_context(row_output(self._wanted.rows))
            self._print(self._text.header)
            self._closing = opening.pop_all()
        self._began = perf_counter()

    def __exit__(self, *_: object) -> None:
        """However the run ends, the exports hold what it found."""
        self._seconds = perf_counter() - self._began
        with self._closing:
            for format, path in self._wanted.exports if self._kept.frames else ():
                export(self._kept, path, format, footage_of(self._source))

    def write(self, step: Step, picture: VideoFrame | None, printed: Step | None = None) -> None:
        """`printed` goes in the rows, if their pixels are not those of `picture`."""
        self._print(self._text(printed or step))
        self.count += 1
        self.last_frame = step.frame
        self._lost += any(point.box is None for point in step.points.values())
        if self._wanted.exports:
            self._kept.add(step.points.items())
        if picture:
            for path, paint in self._painters.items():
                self._film(path, paint(picture.image, step), picture.time)

    @property
    def files(self) -> list[Path]:
        """Those that have been written."""
        exports = [path for _, path in self._wanted.exports if self._kept.frames]
        return [path for path in (self._wanted.rows, *self._writers, *exports) if path]

    def summary(self, *more: str) -> str:
        files = ", ".join(map(str, self.files))
        details = ", ".join(
            [f"{self._lost} lost", *more, f"{self.count / self._seconds:.0f} frames a second"]
        )
        return f"{self.count} frame{'s' * (self.count != 1)} ({details})" + (f" in {files}" if files else "")

    def _film(self, path: Path, image: Bgr, time: float) -> None:
        if path not in self._writers:
            self._writers[path] = self._open_video(path, frame_size(image))
        self._writers[path].write(image, time)

    def _open_video(self, path: Path, size: Size) -> VideoWriter:
        # A recording's video can be made again from the rows. A feed's cannot, so it must outlast a kill.
        source, live = self._source, isinstance(self._source, Feed)
        file = self._closing.enter_context(growing(path) if live else replacing(path))
        writer = VideoWriter(file, size, source.rate, time_base=source.time_base, durable=live)
        return self._closing.enter_context(writer)
