"""Follow one object through dark, blurred or shaken drone video."""

from typing import TYPE_CHECKING

from tapetum.box import Box
from tapetum.errors import InputError, MediaError, MissingDependencyError, TapetumError
from tapetum.lazy import lazy_names
from tapetum.result import Result, TrackPoint

if TYPE_CHECKING:
    from tapetum.enhancers import Enhancer, create_enhancer
    from tapetum.enhancers.wrapper import EnhancedTracker
    from tapetum.pipeline import track, track_targets
    from tapetum.trackers import Tracker, create_tracker

__all__ = [
    "Box",
    "EnhancedTracker",
    "Enhancer",
    "InputError",
    "MediaError",
    "MissingDependencyError",
    "Result",
    "TapetumError",
    "TrackPoint",
    "Tracker",
    "create_enhancer",
    "create_tracker",
    "track",
    "track_targets",
]

# These load on first use: Numba, OpenCV and FFmpeg take half a second, which `tapetum --help` is spared.
__getattr__ = lazy_names(
    __name__,
    {
        "enhancers": ["Enhancer", "create_enhancer"],
        "enhancers.wrapper": ["EnhancedTracker"],
        "pipeline": ["track", "track_targets"],
        "trackers": ["Tracker", "create_tracker"],
    },
)


def __dir__() -> list[str]:
    return __all__
