"""Safetensors files with a header of our own, which holds a format version and a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from tapetum.errors import InputError
from tapetum.files import replacing

_KEY, _FORMAT = "tapetum", 1


def write_tensors(path: Path, tensors: Mapping[str, Tensor], **notes: object) -> None:
    """`notes` are JSON values."""
    tensors = {name: tensors[name].contiguous() for name in sorted(tensors)}
    header = json.dumps({"format": _FORMAT, "checksum": checksum(tensors), **notes})
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, {_KEY: header}))  # `save_file` would hide a full disk's OSError


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and the notes. A file without our header has no notes."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    try:
        with safe_open(path, "pt") as file:
            header = {"format": _FORMAT} | json.loads((file.metadata() or {}).get(_KEY, "{}"))
            tensors = {name: file.get_tensor(name) for name in sorted(file.offset_keys())}
    except (OSError, SafetensorError, ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not a safetensors file ({error})") from error
    if header["format"] != _FORMAT:
        raise InputError(f"{path} has format {header['format']}, which needs a newer tapetum")
    if "checksum" in header and header["checksum"] != checksum(tensors):
        raise InputError(f"{path} is damaged: its contents do not match its checksum")
    return tensors, header


def load_weights(network: nn.Module, weights: Mapping[str, Tensor], origin: Path) -> None:
    try:
        network.load_state_dict(weights)
    except RuntimeError:
        raise InputError(f"{origin} holds another network than this run needs") from None


def checksum(tensors: Mapping[str, Tensor]) -> str:
    """Of the values, in their order."""
    total = 0
    for tensor in tensors.values():
        total = zlib.crc32(tensor.cpu().numpy().tobytes(), total)
    return f"{total:08x}"
