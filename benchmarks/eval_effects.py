"""CPU milliseconds a frame for each simulated effect, and for rendering the demo, on one thread.

python benchmarks/eval_effects.py
"""

import time
from itertools import islice

import cv2
import numpy as np

from tapetum.simulate import degrade, to_night
from tapetum.simulate.scene import night_flight

FRAMES = 60


def milliseconds(items):
    items = iter(items)
    next(items)  # compiling is not frame time
    began = time.process_time()
    count = sum(1 for _ in items)
    return 1000 * (time.process_time() - began) / count


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(f"demo scene, 960x540: {milliseconds(night_flight()):.1f}")
    (still,), rng = islice(night_flight(), 1), np.random.default_rng(0)
    for size in ((256, 256), (1280, 720), (1920, 1080), (3840, 2160)):
        image = cv2.resize(still.image, size)
        clip = [still._replace(image=image, time=index / 30) for index in range(FRAMES)]
        times = {effect: milliseconds(degrade(clip, [effect])) for effect in ("night", "blur", "shake")}
        times["to_night"] = milliseconds(to_night(frame.image, rng) for frame in clip)
        print("{}x{}:".format(*size), ", ".join(f"{name} {value:.1f}" for name, value in times.items()))
