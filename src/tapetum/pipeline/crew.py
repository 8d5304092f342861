"""A tracker for each target, all fed from the same frames."""

from collections.abc import Callable, Mapping
from typing import cast

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.frame import Frame
from tapetum.media import VideoFrame
from tapetum.result import Result, TrackPoint
from tapetum.trackers import Scene, Tracker

TrackerFactory = Callable[[], Tracker]
OnRefusal = Callable[[str], object] | None

ABSENT = Result(None, 0.0)


def placed(result: Result, frame: int, time: float) -> TrackPoint:
    return TrackPoint(result.box, result.confidence, frame, time, mask=result.mask)


def _pixels(frame: VideoFrame, tracker: Tracker) -> Frame:
    return cast(Frame, frame.pixels) if tracker.reads_patches else frame.image


class Crew:
    """The trackers of one pass over a video, which share the work on the camera's motion."""

    def __init__(
        self, make_tracker: TrackerFactory, spare: list[Tracker], on_refusal: OnRefusal = None
    ) -> None:
        """A tracker comes from `spare` if it can, and goes back there when its target is dropped.

        With `on_refusal`, a box that its tracker cannot start on leaves the target absent, and is no error.
        """
        self._on_refusal = on_refusal
        self._make_tracker, self._spare = make_tracker, spare
        self._scene = Scene()
        self._trackers: dict[int, Tracker | None] = {}

    @property
    def targets(self) -> list[int]:
        return sorted(self._trackers)

    def step(self, frame: VideoFrame, given: Mapping[int, Box | None]) -> dict[int, TrackPoint]:
        """Every target's point. Those in `given` start afresh at that box, or are absent from now on."""
        self._scene.next_frame()
        results = {target: self._start(target, frame, box) for target, box in given.items()}
        for target, tracker in self._trackers.items():
            if target not in given:
                results[target] = tracker.update(_pixels(frame, tracker), frame.time) if tracker else ABSENT
        return {target: placed(results[target], frame.index, frame.time) for target in self.targets}

    def drop(self, target: int) -> None:
        if tracker := self._trackers.pop(target, None):
            self._spare.append(tracker)

    def _start(self, target: int, frame: VideoFrame, box: Box | None) -> Result:
        self.drop(target)
        self._trackers[target] = None
        if box is None:
            return ABSENT
        tracker = self._trackers[target] = self._spare.pop() if self._spare else self._make_tracker()
        tracker.join(self._scene)
        try:
            tracker.init(_pixels(frame, tracker), box)
        except InputError as error:
            if self._on_refusal is None:
                raise
            self._on_refusal(f"target {target}: {error}")
            return self._start(target, frame, None)
        return Result(box, 1.0)
