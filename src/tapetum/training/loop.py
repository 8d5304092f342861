"""The optimisation loop of every network: warm-up, cosine decay, and checkpoints to resume from."""

import json
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from tapetum.errors import InputError, TapetumError
from tapetum.files import check_outputs, remove_drafts
from tapetum.training.charts import draw_losses
from tapetum.training.checkpoint import Checkpoint
from tapetum.training.tensor_files import load_weights

_CHECKPOINT, _CHART = "checkpoint.safetensors", "loss.png"
_FINAL_RATE = 1e-6
_MAX_GRADIENT = 1.0
_SECONDS_BETWEEN_CHECKPOINTS = 30


def checked_device(name: str) -> torch.device:
    devices = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name not in devices and f"{name}:0" not in devices:
        raise InputError(f"PyTorch finds no device {name!r} here, only {', '.join(devices)}")
    return torch.device(name)


def check_folder(out: Path, products: Iterable[str], inputs: Iterable[Path], *, force: bool) -> None:
    """Refuse a folder in which a run would replace an input, or a file that no run made."""
    if out.is_dir():
        outputs = [out / name for name in (_CHECKPOINT, _CHART, *products)]
        check_outputs(outputs, inputs, force=force or (out / _CHECKPOINT).exists())
        for output in outputs:
            remove_drafts(output)
    elif out.exists():
        raise InputError(f"{out} is a file; --out names a folder")


@dataclass(frozen=True)
class Schedule:
    steps: int
    warm_up_steps: int
    learning_rate: float

    def rate(self, step: int) -> float:
        if step < self.warm_up_steps:
            return self.learning_rate * (step + 1) / self.warm_up_steps
        done = (step - self.warm_up_steps) / (self.steps - self.warm_up_steps)
        return _FINAL_RATE + (self.learning_rate - _FINAL_RATE) * (1 + math.cos(math.pi * done)) / 2


class Loop:
    """Trains `network`. Unless `afresh`, it goes on from the checkpoint in the folder `out`, if there is one.

    Each group of the `optimisers` gets the schedule's rate times the `lr` that it was made with.
    """

    def __init__(
        self,
        network: nn.Module,
        optimisers: Sequence[Optimizer],
        schedule: Schedule,
        out: Path,
        settings: dict[str, Any],
        *,
        afresh: bool,
    ) -> None:
        self.losses: list[float] = []
        """One for each step taken, in this run or before it was resumed."""
        self.schedule, self.checkpoint = schedule, out / _CHECKPOINT
        self._network, self._optimisers = network, optimisers
        self._settings = json.loads(json.dumps(settings))
        self._rate_factors = [group["lr"] for group in self._groups()]
        out.mkdir(parents=True, exist_ok=True)
        if self.checkpoint.exists() and not afresh:
            try:
                self._resume(Checkpoint.load(self.checkpoint))
            except InputError as error:
                raise InputError(f"{error}. Choose another folder, or add --force to start again") from None

    def _resume(self, checkpoint: Checkpoint) -> None:
        before = checkpoint.settings
        if changes := [
            f"{name} was {before.get(name)} and is now {now}"
            for name, now in self._settings.items()
            if before.get(name) != now
        ]:
            raise InputError(f"{self.checkpoint} is from another run ({'; '.join(changes)})")
        self.losses = checkpoint.losses
        load_weights(self._network, checkpoint.network, self.checkpoint)
        first = 0
        for optimiser in self._optimisers:
            count = sum(len(group["params"]) for group in optimiser.param_groups)
            state = {n - first: kept for n, kept in checkpoint.optimiser.items() if 0 <= n - first < count}
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
            first += count

    def save(self) -> None:
        """Write the checkpoint, and the chart of the losses beside it."""
        weights, state = self._network.state_dict(), self._optimiser_state()
        Checkpoint(self._settings, self.losses, weights, state).save(self.checkpoint)
        draw_losses(self.losses, self.checkpoint.with_name(_CHART))

    def _groups(self) -> list[dict[str, Any]]:
        return [group for optimiser in self._optimisers for group in optimiser.param_groups]

    def _optimiser_state(self) -> dict[int, dict[str, Tensor]]:
        """Parameters are numbered through all the optimisers."""
        states = (
            optimiser.state.get(parameter)
            for optimiser in self._optimisers
            for group in optimiser.param_groups
            for parameter in group["params"]
        )
        return {number: state for number, state in enumerate(states) if state}

    def run(self, loss_at: Callable[[int], Tensor]) -> Iterator[bool]:
        """Take the steps that are left, and say after each whether it wrote a checkpoint.

        A resumed run ends exactly as an unbroken one, provided that `loss_at` draws its batch from the
        number of the step alone.
        """
        save_at = -math.inf
        for step in range(len(self.losses), self.schedule.steps):
            try:
                self._take_step(step, loss_at)
            except (MemoryError, torch.OutOfMemoryError):
                raise TapetumError("there is not enough memory for a step; try a smaller --batch") from None
            if due := step + 1 == self.schedule.steps or time.monotonic() > save_at:
                self.save()
                save_at = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
            yield due

    def _take_step(self, step: int, loss_at: Callable[[int], Tensor]) -> None:
        self._network.train()
        for group, factor in zip(self._groups(), self._rate_factors, strict=True):
            group["lr"] = factor * self.schedule.rate(step)
        self._network.zero_grad()
        loss = loss_at(step)
        loss.backward()
        if not nn.utils.clip_grad_norm_(self._network.parameters(), _MAX_GRADIENT).isfinite():
            raise TapetumError(f"training diverged at step {step}; try a lower --learning-rate")
        for optimiser in self._optimisers:
            optimiser.step()
        self.losses.append(loss.item())
