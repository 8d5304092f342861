"""The trackers that a user enters in a benchmark: how they are named, and how they are built."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.evaluation.fingerprints import digest_files, files_under, own_code
from tapetum.evaluation.user_trackers import create_users, is_users, users_code

_LIBRARIES = ("av", "numba", "numpy", "onnxruntime")

Step = Callable[[Any, float], Box | None]
"""From a frame and its time to the target's box, or None while it is lost."""


@dataclass(frozen=True)
class Entrant:
    tracker: str
    """One of tapetum's, or a user's `module:factory` or `file.py:factory`."""
    enhancer: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    weights: Path | None = None

    @classmethod
    def parse(cls, text: str, weights: Path | None = None) -> Entrant:
        """From `tracker[+enhancer][,name=value...]`."""
        head, *settings = re.split(r"\s*,\s*(\w+)\s*=", text.strip())
        tracker, plus, enhancer = (part.strip() for part in head.partition("+"))
        if not tracker or "," in tracker or (plus and not enhancer):
            raise InputError(
                f"{text!r} is not tracker[+enhancer][,name=value]; repeat --tracker to run several"
            )
        parameters = {
            name: parse_value(value) for name, value in zip(settings[::2], settings[1::2], strict=True)
        }
        return cls(tracker, enhancer or None, parameters, weights)

    @classmethod
    def parse_all(cls, texts: Iterable[str], weights: Path | None) -> list[Entrant]:
        """If `weights` holds the files of some of these trackers, the others do without it."""
        entrants = [cls.parse(text, weights) for text in texts]
        if not weights:
            return entrants
        from tapetum.trackers import has_weights_in

        served = [has_weights_in(weights, entrant.tracker) for entrant in entrants]
        return [
            entrant if has_files or not any(served) else replace(entrant, weights=None)
            for entrant, has_files in zip(entrants, served, strict=True)
        ]

    @property
    def name(self) -> str:
        settings = "".join(f",{name}={show_value(value)}" for name, value in sorted(self.parameters.items()))
        return self.tracker + (f"+{self.enhancer}" if self.enhancer else "") + settings

    def start(self, frame: Any, box: Box) -> Step:
        """A new tracker, started on `box`."""
        from tapetum.enhancers.wrapper import box_in
        from tapetum.trackers import Tracker

        tracker = self._create()
        tracker.init(frame, box)
        if isinstance(tracker, Tracker):
            return lambda frame, time: tracker.update(frame, time).box
        return lambda frame, _: box_in(tracker.update(frame))

    def describe(self) -> dict[str, Any]:
        """Everything besides the footage that decides this tracker's boxes."""
        from importlib.metadata import version

        import cv2

        from tapetum.trackers import weights_pattern

        tracker, is_own = self._create(), not is_users(self.tracker)
        stated = getattr(tracker.tracker if self.enhancer and not is_own else tracker, "parameters", None)
        parameters = self.parameters | (stated if isinstance(stated, dict) else {})
        named = [self.enhancer, *parameters.values()]
        models = [Path(name) for name in named if isinstance(name, str | Path) and _is_file(name)]
        if self.weights and weights_pattern(self.tracker):
            models += files_under(self.weights)
        return {
            "tracker": self.tracker,
            "enhancer": self.enhancer,
            "parameters": json.loads(json.dumps(parameters, default=str)),
            "models": digest_files(models),
            "code": digest_files(own_code() + ([] if is_own else users_code(self.tracker))),
            "libraries": {"opencv": cv2.__version__} | {name: version(name) for name in _LIBRARIES},
        }

    def _create(self) -> Any:
        from tapetum.enhancers.wrapper import EnhancedTracker
        from tapetum.trackers import create_tracker

        if is_users(self.tracker):
            tracker = create_users(self.tracker, self.parameters)
            return EnhancedTracker(tracker, self.enhancer) if self.enhancer else tracker
        return create_tracker(self.tracker, enhancer=self.enhancer, weights=self.weights, **self.parameters)


def _is_file(name: str | Path) -> bool:
    return bool(Path(name).suffix) and len(str(name)) < 255 and Path(name).is_file()


def parse_value(text: str) -> Any:
    """A number or a truth value where the text reads as one, or else the text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def show_value(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
