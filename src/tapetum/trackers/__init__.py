"""The trackers, by name."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from tapetum.enhancers import Auto, Enhancer, EnhancerChoice, create_enhancer
from tapetum.errors import InputError, require_extra
from tapetum.trackers import opencv
from tapetum.trackers.base import Tracker
from tapetum.trackers.fast.matcher import SEARCH_FILE
from tapetum.trackers.fast.tracker import FastTracker
from tapetum.trackers.parameters import AccurateParameters, FastParameters, SdmParameters
from tapetum.trackers.scene import Scene
from tapetum.trackers.sdm import SdmTracker

__all__ = ["DEFAULT_TRACKER", "TRACKERS", "Scene", "Tracker", "create_tracker"]


@dataclass(frozen=True)
class _NoParameters:
    pass


@dataclass(frozen=True)
class _Kind:
    make: Callable[[Any, Enhancer, Path | None], Tracker]
    """From parameters, an enhancer and a folder of weights."""
    defaults: Any
    weights: str | None = None
    """The pattern of a file that marks a folder of its weights, if it reads any."""
    enhancer: str = "none"
    """The one that it gets unless another is chosen."""
    auto: str = "sct-lite"
    """What `auto` runs in the dark: whatever measured best in front of this tracker, for its time."""


def _accurate(parameters: AccurateParameters, enhancer: Enhancer, weights: Path | None) -> Tracker:
    require_extra("accurate", "torch", "transformers")
    from tapetum.trackers.accurate.tracker import AccurateTracker

    guide = FastTracker(FastParameters(), create_enhancer("none"), None)
    return AccurateTracker(parameters, enhancer, weights, guide)


def _sdm(parameters: SdmParameters, enhancer: Enhancer, _: Path | None) -> Tracker:
    return SdmTracker(parameters, enhancer)


def _opencv(kind: str, _: _NoParameters, enhancer: Enhancer, weights: Path | None) -> Tracker:
    return opencv.OpenCvTracker(kind, enhancer, weights)


_KINDS = {
    "fast": _Kind(FastTracker, FastParameters(), SEARCH_FILE, enhancer="auto", auto="none"),
    "accurate": _Kind(_accurate, AccurateParameters(), "model.safetensors", enhancer="auto", auto="sct"),
    "sdm": _Kind(_sdm, SdmParameters()),
    "staple": _Kind(_sdm, SdmParameters(flow_merge=0.0, flow_steering=False)),
    **{
        f"opencv:{name}": _Kind(partial(_opencv, name), _NoParameters(), weights=kind.weights_pattern)
        for name, kind in opencv.KINDS.items()
    },
}
DEFAULT_TRACKER = "fast"
TRACKERS = tuple(_KINDS)


def weights_pattern(name: str) -> str | None:
    """The files by which a folder of this tracker's weights is known, or None if it reads none."""
    kind = _KINDS.get(name.lower())
    return kind.weights if kind else None


def has_weights_in(folder: Path, name: str) -> bool:
    """One folder may hold the files of several trackers."""
    pattern = weights_pattern(name)
    return bool(pattern and any(folder.glob(pattern)))


def create_tracker(
    name: str = DEFAULT_TRACKER,
    *,
    enhancer: EnhancerChoice | None = None,
    weights: str | Path | None = None,
    **parameters: Any,
) -> Tracker:
    """A tracker by name. `weights` is a folder of model files; `parameters` override its settings."""
    known = name.lower()
    if known not in _KINDS:
        raise InputError(f"there is no tracker {name!r}; choose from {', '.join(TRACKERS)}")
    kind = _KINDS[known]
    choice = kind.enhancer if enhancer is None else enhancer
    chosen = create_enhancer(kind.auto if choice == "auto" else choice)
    if choice == "auto" and kind.auto != "none":
        chosen = Auto(chosen)
    allowed = [field.name for field in fields(kind.defaults)]
    if unknown := [key for key in parameters if key not in allowed]:
        raise InputError(f"{known} has no parameter {unknown[0]!r}; it has {', '.join(allowed) or 'none'}")
    return kind.make(replace(kind.defaults, **parameters), chosen, Path(weights) if weights else None)
