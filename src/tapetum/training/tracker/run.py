"""One training run of the matching network, from labelled pictures to ONNX files."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from tapetum.trackers.fast.matcher import SEARCH_FILE, TEMPLATE_FILE
from tapetum.training.loop import Loop, Schedule, checked_device
from tapetum.training.tensor_files import checksum
from tapetum.training.tracker.examples import Example, Examples
from tapetum.training.tracker.export import export
from tapetum.training.tracker.loss import matching_loss
from tapetum.training.tracker.network import Matcher
from tapetum.training.tracker.recipe import Recipe
from tapetum.training.tracker.sightings import Collection
from tapetum.training.tracker.start import WEIGHTS_FILE, keep

PRODUCTS = (WEIGHTS_FILE, TEMPLATE_FILE, SEARCH_FILE)
_CALIBRATION_EXAMPLES = 100
_WARM_UP_STEPS = 100
_WEIGHT_DECAY = 0.02
_TRUNK_RATE, _VECTOR_RATE = 0.4, 0.5  # of the learning rate


class Run:
    """`steps()` trains `network`. If the folder `out` holds a checkpoint of the same run, it goes on."""

    def __init__(
        self,
        network: Matcher,
        collections: Sequence[Collection],
        shares: Sequence[float],
        out: Path,
        recipe: Recipe,
        *,
        device: str = "cpu",
        bf16: bool = True,
        force: bool = False,
    ) -> None:
        self._recipe, self._out, self._device, self._bf16 = recipe, out, checked_device(device), bf16
        self._examples = Examples(collections, shares)
        self.network = network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        schedule = Schedule(recipe.steps, min(_WARM_UP_STEPS, recipe.steps // 10), recipe.learning_rate)
        data = [
            f"{each.name}: {sum(map(len, each.tracks))} boxes, share {share:g}"
            for each, share in zip(collections, shares, strict=True)
        ]
        settings = asdict(recipe) | {"data": data, "first weights": checksum(network.state_dict())}
        self.loop = Loop(network, _optimisers(network), schedule, out, settings, afresh=force)

    def steps(self) -> Iterator[bool]:
        """Take the steps that are left, and say after each whether it wrote a checkpoint."""
        return self.loop.run(self._loss_at)

    def finish(self) -> None:
        """Write the files that make `out` a folder of weights for the tracker."""
        export(self.network, self._out, self._draw(self._recipe.steps, _CALIBRATION_EXAMPLES))
        keep(self.network, self._out)

    def _draw(self, step: int, count: int) -> list[Example]:
        rng = np.random.default_rng([self._recipe.seed, step])
        return [self._examples.draw(rng) for _ in range(count)]

    def _loss_at(self, step: int) -> Tensor:
        columns = zip(*self._draw(step, self._recipe.batch), strict=True)
        *inputs, boxes, present = (torch.from_numpy(np.stack(column)).to(self._device) for column in columns)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16):
            answers = self.network(*inputs)
        return matching_loss(answers, boxes, present)


def _optimisers(network: Matcher) -> list[Optimizer]:
    """Muon for the matrices, and AdamW for the rest."""
    trunk: list[Tensor] = []
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            is_matrix = parameter.ndim == 2 and min(parameter.shape) >= 32
            (others if not is_matrix else trunk if name.startswith("trunk") else matrices).append(parameter)
    groups: list[dict[str, Any]] = [{"params": trunk, "lr": _TRUNK_RATE}, {"params": matrices}]
    return [
        torch.optim.Muon(groups, lr=1, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=_VECTOR_RATE, betas=(0.9, 0.98), weight_decay=0),
    ]
