"""A curve network as an ONNX file that `create_enhancer` accepts."""

import copy
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tapetum.enhancers.curve import thumbnail
from tapetum.enhancers.networks import CURVE_FORMAT, CURVE_KEY
from tapetum.frame import Bgr
from tapetum.training.export import quantised, to_onnx, write_model
from tapetum.training.sct.curve import CurveNetwork
from tapetum.training.sct.network import Decoder


class _Doubling(nn.Module):
    """A 2x2 transposed convolution as a 1x1 one and a shuffle, which ONNX Runtime can do in integers."""

    def __init__(self, transposed: nn.ConvTranspose2d) -> None:
        super().__init__()
        assert transposed.bias is not None
        self.convolve = nn.Conv2d(transposed.in_channels, 4 * transposed.out_channels, 1)
        self.convolve.weight = nn.Parameter(
            transposed.weight.permute(2, 3, 1, 0).flatten(0, 2)[..., None, None]
        )
        self.convolve.bias = nn.Parameter(transposed.bias.repeat(4))

    def forward(self, features: Tensor) -> Tensor:
        side = int(features.shape[2])
        # Integer convolutions run with channels last, where this shuffle moves long runs of bytes.
        cells: Tensor = self.convolve(features).permute(0, 2, 3, 1).reshape(side, side, 2, -1)
        return cells.transpose(1, 2).reshape(1, 2 * side, 2 * side, -1).permute(0, 3, 1, 2)


class _Maps(nn.Module):
    def __init__(self, network: CurveNetwork) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()
        for module in list(self.network.modules()):
            if isinstance(module, Decoder):
                module.add_module("double_size", _Doubling(module.double_size))

    def forward(self, thumbnail: Tensor) -> Tensor:
        return self.network.maps(thumbnail)


def _suits_integers(node: onnx.NodeProto) -> bool:
    """The head stays in floats, since the curve would magnify its rounding, as does the attention itself."""
    if "/waist" in node.name:
        return node.op_type in ("Conv", "Gemm")
    return "/encoders" in node.name or "/decoders" in node.name


def export(network: CurveNetwork, path: Path, calibration: Iterable[Bgr] | None = None) -> None:
    """The file holds the thumbnail-to-maps part. With dark `calibration` images it is in 8-bit integers."""
    model = to_onnx(_Maps(network), {"thumbnail": torch.zeros(1, 3, network.side, network.side)}, ["maps"])
    if calibration is not None:
        thumbnails = (thumbnail(np.ascontiguousarray(image), network.side) for image in calibration)
        model = quantised(model, ({"thumbnail": small} for small in thumbnails), _suits_integers)
    write_model(model, path, CURVE_KEY, CURVE_FORMAT)
