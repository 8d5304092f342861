"""The weights that a run starts from, and the file that keeps a finished network for the next run."""

from pathlib import Path

import torch

from tapetum.training.backbones import load_backbone, mobilenetv4
from tapetum.training.tensor_files import load_weights, read_tensors, write_tensors
from tapetum.training.tracker.network import Matcher

WEIGHTS_FILE = "fast.safetensors"


def untrained(seed: int, backbone_weights: Path | None = None) -> Matcher:
    """A new network on the ImageNet backbone, which is downloaded unless its weights are given."""
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        return Matcher(load_backbone("mobilenetv4", backbone_weights))


def trained(folder: Path) -> Matcher:
    with torch.random.fork_rng([]):
        network = Matcher(mobilenetv4())
    load_weights(network, read_tensors(folder / WEIGHTS_FILE)[0], folder / WEIGHTS_FILE)
    return network


def keep(network: Matcher, folder: Path) -> None:
    """The 8-bit ONNX files cannot be trained further, so the weights lie beside them in half precision."""
    write_tensors(folder / WEIGHTS_FILE, {name: value.half() for name, value in network.state_dict().items()})
