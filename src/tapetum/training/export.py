"""From PyTorch to the ONNX files that tapetum runs."""

import io
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

from tapetum.files import replacing

_OPSET = 17


def to_onnx(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    """The network in evaluation mode, for inputs of exactly these shapes."""
    file: Any = io.BytesIO()
    # Tracing needs no further package, and writes no source paths into the model.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=outputs,
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def write_model(model: onnx.ModelProto, path: Path, format_key: str, version: int) -> None:
    """The key and the version tell the reader that the model is one of ours, and of which kind."""
    onnx.helper.set_model_props(model, {format_key: str(version)})
    with replacing(path) as draft:
        onnx.save(model, draft)


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Iterable[dict[str, NDArray[Any]]]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> dict[str, NDArray[Any]] | None:
        return next(self._samples, None)


def quantised(
    model: onnx.ModelProto,
    samples: Iterable[dict[str, NDArray[Any]]],
    chosen: Callable[[onnx.NodeProto], bool],
    *,
    clip: bool = True,
) -> onnx.ModelProto:
    """The model with the `chosen` nodes in 8-bit integers, scaled to the values that `samples` cause.

    With `clip` the scales fit the typical sample, and without it the most extreme one.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        onnx.save(model, path)
        quantization.quant_pre_process(path, path, skip_symbolic_shape=True)
        quantization.quantize_static(
            path,
            path,
            _Samples(samples),
            nodes_to_quantize=[node.name for node in onnx.load(path).graph.node if chosen(node)],
            per_channel=True,
            reduce_range=True,  # x86 CPUs without VNNI overflow on full 8-bit weights
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": clip},
        )
        return onnx.load(path)
