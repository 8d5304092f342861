"""How much the brightness of enhanced video jumps from frame to frame, with and without steadying.

python -m benchmarks.experiments.enhancer_flicker VIDEO...

A jump is the second difference in time of the log level of each of 16x9 cells, in percent. Steady motion
and slow changes of light leave it at zero.
"""

import sys
from itertools import islice

import cv2
import numpy as np

from tapetum.enhancers import create_enhancer
from tapetum.enhancers.steady import Steady
from tapetum.media import open_source

FRAMES = 60


def jumps(video, enhance):
    frames = islice(open_source(video).frames(), FRAMES)
    greys = (cv2.cvtColor(enhance(frame.image), cv2.COLOR_BGR2GRAY).astype(np.float32) for frame in frames)
    cells = np.array([cv2.resize(grey, (16, 9), interpolation=cv2.INTER_AREA) for grey in greys]) + 1
    return [100 * np.abs(np.diff(np.log(levels), 2, axis=0)).mean() for levels in (cells, cells.mean((1, 2)))]


def main(videos):
    print(f"{'':20}{'cells':>8}{'whole frame':>14}")
    for label, create in {
        "source": lambda: create_enhancer("none"),
        "sct, frame by frame": lambda: create_enhancer("sct"),
        "sct, steadied": lambda: Steady(create_enhancer("sct")),
    }.items():
        cells, whole = np.mean([jumps(video, create()) for video in videos], axis=0)
        print(f"{label:20}{cells:8.2f}{whole:14.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
