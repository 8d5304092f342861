"""Tracking stretches of a video: one pass backwards if any needs it, then one forwards."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

from tapetum.box import Box, checked_box
from tapetum.errors import InputError, MediaError
from tapetum.media import Position, Source, VideoFrame
from tapetum.pipeline.crew import Crew, TrackerFactory
from tapetum.pipeline.fusion import fuse
from tapetum.pipeline.stretches import Stretch, stretches
from tapetum.result import TrackPoint
from tapetum.trackers import Tracker, create_tracker
from tapetum.tracks import Keyframe, Step, Track


@dataclass(frozen=True, slots=True)
class Update:
    """What the work on one frame brought."""

    picture: VideoFrame
    points: list[tuple[int, TrackPoint]]
    """With their targets' ids. They replace any earlier ones for the same target and frame."""
    finished: list[Stretch]
    """The stretches whose points are now final."""
    settled: int
    """No point will come or change before this frame."""


class _Leg(NamedTuple):
    """A stretch in one direction. `low` and `high` are both included."""

    stretch: Stretch
    low: int
    high: float
    box: Box | None


class Run:
    """Bad arguments raise an error when it is made, and `updates` does the work."""

    def __init__(
        self,
        source: Source,
        parts: Iterable[Stretch],
        make_tracker: TrackerFactory = create_tracker,
        end: Position | None = None,
        *,
        threaded: bool = True,
    ) -> None:
        self._source, self._make_tracker, self._end, self._threaded = source, make_tracker, end, threaded
        self._spare: list[Tracker] = [make_tracker()]
        self._lazy = self._spare[0].reads_patches
        parts = list(parts)
        for part in parts:
            _checked(part.first, part.id, part.start, source)
            _checked(part.last, part.id, part.stop, source)
        self._backward = [_Leg(part, part.start, part.stop or 0, part.last) for part in parts if part.last]
        self._forward = [
            _Leg(part, part.start, math.inf if part.stop is None else part.stop - 1, part.first)
            for part in parts
            if part.first or not part.last
        ]
        latest = max((leg.high if leg.high < math.inf else leg.low for leg in self._legs), default=0)
        if latest >= (source.frame_count or 1):
            source.frame_at(int(latest))  # which says where the video ends, if its own count is right

    @classmethod
    def from_keyframes(
        cls,
        source: Source,
        keyframes: Iterable[Keyframe],
        make_tracker: TrackerFactory = create_tracker,
        *,
        back_to: Position | None = None,
        end: Position | None = None,
        threaded: bool = True,
    ) -> "Run":
        """The whole track. Keyframes after `end` are left out."""
        keys = []
        for frame, target, box in keyframes:
            if not all(isinstance(value, Integral) and int(value) >= 0 for value in (frame, target)):
                raise InputError(
                    f"a keyframe's frame and id are whole numbers from 0, not {frame!r} and {target!r}"
                )
            keys.append(Keyframe(int(frame), int(target), _checked(box, target, frame, source)))
        keys.sort(key=lambda key: key.frame)
        if not keys:
            raise InputError("there are no keyframes, so there is nothing to track")
        if end is not None and keys[-1].frame and (last := source.last_index(end)) is not None:
            if keys[0].frame > last:
                raise InputError(f"there is no frame from the start ({keys[0].frame}) to the end ({last})")
            keys = [key for key in keys if key.frame <= last]
        earliest = None if back_to is None else source.index_of(back_to)
        return cls(source, stretches(keys, earliest), make_tracker, end, threaded=threaded)

    @property
    def _legs(self) -> list[_Leg]:
        return self._backward + self._forward

    @property
    def total(self) -> int | None:
        """About how many updates there will be, if the video's length is known."""
        counts = [
            self._source.estimate_count(low, self._end if high is None else high)
            for low, high in (*_spans(self._backward), *_spans(self._forward))
        ]
        return None if None in counts else sum(filter(None, counts))

    def updates(self) -> Generator[Update]:
        """One for each frame that is worked on. To stop, close it."""
        from_behind: dict[Stretch, list[TrackPoint]] = defaultdict(list)
        yield from self._backwards(from_behind)
        yield from self._forwards(from_behind)

    def _backwards(self, from_behind: dict[Stretch, list[TrackPoint]]) -> Iterator[Update]:
        # The forward pass has the keyframe that a two-sided stretch starts on.
        legs = [leg._replace(low=leg.low + bool(leg.stretch.first)) for leg in self._backward]
        for low, high in reversed(_spans(legs)):
            with closing(self._source.frames_backwards(low, high or 0, threaded=self._threaded)) as frames:
                for frame, points, ended in self._sweep(frames, legs, backwards=True):
                    points = {part: point for part, point in points.items() if frame.index != part.stop}
                    for part, point in points.items():
                        if part.first:
                            from_behind[part].append(point)
                    finished = [part for part in ended if not part.first]
                    yield Update(frame, [(part.id, point) for part, point in points.items()], finished, 0)

    def _forwards(self, from_behind: dict[Stretch, list[TrackPoint]]) -> Iterator[Update]:
        from_ahead: dict[Stretch, list[TrackPoint]] = defaultdict(list)
        for low, high in _spans(self._forward):
            last = self._end if high is None else high
            with closing(self._source.frames(low, last, threaded=self._threaded, lazy=self._lazy)) as frames:
                for frame, points, ended in self._sweep(frames, self._forward, backwards=False):
                    found = [(part.id, point) for part, point in points.items()]
                    for part, point in points.items():
                        if part.last:
                            from_ahead[part].append(point)
                    for part in ended:
                        if part.last:
                            fused = fuse(from_ahead.pop(part)[1:], from_behind.pop(part)[::-1])
                            found += ((part.id, point) for point in fused)
                    settled = min((part.start for part in from_ahead), default=frame.index + 1)
                    yield Update(frame, found, ended, settled)
            if high is None:
                if late := [leg.low for leg in self._forward if leg.low > frame.index]:
                    raise InputError(f"there is a keyframe at frame {late[0]}, but the last is {frame.index}")
                yield Update(frame, [], list(points.keys() - ended), frame.index + 1)

    def _sweep(
        self, frames: Iterable[VideoFrame], legs: list[_Leg], *, backwards: bool
    ) -> Iterator[tuple[VideoFrame, dict[Stretch, TrackPoint], list[Stretch]]]:
        """Each frame with the point of every leg that covers it, and the legs that end there."""
        starting: dict[float, list[_Leg]] = defaultdict(list)
        for leg in legs:
            starting[leg.high if backwards else leg.low].append(leg)
        crew = Crew(self._make_tracker, self._spare)
        active: dict[int, _Leg] = {}
        for frame in frames:
            new = {leg.stretch.id: leg for leg in starting.get(frame.index, ())}
            active |= new
            points = crew.step(frame, {target: leg.box for target, leg in new.items()})
            by_stretch = {active[target].stretch: point for target, point in points.items()}
            ended = [leg for leg in active.values() if frame.index == (leg.low if backwards else leg.high)]
            for leg in ended:
                crew.drop(active.pop(leg.stretch.id).stretch.id)
            yield frame, by_stretch, [leg.stretch for leg in ended]


def _checked(box: Iterable[float] | None, target: int, frame: int | None, source: Source) -> Box | None:
    try:
        return None if box is None else checked_box(box, *source.size)
    except InputError as error:
        raise InputError(f"target {target} at frame {frame}: {error}") from None


def _spans(legs: Iterable[_Leg]) -> list[tuple[int, int | None]]:
    """The first and last frame of each unbroken run of frames that the legs cover."""
    spans: list[tuple[int, float]] = []
    for leg in sorted(legs, key=lambda leg: leg.low):
        if spans and leg.low <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(spans[-1][1], leg.high)
        else:
            spans.append((leg.low, leg.high))
    return [(low, None if high == math.inf else int(high)) for low, high in spans]


def in_order(updates: Iterable[Update]) -> Generator[tuple[Step, VideoFrame | None]]:
    """Each frame's final points as soon as they are known, with its picture if that is still at hand.

    If the updates stop early, what has been found comes out as it stands.
    """
    held, holding = Track(), False
    try:
        for update in updates:
            picture = update.picture
            if holding or update.settled <= picture.index:
                held.add(update.points)
                for step in held.steps(stop=update.settled):
                    yield step, picture if step.frame == picture.index else None
                held.remove(stop=update.settled)
                holding = bool(held.frames)
            elif update.points:
                yield Step(picture.index, picture.time, dict(update.points)), picture
    except MediaError:
        yield from ((step, None) for step in held.steps())
        raise
    yield from ((step, None) for step in held.steps())
