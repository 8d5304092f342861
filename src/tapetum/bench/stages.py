"""Which functions make up each stage, and a stopwatch that is wrapped around them only while it is needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from time import perf_counter
from typing import Any
from unittest.mock import patch

Stages = Mapping[str, Sequence[str]]
"""The functions of each stage, by the dotted name under which their callers find them."""

TRACKER_STAGES: Stages = {
    "camera motion": ["tapetum.features.camera.CameraMotion.shift"],
    "patches": ["tapetum.features.patch.View.sample"],
    "network": [
        "tapetum.trackers.fast.matcher.Memory.search",
        "tapetum.trackers.fast.matcher.Matcher.remember",
    ],
    **{
        f"{cue.lower()} cue": [
            f"tapetum.trackers.cues.{cue}Cue.{step}" for step in ("describe", "score", "learn")
        ]
        for cue in ("Gradient", "Colour", "Flow")
    },
    "scale": ["tapetum.trackers.scale.ScaleFilter.follow"],
}
# Apart, since naming these imports PyTorch.
ACCURATE_STAGES: Stages = {
    **TRACKER_STAGES,
    "enhancer": ["tapetum.enhancers.auto.Auto.enhance"],
    "SAM's encoder": ["tapetum.trackers.accurate.segmenter.Segmenter.describe"],
    "SAM's masks": ["tapetum.trackers.accurate.segmenter.Segmenter.recalled"],
    "SAM's memory": ["tapetum.trackers.accurate.segmenter.Segmenter.memorise"],
}
ENHANCER_STAGES: Stages = {
    "thumbnail": ["tapetum.enhancers.networks.thumbnail"],
    "network": ["onnxruntime.InferenceSession.run"],
    "curve": ["tapetum.enhancers.networks.project"],
    "smoothing": ["tapetum.enhancers.lime._stiffness", "tapetum.enhancers.lime._smooth_columns"],
}


class Stopwatch:
    """Adds up the seconds in each stage. A stage that another calls counts as part of its caller."""

    def __init__(self, stages: Stages) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._stages, self._inside = stages, False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """For one thread: within the block, every call in the process counts."""
        with ExitStack() as wrapped:
            for stage, names in self._stages.items():
                for name in names:
                    wrapped.enter_context(patch(name, self._timed(stage, resolve_name(name))))
            yield

    def _timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any, **options: Any) -> Any:
            if self._inside:
                return function(*arguments, **options)
            self._inside, began = True, perf_counter()
            try:
                return function(*arguments, **options)
            finally:
                self.seconds[stage] += perf_counter() - began
                self._inside = False

        return timed
