"""The matching network as two ONNX files: one that remembers a template, and one that searches a patch."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tapetum.trackers.fast.matcher import FORMAT, FORMAT_KEY, SEARCH_FILE, TEMPLATE_FILE
from tapetum.trackers.fast.patches import CONTRAST, GREY
from tapetum.training.export import quantised, to_onnx, write_model
from tapetum.training.tracker.examples import Example
from tapetum.training.tracker.network import Matcher, joined
from tapetum.training.tracker.ranges import even_out_ranges

_IN_INTEGERS = (
    "/to_fine/",
    "/to_coarse/",
    "/trunk/",
    "mixer/",
    "/head/",
    "neck/",
    "_key/",
    "/up/",
    "/from_fine/",
)


class _Remember(nn.Module):
    def __init__(self, network: Matcher, parts: list[str]) -> None:
        super().__init__()
        self.network, self.parts = network, parts

    def forward(self, patch: Tensor, target: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.remember(patch, target).values())


class _Search(_Remember):
    def forward(self, patch: Tensor, *memory: Tensor) -> tuple[Tensor, ...]:
        return (self.network.search(patch, dict(zip(self.parts, memory, strict=True))),)


@torch.no_grad()
def export(network: Matcher, folder: Path, examples: Sequence[Example], *, integers: bool = True) -> None:
    """With `integers`, convolutions run in 8 bits, scaled to the values that the `examples` cause."""
    network = copy.deepcopy(network).cpu().eval()
    inputs = [torch.from_numpy(np.stack(column)) for column in zip(*examples, strict=True)][:3]
    even_out_ranges(network, inputs)
    # ONNX Runtime's fast integer convolution needs channels in fours, so patches get one that is ignored.
    stem = network.to_fine.get_parameter("0.weight")
    stem.data = functional.pad(stem.data, (0, 0, 0, 0, 0, 1))

    templates, searches = [], []
    for example in examples:
        first, recent = (
            {"patch": _in_fours(patch), "target": torch.from_numpy(target[None])}
            for patch, target in zip(example.templates, example.targets, strict=True)
        )
        memory = joined(network.remember(*first.values()), network.remember(*recent.values()))
        templates += [first, recent]
        searches.append({"patch": _in_fours(example.patch)} | memory)
    models = {}
    for name, part, samples, outputs in (
        (TEMPLATE_FILE, _Remember(network, list(memory)), templates, list(memory)),
        (SEARCH_FILE, _Search(network, list(memory)), searches, ["answers"]),
    ):
        model = to_onnx(part, samples[0], outputs)
        if integers:
            feeds = [{key: value.numpy() for key, value in sample.items()} for sample in samples]
            # Clipping would bias the boxes of the sharpest pictures.
            model = quantised(model, feeds, _is_worth_integers, clip=False)
            _feed_bytes_directly(model)
        models[name] = model
    # Only now, so that a run that is stopped meanwhile leaves no new half beside an old one.
    for name, model in models.items():
        write_model(model, folder / name, FORMAT_KEY, FORMAT)


def _is_worth_integers(node: onnx.NodeProto) -> bool:
    return any(block in node.name for block in _IN_INTEGERS)


def _in_fours(patch: NDArray[Any]) -> Tensor:
    return torch.from_numpy(cv2.cvtColor(patch, cv2.COLOR_BGR2BGRA)[None])


def _feed_bytes_directly(model: onnx.ModelProto) -> None:
    """A levelled patch is 8-bit already: drop the steps that turn it into floats and back."""
    graph = model.graph
    first_conv = next(node for node in graph.node if node.op_type == "Conv")
    makers = {node.output[0]: node for node in graph.node}
    constants = {constant.name: constant for constant in graph.initializer}

    def replace(name: str, value: NDArray[Any]) -> None:
        constants[name].CopyFrom(onnx.numpy_helper.from_array(value, name))

    to_floats, bias = makers[first_conv.input[0]], makers[first_conv.input[2]]
    change = 1 / CONTRAST / onnx.numpy_helper.to_array(constants[to_floats.input[1]])
    replace(to_floats.input[1], np.array(1 / CONTRAST, np.float32))
    replace(to_floats.input[2], np.array(GREY, np.uint8))
    # The bias is counted in steps of the input's scale times the weights'.
    steps, scale = (onnx.numpy_helper.to_array(constants[name]) for name in bias.input[:2])
    replace(bias.input[0], np.rint(steps / change).astype(np.int32))
    replace(bias.input[1], (scale * change).astype(np.float32))

    name = to_floats.input[0]
    while name != "patch":
        graph.node.remove(makers[name])
        name = makers[name].input[0]
    graph.node.insert(0, onnx.helper.make_node("Transpose", ["patch"], ["planes"], perm=[0, 3, 1, 2]))
    to_floats.input[0] = "planes"
    for unused in constants.keys() - {name for node in graph.node for name in node.input}:
        graph.initializer.remove(constants[unused])
