"""A tracker's time and memory on one thread, as a video goes round and round."""

import resource
import time

from benchmarks.speed.inputs import SMALL
from benchmarks.speed.layout import LOOP, box_of
from benchmarks.tables import print_result
from tapetum import Box, create_tracker
from tapetum.bench.contest import on_threads
from tapetum.media import open_source

REPORTS = 5


def overlaps(tracker, clip):
    """For each frame without end: the seconds that the update took, and its box's IoU with the true one."""
    source = open_source(clip.path)
    tracker.init(source.frame_at(0).image, clip.box)
    while True:
        for frame in source.frames(threaded=False):
            image, began = frame.image, time.process_time()
            found = tracker.update(image).box
            spent = time.process_time() - began
            yield spent, found.iou(Box(*box_of(0, frame.index, clip.size))) if found else 0


def rows(frames, seconds):
    done, _ = 1, next(frames)  # starting is not frame time
    for _ in range(REPORTS):
        deadline, seen, spent, overlap = time.monotonic() + seconds / REPORTS, 0, 0, 0
        while time.monotonic() < deadline:
            taken, iou = next(frames)
            seen, spent, overlap = seen + 1, spent + taken, overlap + iou
        done += seen
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        yield [f"{done:,}", f"{1000 * spent / seen:.2f}", f"{peak:.0f} MB", f"{overlap / seen:.2f}"]


def main(suite):
    clip = suite.inputs.video(SMALL, 2 * LOOP)
    with on_threads(1):
        print_result(
            f"`{suite.tracker}` on {clip.label}, on one thread. Each row covers the frames since the last.",
            ["up to frame", "ms for an update", "peak memory", "mean IoU"],
            rows(overlaps(create_tracker(suite.tracker), clip), suite.seconds),
        )
