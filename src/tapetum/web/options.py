"""What `tapetum ui` was started with, and the commands that do the same without the page."""

import re
import shlex
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tapetum.pipeline.crew import TrackerFactory
from tapetum.trackers import TRACKERS, create_tracker, has_weights_in
from tapetum.web.plan import Settings

_AMBIGUOUS = re.compile(r"-|\w+:|\d+$")


@dataclass(frozen=True)
class Options:
    settings: Settings
    """For a video that has no work yet."""
    weights: Path | None = None
    fps: float | None = None
    """Of image sequences."""

    def factory(self, settings: Settings) -> TrackerFactory:
        weights = self._weights_for(settings.tracker)
        return partial(create_tracker, settings.tracker, enhancer=settings.enhancer, weights=weights)

    def _weights_for(self, tracker: str) -> Path | None:
        """They go to the trackers whose files they hold, or else to the first choice, which judges them."""
        if self.weights is None:
            return None
        owners = [name for name in TRACKERS if has_weights_in(self.weights, name)]
        return self.weights if tracker.lower() in (owners or [self.settings.tracker.lower()]) else None

    def command(self, source: str | Path, settings: Settings, *more: tuple[str, object]) -> str:
        """`tapetum track` for a POSIX shell. Options whose value is None are left out."""
        chosen = (
            ("--tracker", settings.tracker),
            ("--enhancer", settings.enhancer),
            ("--weights", self._weights_for(settings.tracker)),
        )
        words = ["tapetum", "track", _word(source)]
        for option, value in (*more, *chosen):
            words += [] if value is None else [option, _word(value)]
        return shlex.join(words + ["--backwards"] * settings.backwards)


def _word(value: object) -> str:
    # A file's name must not pass for an option, an address or a camera's number.
    is_ambiguous = isinstance(value, Path) and not value.anchor and _AMBIGUOUS.match(str(value))
    return f"./{value}" if is_ambiguous else str(value)
