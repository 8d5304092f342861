"""Who is timed, and the turns that they take."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from tapetum.bench.footage import Footage
from tapetum.bench.stages import ACCURATE_STAGES, TRACKER_STAGES
from tapetum.bench.timing import PATCH, EnhancerTiming, Timing, TrackerTiming
from tapetum.enhancers import ENHANCERS, create_enhancer
from tapetum.errors import InputError, MissingDependencyError
from tapetum.trackers import TRACKERS, create_tracker, has_weights_in, weights_pattern

REFERENCE = "opencv:csrt"
_SWITCHES = ("auto", "none")  # they only choose whether another enhancer runs
# Short turns spread a busy spell over everyone, and hold few frames. Long ones keep the caches warm.
_TURN_FRAMES, _TURN_BYTES = 30, 128 << 20


@contextmanager
def on_threads(count: int) -> Iterator[None]:
    """ONNX Runtime follows OpenCV's setting, and PyTorch reads its own when it is first imported."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(count)
    try:
        with patch.dict(os.environ, OMP_NUM_THREADS=str(count)):
            yield
    finally:
        cv2.setNumThreads(before)


class Contest:
    """With no names, everything that can run without a download. One that is named has to run."""

    def __init__(
        self, footage: Footage, trackers: Sequence[str], enhancers: Sequence[str], weights: Path | None
    ) -> None:
        self.footage, self._weights = footage, weights
        self.trackers: list[TrackerTiming] = []
        self.skipped: dict[str, str] = {}
        """The reason, by tracker."""
        named = [name.lower() for name in trackers]
        if not (trackers or enhancers):
            others = [name for name in TRACKERS if name != "accurate"]
            enhancers = [name for name in ENHANCERS if name not in _SWITCHES]
            self.skipped["accurate"] = "may download a model; ask for it with --tracker accurate"
        else:
            others = [REFERENCE] if named else []
        if weights and not any(map(self._weights_for, TRACKERS)):
            raise InputError(f"{weights} is not a folder with the model files of a tracker")
        for name in dict.fromkeys([*named, *others]):
            if name in named:
                self._enter(name)
            else:
                self._try_to_enter(name)
        self.enhancers: list[tuple[EnhancerTiming, ...]] = [
            tuple(
                EnhancerTiming(name, create_enhancer(name), footage.first, s) for s in (footage.size, PATCH)
            )
            for name in dict.fromkeys(enhancers)
        ]
        """Each on whole frames, and on a patch."""

    def run(self, seconds: float) -> Iterator[None]:
        """Time each until the frames or its `seconds` run out, pausing for each frame that is read."""
        running: list[Timing] = [*self.trackers, *(timing for pair in self.enhancers for timing in pair)]
        turn = min(max(_TURN_BYTES // self.footage.first.nbytes, 1), _TURN_FRAMES)
        while running and (shots := list(islice(self.footage.later, turn))):
            running = [timing for timing in running if timing.take_turn(shots, seconds)]
            yield from [None] * len(shots)

    def summary(self) -> dict[str, Any]:
        reference = next((timing for timing in self.trackers if timing.name == REFERENCE), None)

        def figures(timing: Timing) -> dict[str, Any]:
            return {"name": timing.name, "frames": len(timing.laps), "ms": timing.ms, "stages": timing.stages}

        width, height = self.footage.size
        return {
            "footage": {"name": self.footage.name, "width": width, "height": height},
            "trackers": [
                figures(timing)
                | {"tracking": timing.tracking, "times_csrt": reference and timing.speed_against(reference)}
                for timing in self.trackers
            ],
            "enhancers": [figures(whole) | {"patch_ms": small.ms} for whole, small in self.enhancers],
            "skipped": self.skipped,
        }

    def _enter(self, name: str) -> None:
        tracker = create_tracker(name, weights=self._weights_for(name))
        stages = ACCURATE_STAGES if name == "accurate" else TRACKER_STAGES
        self.trackers.append(TrackerTiming(name, tracker, stages, self.footage))

    def _try_to_enter(self, name: str) -> None:
        try:
            self._enter(name)
        except MissingDependencyError as error:
            self.skipped[name] = str(error).removeprefix(f"{name} is ")  # so that one line serves them all
        except InputError as error:
            lacks_models = (
                name.startswith("opencv:") and weights_pattern(name) and not self._weights_for(name)
            )
            self.skipped[name] = "needs its ONNX files; give --weights DIR" if lacks_models else str(error)

    def _weights_for(self, name: str) -> Path | None:
        return self._weights if self._weights and has_weights_in(self._weights, name) else None
