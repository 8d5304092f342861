"""One picture on one thread, beside the paper's network in eager PyTorch, which is how its authors run it."""

from functools import partial

import cv2
import numpy as np
import torch

from benchmarks.speed.measuring import milliseconds
from benchmarks.tables import print_result
from tapetum import create_enhancer
from tapetum.simulate.scene import night_flight
from tapetum.training.sct.network import Sct
from tapetum.training.sct.recipe import Switches

SIZES = {"287x287": (287, 287), "1080p": (1920, 1080), "4K": (3840, 2160)}
NAMES = "sct", "sct-lite", "gamma", "clahe", "lime"
PEER = "SCT in PyTorch"


def eager(network, image):
    """The forward pass alone, on a tensor made beforehand, which favours PyTorch."""
    tensor = torch.from_numpy(np.ascontiguousarray(image.transpose(2, 0, 1)[::-1]))[None] / 255
    return partial(torch.inference_mode()(network), tensor)


def main(suite):
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    network, frame = Sct(Switches()).eval(), next(night_flight()).image
    enhancers = {f"`{name}`": create_enhancer(name) for name in NAMES}
    columns = {}
    for label, size in list(SIZES.items())[: 1 if suite.quick else None]:
        image = cv2.resize(frame, size)
        calls = {name: partial(enhancer, image) for name, enhancer in enhancers.items()}
        columns[label] = milliseconds({PEER: eager(network, image), **calls}, suite.rounds(2), 2)
    print_result(
        "Median milliseconds on one thread. In brackets is the speed relative to PyTorch.",
        ["", *columns],
        (
            [name, *(f"{ms[name]:.2f} ({ms[PEER] / ms[name]:.1f}x)" for ms in columns.values())]
            for name in (PEER, *enhancers)
        ),
    )
