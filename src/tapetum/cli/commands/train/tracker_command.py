"""`tapetum train tracker`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tapetum.cli.commands.train.shared import (
    RECIPE,
    Bf16,
    Device,
    Force,
    option,
    require_training,
    take_steps,
)
from tapetum.cli.console import say
from tapetum.errors import InputError
from tapetum.training.tracker.recipe import Recipe

if TYPE_CHECKING:
    from tapetum.training.tracker.sightings import Collection

_TUNING = Recipe()
_START = "First weights"


def tracker(
    data: Annotated[
        list[Path],
        Argument(help="Data sets as `tapetum eval` reads them, or folders with `images` and `labels`."),
    ],
    out: Annotated[Path, Option(help="The folder for the weights and the checkpoint.")] = Path("tracker-run"),
    force: Force = False,
    device: Device = "cpu",
    bf16: Bf16 = True,
    memory: Annotated[float, Option(metavar="GB", help="The most that the data may take in memory.")] = 16,
    shares: Annotated[
        str | None, option(RECIPE, "How often each DATA is drawn from, like 3,1. By default all alike.")
    ] = None,
    steps: Annotated[int, option(RECIPE, "Of the optimiser.")] = _TUNING.steps,
    batch: Annotated[int, option(RECIPE, "Examples a step.")] = _TUNING.batch,
    learning_rate: Annotated[float, option(RECIPE, "At its peak.")] = _TUNING.learning_rate,
    seed: Annotated[int, option(RECIPE, "For new weights and the examples.")] = _TUNING.seed,
    start_from: Annotated[
        Path | None, option(_START, "Another run's folder, in place of the weights that come with tapetum.")
    ] = None,
    new: Annotated[bool, Option("--new", help="Start from ImageNet.", rich_help_panel=_START)] = False,
    backbone_weights: Annotated[
        Path | None, option(_START, "For --new: MobileNetV4's safetensors file, in place of the hub's.")
    ] = None,
) -> None:
    """Fine-tune the network of the tracker `fast` on labelled videos or pictures, or train a new one.

    If it is stopped, the same command goes on from the last checkpoint.
    """
    recipe, weights = Recipe(steps, batch, learning_rate, seed), _shares(shares, len(data))
    if start_from if new else backbone_weights:
        raise InputError("--backbone-weights needs --new, and --start-from cannot go with it")
    if not memory > 0:
        raise InputError(f"--memory is above 0, not {memory:g}")
    require_training()
    from tapetum.training.loop import check_folder, checked_device
    from tapetum.training.tracker import start
    from tapetum.training.tracker.run import PRODUCTS, Run
    from tapetum.weights import SHIPPED

    origin = start_from or SHIPPED
    checked_device(device)  # before the data, which may take minutes to read
    check_folder(out, PRODUCTS, [origin / start.WEIGHTS_FILE], force=force)
    network = start.untrained(seed, backbone_weights) if new else start.trained(origin)
    collections: list[Collection] = []
    for path in data:
        collections.append(_collection(path, 1e9 * memory - sum(each.bytes for each in collections)))
    run = Run(network, collections, weights, out, recipe, device=device, bf16=bf16, force=force)
    take_steps(run.steps(), run.loop)
    run.finish()
    say(f"Wrote the weights; use them with --weights {out}")


def _shares(text: str | None, count: int) -> list[float]:
    try:
        shares = [1.0] * count if text is None else [float(share) for share in text.split(",")]
    except ValueError:
        shares = []
    if len(shares) != count or not all(0 < share < math.inf for share in shares):
        raise InputError(f"--shares takes a number above 0 for each of the {count} DATA, not {text!r}")
    return shares


def _collection(path: Path, room: float) -> "Collection":
    from tapetum.evaluation.datasets import open_dataset
    from tapetum.training.tracker.labels import picture_folders, read_clips, tracked_clip
    from tapetum.training.tracker.sightings import collect

    say(f"Reading {path}")
    if folders := picture_folders(path):
        return collect(path.resolve().name, read_clips(*folders), room)
    dataset = open_dataset(path)
    clips = (tracked_clip(*each.open(), each.truth) for each in dataset.sequences)
    return collect(dataset.name, clips, room)
