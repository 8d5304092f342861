"""One training run of an enhancer, from folders of pictures to an ONNX file."""

import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tapetum.enhancers import create_enhancer
from tapetum.frame import Bgr
from tapetum.media import write_image
from tapetum.training.checkpoint import Checkpoint
from tapetum.training.loop import Loop, Schedule, check_folder, checked_device
from tapetum.training.sct.curve import CurveNetwork
from tapetum.training.sct.export import export
from tapetum.training.sct.lite import SctLite
from tapetum.training.sct.loss import task_loss
from tapetum.training.sct.network import Sct
from tapetum.training.sct.pairs import Pair, PhotographedPairs, SimulatedPairs
from tapetum.training.sct.recipe import Recipe
from tapetum.training.tensor_files import load_weights

_MODEL, _INTEGER_MODEL, _SAMPLES = "model.onnx", "model-int8.onnx", "samples.png"
_WARM_UP_SHARE = 5 / 100
_SAMPLES_SHOWN = 6
_CALIBRATION_CROPS = 64


def build_network(recipe: Recipe) -> CurveNetwork:
    with torch.random.fork_rng([]):
        torch.manual_seed(recipe.seed)
        if recipe.network == "sct-lite":
            return SctLite(metering=recipe.metering)
        return Sct(recipe.switches, metering=recipe.metering)


class Run:
    """Checks all inputs when made. `steps()` trains, and `finish()` writes the model.

    `out` is a folder. If it holds a checkpoint of the same run, training goes on from there.
    """

    def __init__(
        self,
        data: Path,
        out: Path,
        recipe: Recipe,
        *,
        daylight: Sequence[Path] = (),
        teacher: str | None = None,
        start_from: Path | None = None,
        backbone_weights: Path | None = None,
        device: str = "cpu",
        bf16: bool = True,
        force: bool = False,
    ) -> None:
        self._recipe, self._out, self._device, self._bf16 = recipe, out, checked_device(device), bf16
        inputs = [Path(path) for path in (teacher, start_from, backbone_weights) if path]
        check_folder(out, (_MODEL, _INTEGER_MODEL, _SAMPLES), inputs, force=force)

        self._teacher = None if teacher is None else create_enhancer(teacher)
        self._photographed = PhotographedPairs(data, recipe.crop)
        self._simulated = SimulatedPairs(daylight, recipe.crop)
        self._loss = task_loss(recipe.backbone, recipe.layers, backbone_weights)
        self.network = build_network(recipe)
        if start_from is not None:
            load_weights(self.network, Checkpoint.load(start_from).network, start_from)
        for module in (self.network, self._loss):
            module.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]

        steps = math.ceil(recipe.epochs * len(self._photographed) / recipe.batch)
        schedule = Schedule(steps, round(steps * _WARM_UP_SHARE), recipe.learning_rate)
        settings = asdict(recipe) | {
            "pairs": _summary([low for low, _ in self._photographed.files]),
            "daylight": _summary(self._simulated.files),
            "teacher": teacher and Path(teacher).name,
            "start_from": start_from and start_from.name,
            "backbone_weights": backbone_weights and backbone_weights.name,
        }
        optimiser = torch.optim.AdamW(self.network.parameters(), lr=1, weight_decay=recipe.weight_decay)
        self.loop = Loop(self.network, [optimiser], schedule, out, settings, afresh=force)

    def steps(self) -> Iterator[bool]:
        """Take the steps that are left, and say after each whether it wrote a checkpoint and pictures."""
        for saved in self.loop.run(self._loss_at):
            if saved:
                self._draw_samples()
            yield saved

    def finish(self) -> list[Path]:
        """Write the ONNX files, and return their paths."""
        model, integer_model = self._out / _MODEL, self._out / _INTEGER_MODEL
        export(self.network, model)
        if self._recipe.network == "sct-lite":  # too small to gain from integers
            return [model]
        crops = min(_CALIBRATION_CROPS, self.loop.schedule.steps * self._recipe.batch)
        export(self.network, integer_model, (self._pair(n)[0] for n in range(crops)))
        return [model, integer_model]

    def _pair(self, number: int) -> Pair:
        """The run's `number`th crop. It depends on nothing else, so a resumed run sees the same ones."""
        epoch, place = divmod(number, len(self._photographed))
        rng = np.random.default_rng([self._recipe.seed, epoch, place + 1])
        if self._simulated.files and rng.uniform() < self._recipe.simulated_share:
            low, normal = self._simulated.sample(rng)
        else:
            order = np.random.default_rng([self._recipe.seed, epoch]).permutation(len(self._photographed))
            low, normal = self._photographed.sample(order[place], rng)
        return (low[:, ::-1], normal[:, ::-1]) if rng.uniform() < 0.5 else (low, normal)

    def _loss_at(self, step: int) -> Tensor:
        recipe = self._recipe
        lows, normals = zip(
            *map(self._pair, range(step * recipe.batch, (step + 1) * recipe.batch)), strict=True
        )
        normal = self._tensor(normals)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16):
            enhanced = self.network(self._tensor(lows))
            loss: Tensor = self._loss(enhanced, normal)
        loss = loss + recipe.pixel_weight * functional.l1_loss(enhanced, normal)
        if self._teacher is not None:
            taught = self._tensor(map(self._teacher.enhance, lows))
            loss = loss + recipe.teacher_weight * functional.l1_loss(enhanced, taught)
        return loss

    def _tensor(self, images: Iterable[Bgr]) -> Tensor:
        rgb = np.stack([image.transpose(2, 0, 1)[::-1] for image in images])
        return torch.from_numpy(np.ascontiguousarray(rgb)).to(self._device) / 255

    def _draw_samples(self) -> None:
        """Three rows: low light, enhanced, normal light."""
        lows, normals = zip(*map(self._pair, range(_SAMPLES_SHOWN)), strict=True)
        with torch.no_grad():
            rgb = self.network.eval()(self._tensor(lows))
        enhanced = (255 * rgb).round().byte().flip(1).permute(0, 2, 3, 1).cpu().numpy()
        write_image(self._out / _SAMPLES, np.vstack([np.hstack(row) for row in (lows, enhanced, normals)]))


def _summary(files: Sequence[Path]) -> str:
    listing = repr([(path.name, path.stat().st_size) for path in files])
    return f"{len(files)} files ({zlib.crc32(listing.encode()):08x})"
