"""Time the enhancers on one thread, against the paper's network in eager PyTorch.

python benchmarks/enhancer_speed.py
"""

import statistics
import time
from functools import partial

import cv2
import numpy as np
import torch

from tapetum.enhancers import create_enhancer
from tapetum.simulate.scene import night_flight
from tapetum.training.sct.network import Sct
from tapetum.training.sct.recipe import Switches

SIZES = {"287x287": (287, 287), "1080p": (1920, 1080), "4K": (3840, 2160)}
ROUNDS, CALLS = 5, 4


def eager(network, image):
    """The forward pass alone, on a tensor made beforehand, which favours PyTorch."""
    tensor = torch.from_numpy(np.ascontiguousarray(image.transpose(2, 0, 1)[::-1]))[None] / 255
    return partial(torch.inference_mode()(network), tensor)


def milliseconds(jobs):
    """Medians. The jobs take turns, so that a busy machine slows all alike."""
    times = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            job()
            for _ in range(CALLS):
                began = time.perf_counter()
                job()
                times[name].append(1000 * (time.perf_counter() - began))
    return {name: statistics.median(values) for name, values in times.items()}


def main():
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    network, frame = Sct(Switches()).eval(), next(night_flight()).image
    enhancers = {name: create_enhancer(name) for name in ("sct", "sct-lite", "gamma", "clahe", "lime")}
    for label, size in SIZES.items():
        image = cv2.resize(frame, size)
        jobs = {name: partial(enhancer, image) for name, enhancer in enhancers.items()}
        times = milliseconds({"PyTorch": eager(network, image), **jobs})
        for name, taken in times.items():
            print(f"{label:9}{name:10}{taken:9.2f} ms{times['PyTorch'] / taken:8.1f}x")


if __name__ == "__main__":
    main()
