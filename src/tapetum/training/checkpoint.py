"""Training state in one safetensors file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from tapetum.errors import InputError
from tapetum.files import replacing

FORMAT = 1


@dataclass(frozen=True)
class Checkpoint:
    settings: dict[str, Any]
    """All that decides the result of the run, as JSON values."""
    losses: list[float]
    """One for each step taken."""
    network: dict[str, Tensor]
    optimiser: dict[int, dict[str, Tensor]]
    """The optimiser's state for each parameter."""

    def save(self, path: Path) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.items()}
        for index, state in self.optimiser.items():
            tensors |= {f"optimiser/{index}/{name}": value for name, value in state.items()}
        header = json.dumps({"format": FORMAT, "settings": self.settings, "losses": self.losses})
        with replacing(path) as draft:
            save_file(
                {name: value.contiguous() for name, value in tensors.items()}, draft, {"tapetum": header}
            )

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        try:
            with safe_open(path, "pt") as file:
                header = json.loads(file.metadata()["tapetum"])
                tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise InputError(f"cannot read {path} as a tapetum checkpoint ({error})") from error
        if header["format"] > FORMAT:
            raise InputError(f"{path} has format {header['format']}, which needs a newer tapetum")
        checkpoint = cls(header["settings"], header["losses"], {}, {})
        for key, value in tensors.items():
            match key.split("/"):
                case ["network", name]:
                    checkpoint.network[name] = value
                case ["optimiser", index, name]:
                    checkpoint.optimiser.setdefault(int(index), {})[name] = value
        return checkpoint
