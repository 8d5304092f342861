"""Source to trackers to points, and saved points to videos and exports."""

from typing import TYPE_CHECKING

from tapetum.lazy import lazy_names
from tapetum.pipeline.stretches import Stretch, stretches

if TYPE_CHECKING:
    from tapetum.pipeline.calls import track, track_targets
    from tapetum.pipeline.exporting import export_track
    from tapetum.pipeline.live import LiveRun, LiveStep
    from tapetum.pipeline.rendering import render
    from tapetum.pipeline.run import Run, Update, in_order

__all__ = [
    "LiveRun",
    "LiveStep",
    "Run",
    "Stretch",
    "Update",
    "export_track",
    "in_order",
    "render",
    "stretches",
    "track",
    "track_targets",
]

# An export should not wait for the trackers, and with them Numba.
__getattr__ = lazy_names(
    __name__,
    {
        "calls": ["track", "track_targets"],
        "exporting": ["export_track"],
        "live": ["LiveRun", "LiveStep"],
        "rendering": ["render"],
        "run": ["Run", "Update", "in_order"],
    },
)
