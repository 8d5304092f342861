"""ONNX files, opened in ONNX Runtime."""

from pathlib import Path
from typing import Any

import cv2
import onnxruntime

from tapetum.errors import InputError

_PROVIDERS = (
    "CUDAExecutionProvider",
    "MIGraphXExecutionProvider",
    "DmlExecutionProvider",
    "CPUExecutionProvider",
)


def open_session(path: Path, *, tiny: bool = False) -> Any:
    """An ONNX Runtime session, on a GPU if its provider is installed, with as many threads as OpenCV has.

    A `tiny` network gains nothing from a GPU or from threads, and does best in memory that was just freed.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if tiny else cv2.getNumThreads()
    options.enable_cpu_mem_arena = options.enable_mem_pattern = not tiny
    # The tracker needs the cores next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4  # errors arrive as exceptions
    providers = [name for name in _PROVIDERS if name in onnxruntime.get_available_providers()]
    try:
        return onnxruntime.InferenceSession(path, options, providers[-1:] if tiny else providers)
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise InputError(f"cannot load {path} as an ONNX model: {error}") from error


def is_marked(session: Any, path: Path, key: str, version: int) -> bool:
    """Whether the file's metadata has `key`, which marks one of our networks. Another version is an error."""
    found = session.get_modelmeta().custom_metadata_map.get(key)
    if found not in (None, str(version)):
        raise InputError(f"{path} has format {found}, which needs a newer tapetum")
    return found is not None
