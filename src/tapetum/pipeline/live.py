"""Tracking on a live source, with targets that may be chosen while it runs."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from tapetum.box import Box, checked_box
from tapetum.media import Feed, LiveFrame, VideoFrame
from tapetum.pipeline.crew import ABSENT, Crew, OnRefusal, TrackerFactory, placed
from tapetum.trackers import create_tracker
from tapetum.tracks import Step
from tapetum.tracks.targets import check_target_count


class LiveStep(NamedTuple):
    step: Step
    """Its boxes are in the pixels of `frame.picture`, which has the stream's first size."""
    frame: LiveFrame

    @property
    def in_stream_pixels(self) -> Step:
        """The step for the frame as it was sent, which differs once the stream has changed its size."""
        if self.frame.zoom == (1, 1):
            return self.step
        across, down = self.frame.zoom
        points = {
            target: replace(point, box=Box(box.x * across, box.y * down, box.w * across, box.h * down))
            if (box := point.box)
            else point
            for target, point in self.step.points.items()
        }
        return self.step._replace(points=points)


class LiveRun:
    """Any thread may call `select` and `drop`, which take effect at the next frame."""

    def __init__(
        self, source: Feed, make_tracker: TrackerFactory = create_tracker, on_refusal: OnRefusal = None
    ) -> None:
        self._source = source
        self._changes: SimpleQueue[tuple[int, Box | None]] = SimpleQueue()
        self._chosen: set[int] = set()
        self._crew = Crew(make_tracker, [make_tracker()], on_refusal)

    def warm_up(self) -> None:
        """Compile and load on made-up frames, so that a target does not move away while that happens."""
        noise = np.random.default_rng(0).integers(256, size=(240, 320, 3), dtype=np.uint8)
        self._crew.step(VideoFrame(0, 0.0, noise), {0: Box(140, 100, 40, 40)})
        # Blank frames lose the target, which runs the search for it too.
        for index, image in enumerate([noise, *[noise // 255] * 3, noise], 1):
            self._crew.step(VideoFrame(index, index / 30, image), {})
        self._crew.drop(0)

    def select(self, target: int, box: Iterable[float | str]) -> None:
        """Start a target, or correct it. `box` is in the pixels of the stream's first size."""
        checked = checked_box(box, *self._source.size)
        check_target_count(len(self._chosen | {target}))
        self._chosen.add(target)
        self._changes.put((target, checked))

    def drop(self, target: int) -> None:
        self._chosen.discard(target)
        self._changes.put((target, None))

    def steps(self, duration: float | None = None) -> Generator[LiveStep]:
        """One for each frame of `Feed.frames`. While the stream is down, every target is lost."""
        given: dict[int, Box] = {}
        with closing(self._source.frames(duration)) as frames:
            for frame in frames:
                while not self._changes.empty():
                    target, box = self._changes.get()
                    self._crew.drop(target)
                    given.pop(target, None)
                    if box:
                        given[target] = box
                if frame.picture:
                    points, given = self._crew.step(frame.picture, given), {}
                else:
                    lost = placed(ABSENT, frame.index, frame.time)
                    points = dict.fromkeys(sorted({*self._crew.targets, *given}), lost)
                yield LiveStep(Step(frame.index, frame.time, points), frame)
