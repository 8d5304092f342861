"""One tracker or enhancer against the clock."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from statistics import fmean
from time import perf_counter

import cv2
import numpy as np

from tapetum.bench.footage import Footage, Shot
from tapetum.bench.stages import ENHANCER_STAGES, Stages, Stopwatch
from tapetum.enhancers import Enhancer
from tapetum.frame import Bgr
from tapetum.trackers import Tracker

PATCH = (256, 256)
"""About the size of what a tracker has enhanced."""


class Timing(ABC):
    def __init__(self, name: str, stages: Stages) -> None:
        self.name, self._stopwatch = name, Stopwatch(stages)
        self.laps: list[float] = []
        """Seconds for each frame."""

    def take_turn(self, shots: Iterable[Shot], allowed: float) -> bool:
        """Time these frames, until `allowed` seconds have gone in all turns. False once they have."""
        left = allowed - sum(self.laps)
        with self._stopwatch.watching():
            for image, time in shots:
                image = self._prepared(image)
                began = perf_counter()
                self._step(image, time)
                self.laps.append(perf_counter() - began)
                if (left := left - self.laps[-1]) <= 0:
                    return False
        return True

    @property
    def ms(self) -> float:
        """The mean, since a tracker's frames are by design unequal."""
        return 1000 * fmean(self.laps)

    @property
    def stages(self) -> dict[str, float]:
        """Milliseconds a frame, from the longest stage down. They add up to `ms`, unless there are none."""
        longest = sorted(self._stopwatch.seconds.items(), key=lambda stage: -stage[1])
        known = {stage: 1000 * seconds / len(self.laps) for stage, seconds in longest}
        return known and known | {"other": self.ms - sum(known.values())}

    def speed_against(self, other: "Timing") -> float:
        """How many times as fast this is, on the frames that both reached."""
        return sum(other.laps[: len(self.laps)]) / sum(self.laps[: len(other.laps)])

    def _prepared(self, image: Bgr) -> Bgr:
        return image

    @abstractmethod
    def _step(self, image: Bgr, time: float) -> None: ...


class TrackerTiming(Timing):
    def __init__(self, name: str, tracker: Tracker, stages: Stages, footage: Footage) -> None:
        super().__init__(name, stages)
        self._tracker, self._found = tracker, 0
        # Untimed, so that compiling stays out. Blank frames lose the target, which runs the search too.
        tracker.init(footage.first, footage.box)
        for image in (footage.first, footage.first, np.zeros_like(footage.first), footage.first[::-1].copy()):
            tracker.update(image)
        tracker.init(footage.first, footage.box)

    @property
    def tracking(self) -> float:
        """The share of the frames in which it gave a box. A lost tracker does other work."""
        return self._found / len(self.laps)

    def _step(self, image: Bgr, time: float) -> None:
        self._found += self._tracker.update(image, time).box is not None


class EnhancerTiming(Timing):
    def __init__(self, name: str, enhancer: Enhancer, first: Bgr, size: tuple[int, int]) -> None:
        super().__init__(name, ENHANCER_STAGES)
        self._enhancer, self._size = enhancer, size
        enhancer(self._prepared(first))  # untimed, so that compiling stays out

    def _prepared(self, image: Bgr) -> Bgr:
        return cv2.resize(image, self._size)

    def _step(self, image: Bgr, time: float) -> None:
        self._enhancer(image)
