"""Each simulated effect, and the rendering of the demo, on one thread."""

import time
from itertools import islice

import cv2
import numpy as np

from benchmarks.tables import print_result
from tapetum.simulate import degrade, to_night
from tapetum.simulate.scene import night_flight

SIZES = {"256x256": (256, 256), "720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}


def mean_ms(items):
    items = iter(items)
    next(items)  # compiling is not frame time
    began = time.process_time()
    count = sum(1 for _ in items)
    return 1000 * (time.process_time() - began) / count


def column(still, size, frames):
    image, rng = cv2.resize(still.image, size), np.random.default_rng(0)
    clip = [still._replace(image=image, time=index / 30) for index in range(frames)]
    times = {effect: mean_ms(degrade(clip, [effect])) for effect in ("night", "blur", "shake")}
    return times | {"to_night": mean_ms(to_night(frame.image, rng) for frame in clip)}


def main(suite):
    cv2.setNumThreads(1)
    frames, still = suite.count(30), next(night_flight())
    columns = [column(still, size, frames) for size in SIZES.values()]
    print_result(
        "Milliseconds of processor time a frame, on one thread, without encoding. A frame of the demo takes "
        f"{mean_ms(islice(night_flight(), frames)):.0f} ms to render.",
        ["", *SIZES],
        ([f"`{name}`", *(f"{times[name]:.1f}" for times in columns)] for name in columns[0]),
    )
