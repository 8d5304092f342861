"""Awkward frames, boxes, times and settings, thrown at every tracker, enhancer and effect.

    NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) python -m tests.fuzzing FIRST_SEED COUNT [TRACKER...]

It prints a line for each seed that ends in anything but sound results or a `TapetumError`, and for each
kernel that no seed reached.
"""

import faulthandler
import importlib
import math
import sys
import traceback
import warnings
from dataclasses import fields
from pathlib import Path

import cv2
import numpy as np
from numba.extending import is_jitted

import tapetum
from tapetum import EnhancedTracker, TapetumError, create_enhancer, create_tracker
from tapetum.enhancers.steady import Steady
from tapetum.features.histogram import HistogramModel
from tapetum.frame import MAX_SIDE, to_bgr8
from tapetum.simulate import Effect, LabelledFrame, degrade
from tapetum.trackers.parameters import AccurateParameters, FastParameters, SdmParameters

SETTINGS = {"fast": FastParameters, "sdm": SdmParameters, "accurate": AccurateParameters}
ENHANCERS = ["none", "auto", "sct-lite", "gamma", "clahe", "lime"]
TIMES = [None, math.nan, math.inf, -math.inf, 0.0, -5.0, 5e-324, 1e-300, 1e308, -1e308, 1e12]
SECONDS_A_CASE = 300  # the first ones compile


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def size(rng):
    if rng.random() < 0.15:
        return tuple(rng.permutation([pick(rng, [2000, MAX_SIDE]), pick(rng, [1, 2, 7])]).tolist())
    return tuple(int(pick(rng, [1, 2, 3, 5, 17, *rng.integers(8, 260, 8)])) for _ in range(2))


def box(rng, width, height):
    def span(limit):
        length = pick(rng, [1, 1.5, 3, limit, 4 * limit, *(1 + limit * rng.random(4) ** 2)])
        starts = [0, limit - length, 1e-9 - length, limit - 1e-9, *((limit - length) * rng.random(4))]
        return pick(rng, starts), length

    (x, w), (y, h) = span(width), span(height)
    return x, y, w, h


def pictures(rng, width, height, count):
    """Ground that slides, jumps and darkens, between blank and noisy frames."""
    grain = pick(rng, [1, 4, 16])
    ground = cv2.resize(
        rng.integers(0, 256, (height // grain + 1, width // grain + 1, 3), np.uint8), (width, height)
    )
    ground //= pick(rng, [1, 1, 12])
    for _ in range(count):
        ground = np.roll(ground, rng.integers(-3, 4, 2) * pick(rng, [1, 1, 1, 30]), axis=(0, 1))
        speck = np.zeros_like(ground)
        speck[rng.integers(height), rng.integers(width)] = 255
        noise = rng.integers(0, 256, ground.shape, np.uint8)
        yield pick(rng, [*[ground] * 12, ground * 0, ground | 255, speck, noise, (noise & 1) * 255])


def stored(rng, image):
    """The picture in any of the channels, depths and memory layouts that a caller may use."""
    image = pick(rng, [image, image, image[..., 0], image[..., :1], np.dstack([image, image[..., 0]])])
    if rng.random() < 0.25:
        image = image.astype(np.uint16) * pick(rng, [1, 257]) | pick(rng, [0, 0, 0xFF00])
    layouts = [
        np.copy,
        np.asfortranarray,
        lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
        lambda a: a.repeat(2, 1)[:, ::2],
    ]
    image = pick(rng, layouts)(image).view()
    image.flags.writeable = rng.random() < 0.5
    return image


def settings(rng, kind):
    values = {bool: [True, False], float: [0, 1e-30, 0.49, 0.99, 1], int: [1, 2, 10**30]}
    return {field.name: pick(rng, values[field.type]) for field in fields(kind) if rng.random() < 0.25}


def tracking(rng, name):
    (width, height), enhancer = size(rng), pick(rng, ENHANCERS)
    tracker = create_tracker(
        name, enhancer=enhancer, **(settings(rng, SETTINGS[name]) if name in SETTINGS else {})
    )
    outer = EnhancedTracker(tracker, enhancer) if rng.random() < 0.1 else tracker
    for index, image in enumerate(pictures(rng, width, height, pick(rng, [4, 12, 40]))):
        if index == 0 or rng.random() < 0.05:
            outer.init(stored(rng, image), box(rng, width, height))
            continue
        result = outer.update(stored(rng, image), pick(rng, TIMES) if rng.random() < 0.3 else index / 25)
        assert 0 <= result.confidence <= 1, result
        assert result.box is None or (np.isfinite(result.box).all() and min(result.box[2:]) > 0), result
        assert result.mask is None or result.mask.in_frame(width, height).shape == (height, width)
    for title, values in tracker.maps().items():
        assert np.isfinite(values).all(), title


def enhancing(rng):
    (width, height), enhancer = size(rng), create_enhancer(pick(rng, ENHANCERS))
    enhance = pick(rng, [enhancer, Steady(enhancer)])
    for image in pictures(rng, width, height, 4):
        enhanced = enhance(stored(rng, image))
        assert (enhanced.shape, enhanced.dtype) == (image.shape, np.uint8)


def degrading(rng):
    width, height = size(rng)
    images = (to_bgr8(stored(rng, image)) for image in pictures(rng, width, height, 3))
    clip = (LabelledFrame(image, None, index / 25) for index, image in enumerate(images))
    effects = [effect for effect in Effect if rng.random() < 0.5]
    for frame in degrade(clip, effects, pick(rng, [1e-3, 1, 4]), int(rng.integers(100))):
        assert frame.image.shape == (height, width, 3)


def faults(seeds, trackers):
    """What went wrong, for each seed where something did. A hang ends the process."""
    for seed in seeds:
        rng = np.random.default_rng(seed)
        job = pick(rng, [*trackers, enhancing, degrading])
        faulthandler.dump_traceback_later(SECONDS_A_CASE, exit=True)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)  # NumPy's word for a NaN in the making
                job(rng) if callable(job) else tracking(rng, job)
        except TapetumError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            yield f"seed {seed}: {error!r} at {place.filename}:{place.lineno}"
        finally:
            faulthandler.cancel_dump_traceback_later()


def bounds_are_checked():
    try:
        HistogramModel(4, regulariser=1.0).likelihood(np.full((1, 1), 4, np.uint16))
    except IndexError:
        return True
    return False


def kernels_never_run():
    """Right only with an empty cache, since a cached kernel holds those that it calls."""
    package = Path(tapetum.__file__).parent
    for file in sorted(package.rglob("*.py")):
        if "@kernel" in file.read_text(encoding="utf-8"):
            module = importlib.import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))
            kernels = filter(is_jitted, vars(module).values())
            yield from (f"{file.name}: {each.__name__}" for each in kernels if not each.signatures)


def main(first, count, *trackers):
    if not bounds_are_checked():
        sys.exit("Numba checks no bounds; set NUMBA_BOUNDSCHECK=1")
    seeds = range(int(first), int(first) + int(count))
    for fault in faults(seeds, trackers or ("fast", "fast", "sdm", "staple")):
        print(fault, flush=True)
    for name in kernels_never_run():
        print(f"no seed reached {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
