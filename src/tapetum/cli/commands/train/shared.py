"""The options and the progress that every kind of training has."""

from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tapetum.cli.console import say, with_progress
from tapetum.cli.stopping import INTERRUPTED, stop_requests
from tapetum.errors import require_extra

if TYPE_CHECKING:
    from tapetum.training.loop import Loop

Force = Annotated[bool, Option("--force", help="Start again, replacing the run in --out.")]
Device = Annotated[str, Option(help="cpu, cuda or cuda:N.")]
Bf16 = Annotated[bool, Option("--bf16/--fp32", help="fp32 is faster on CPUs without bf16 instructions.")]

RECIPE = "Recipe"
_STEPS_AVERAGED = 20


def option(panel: str, text: str) -> typer.models.OptionInfo:
    made: typer.models.OptionInfo = Option(help=text, rich_help_panel=panel)
    return made


def require_training() -> None:
    require_extra("train", "torch", "onnx", "safetensors", "huggingface_hub", "matplotlib")


def take_steps(steps: Iterator[bool], loop: "Loop") -> None:
    """Ctrl-C ends the command after the step in hand, with a checkpoint of it."""
    losses, total = loop.losses, loop.schedule.steps
    with stop_requests() as stop:
        say(f"Resuming after step {len(losses)} of {total}" if losses else f"Training for {total} steps")
        for saved in with_progress(steps, "Training", total - len(losses)):
            if saved:
                say(f"Step {len(losses)} of {total}: loss {fmean(losses[-_STEPS_AVERAGED:]):.4f}")
            if stop.is_set():
                loop.save()
                say(f"Stopped after step {len(losses)}. Without --force, it goes on from {loop.checkpoint}")
                raise typer.Exit(INTERRUPTED)
