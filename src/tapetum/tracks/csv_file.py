"""The track file: a CSV with one row for each frame and target."""

from tapetum.result import TrackPoint

HEADER = "frame,time,id,x,y,w,h,confidence,state"


def row(point: TrackPoint) -> str:
    """The only target has id 1. A lost row has an empty box."""
    box = ",".join(f"{value:.2f}" for value in point.box) if point.box else ",,,"
    return f"{point.frame},{point.time:.6f},1,{box},{point.confidence:.3f},{point.state}"
