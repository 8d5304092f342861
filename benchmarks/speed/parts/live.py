"""Live tracking of a 1080p stream, from an RTSP server on loopback. It needs mediamtx on the path."""

import shutil
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial

import cv2
import numpy as np

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.layout import LOOP, box_of
from benchmarks.tables import print_result
from tapetum import Box, create_tracker
from tapetum.media import LiveSource, open_source
from tapetum.pipeline import LiveRun
from tests.streaming import free_port, rtsp_address, rtsp_server

_OVER_TCP = ["-rtsp_transport", "tcp"]
_PATIENCE = 20  # seconds


@contextmanager
def streaming(folder, clip, port):
    """The block begins once the first frame has been sent."""
    output = ["-c", "copy", "-progress", "pipe:1", "-stats_period", "86400", "-f", "rtsp", *_OVER_TCP]
    camera = programs.ffmpeg(clip, *output, rtsp_address(port), reading=["-re", "-stream_loop", "-1"])
    with rtsp_server(folder, port), subprocess.Popen(camera, stdout=subprocess.PIPE) as sender:
        try:
            sender.stdout.readline()
            yield
        finally:
            sender.kill()


def finder(clip):
    """A function that finds the true box in any frame, since a reader joins the stream where it can."""
    x, y, w, h = clip.box
    target = open_source(clip.path).frame_at(0).image[y : y + h, x : x + w]
    corners = np.array([box_of(0, index, clip.size)[:2] for index in range(LOOP)])
    (left, top), (right, bottom) = corners.min(0).tolist(), (corners.max(0) + np.array([w, h])).tolist()

    def find(image):
        errors = cv2.matchTemplate(image[top:bottom, left:right], target, cv2.TM_SQDIFF)
        across, down = cv2.minMaxLoc(errors)[2]
        return Box(left + across, top + down, w, h)

    return find


def time_programs(suite, clip, address):
    seconds = min(suite.seconds / 2, 60)
    reading = [*programs.FFMPEG, *_OVER_TCP, "-i", address, "-t", seconds, "-f", "null", "-"]
    commands = {
        "ffmpeg decoding": reading,
        "`tapetum track`": programs.track(clip._replace(path=address), suite.tracker, "--duration", seconds),
    }
    costs = suite.race(commands, rounds=1)
    print_result(
        f"Processor time for {seconds:g} s of a stream of {clip.label}, with start-up.",
        ["", "share of one core", "peak memory"],
        (
            [name, f"{cost.processor / seconds:.0%}", f"{cost.megabytes:.0f} MB"]
            for name, cost in costs.items()
        ),
    )


def time_delays(run, source, seconds):
    steps = run.steps(seconds)
    rows = [(time.perf_counter() - live.frame.decoded, live.step.points[1].box is None) for live in steps]
    delays, lost = np.array(rows[1:]).T * [[1000], [1]]
    fifths = np.array_split(delays, 5)
    parts = {"the whole run": delays, "its first fifth": fifths[0], "its last fifth": fifths[-1]}
    print_result(
        f"`LiveRun`, from a decoded frame to its box, over {seconds:g} s: {len(rows)} frames, "
        f"{source.dropped} dropped, {lost.sum():.0f} lost.",
        ["delay", "median", "99th percentile"],
        ([name, *(f"{ms:.1f} ms" for ms in np.percentile(part, [50, 99]))] for name, part in parts.items()),
    )


def time_returns(run, source, find, serving, count):
    seconds, found = [], threading.Event()

    def watch():
        for live in run.steps():
            if not (box := live.step.points[1].box):
                found.clear()
            elif not found.is_set() and box.iou(find(live.frame.picture.image)) > 0.5:
                found.set()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for turn in range(count):
            time.sleep(2 + turn / count / 2)  # to meet the attempts to reconnect at different moments
            with serving():
                began = time.perf_counter()
                seconds.append(f"{time.perf_counter() - began:.2f}" if found.wait(_PATIENCE) else "never")
                time.sleep(1)
    finally:
        source.close()
        watcher.join()
    print(f"Seconds from the stream's return to a box on the target: {', '.join(seconds)}.\n")


def main(suite):
    if not shutil.which("mediamtx"):
        print("Skipped: mediamtx is not on the path.\n")
        return
    clip, port = suite.video(DOWNLINK, 10 * LOOP), free_port()
    serving, find = partial(streaming, suite.scratch, clip, port), finder(clip)
    with serving():
        time_programs(suite, clip, rtsp_address(port))
    source = LiveSource(rtsp_address(port), wait=60)
    run = LiveRun(source, partial(create_tracker, suite.tracker))
    run.warm_up()
    with ExitStack() as stack:
        with serving():
            stack.enter_context(source)
            run.select(1, find(next(source.frames()).picture.image))
            time_delays(run, source, suite.seconds)
        time_returns(run, source, find, serving, suite.rounds(3))
