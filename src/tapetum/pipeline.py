"""Source to tracker to points."""

from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path

from tapetum.box import checked_box
from tapetum.enhancers import EnhancerChoice
from tapetum.errors import InputError
from tapetum.frame import frame_size
from tapetum.media import Position, VideoFrame, open_source
from tapetum.result import TrackPoint
from tapetum.trackers import DEFAULT_TRACKER, Tracker, create_tracker


def track(
    source: str | Path,
    box: Iterable[float],
    *,
    tracker: str | Tracker = DEFAULT_TRACKER,
    enhancer: EnhancerChoice | None = None,
    weights: str | Path | None = None,
    start: Position | None = None,
    end: Position | None = None,
    fps: float | None = None,
) -> Generator[TrackPoint]:
    """Follow the target at `box` through a video or a folder of images, lazily and in constant memory.

    `box` is `x, y, w, h` in the frame at `start`. `start` and `end` are frame numbers, or times such as
    "4.5s", and both are included. `fps` is the frame rate of a folder. Bad arguments raise an error at once;
    a damaged video raises `MediaError` after its last good point.
    """
    if isinstance(tracker, str):
        tracker = create_tracker(tracker, enhancer=enhancer, weights=weights)
    elif enhancer is not None or weights is not None:
        raise InputError("give `enhancer` and `weights` to create_tracker when you pass a tracker object")
    video = open_source(source, fps)
    target = checked_box(box, *video.size)
    return _points(video.frames(start, end), tracker, target)


def _points(frames: Generator[VideoFrame], tracker: Tracker, box: Iterable[float]) -> Generator[TrackPoint]:
    with closing(frames):
        for _, point in follow(frames, tracker, box):
            yield point


def follow(
    frames: Iterable[VideoFrame], tracker: Tracker, box: Iterable[float]
) -> Generator[tuple[VideoFrame, TrackPoint]]:
    """Each frame with its point. The first point is `box` itself."""
    for count, frame in enumerate(frames):
        if count:
            result = tracker.update(frame.image, frame.time)
            yield frame, TrackPoint(result.box, result.confidence, frame.index, frame.time)
        else:
            target = checked_box(box, *frame_size(frame.image))
            tracker.init(frame.image, target)
            yield frame, TrackPoint(target, 1.0, frame.index, frame.time)
