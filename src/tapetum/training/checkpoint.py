"""Training state in one safetensors file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import Tensor

from tapetum.errors import InputError
from tapetum.training.tensor_files import read_tensors, write_tensors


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
        write_tensors(path, tensors, settings=self.settings, losses=self.losses)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        tensors, notes = read_tensors(path)
        try:
            checkpoint = cls(dict(notes["settings"]), [*map(float, notes["losses"])], {}, {})
            for key, value in tensors.items():
                match key.split("/"):
                    case ["network", name]:
                        checkpoint.network[name] = value
                    case ["optimiser", index, name]:
                        checkpoint.optimiser.setdefault(int(index), {})[name] = value
                    case _:
                        raise KeyError(key)
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path} is damaged, or is not a checkpoint of tapetum's") from None
        return checkpoint
