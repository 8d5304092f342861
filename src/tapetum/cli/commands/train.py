"""`tapetum train`."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from typer import Argument, Option

from tapetum.cli.console import say, with_progress
from tapetum.errors import require_extra
from tapetum.training.sct.recipe import Recipe, Switches

_PAPER = Recipe()
_RECIPE, _TABLE, _BEYOND = "Recipe", "The switches of table I", "Beyond the paper"
_STEPS_AVERAGED = 20


def _option(panel: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(help=text, rich_help_panel=panel)
    return option


def sct(
    data: Annotated[Path, Argument(help="A folder with `low` and `high` folders of matching images.")],
    out: Annotated[Path, Option(help="The folder for the model, its checkpoint and pictures.")] = Path(
        "sct-run"
    ),
    force: Annotated[bool, Option("--force", help="Start again, replacing the run in --out.")] = False,
    device: Annotated[str, Option(help="cpu, cuda or cuda:N.")] = "cpu",
    bf16: Annotated[
        bool, Option("--bf16/--fp32", help="fp32 is faster on CPUs without bf16 instructions.")
    ] = True,
    epochs: Annotated[float, _option(_RECIPE, "Passes over the pairs.")] = _PAPER.epochs,
    batch: Annotated[int, _option(_RECIPE, "Crops a step.")] = _PAPER.batch,
    crop: Annotated[int, _option(_RECIPE, "The side of a crop, in pixels.")] = _PAPER.crop,
    learning_rate: Annotated[float, _option(_RECIPE, "At its peak.")] = _PAPER.learning_rate,
    weight_decay: Annotated[float, _option(_RECIPE, "AdamW's.")] = _PAPER.weight_decay,
    backbone: Annotated[str, _option(_RECIPE, "For the loss: resnet18 or mobilenetv4.")] = _PAPER.backbone,
    layers: Annotated[str, _option(_RECIPE, "The backbone's layers to compare.")] = ",".join(_PAPER.layers),
    backbone_weights: Annotated[
        Path | None, _option(_RECIPE, "A safetensors file, in place of the hub's.")
    ] = None,
    seed: Annotated[int, _option(_RECIPE, "For the first weights and the crops.")] = _PAPER.seed,
    spatial_attention: Annotated[bool, _option(_TABLE, "Attention among positions.")] = True,
    channel_attention: Annotated[bool, _option(_TABLE, "Attention among channels.")] = True,
    res_ffn: Annotated[bool, _option(_TABLE, "ResFFN, or else an MLP.")] = True,
    denoise: Annotated[bool, _option(_TABLE, "The noise term of the curve.")] = True,
    lite: Annotated[bool, _option(_BEYOND, "Train the small network of sct-lite.")] = False,
    metering: Annotated[
        bool, _option(_BEYOND, "Even out the exposure before the network.")
    ] = _PAPER.metering,
    daylight: Annotated[
        list[Path] | None, _option(_BEYOND, "A folder of daylight pictures to turn into night. Repeatable.")
    ] = None,
    simulated_share: Annotated[float, _option(_BEYOND, "Of crops from --daylight.")] = _PAPER.simulated_share,
    pixel_weight: Annotated[float, _option(_BEYOND, "Of a pixel loss.")] = _PAPER.pixel_weight,
    teacher: Annotated[str | None, _option(_BEYOND, "An enhancer to distil: a name or an ONNX file.")] = None,
    teacher_weight: Annotated[float, _option(_BEYOND, "Of the teacher's loss.")] = _PAPER.teacher_weight,
    start_from: Annotated[Path | None, _option(_BEYOND, "Another run's checkpoint, to fine-tune.")] = None,
) -> None:
    """Train the SCT low-light enhancer, by the paper's recipe unless told otherwise.

    If it is stopped, the same command goes on from the last checkpoint.
    """
    recipe = Recipe(
        network="sct-lite" if lite else "sct",
        switches=Switches(spatial_attention, channel_attention, res_ffn, denoise),
        metering=metering,
        epochs=epochs,
        batch=batch,
        crop=crop,
        learning_rate=learning_rate,
        weight_decay=weight_decay,
        backbone=backbone,
        layers=tuple(layer.strip() for layer in layers.split(",")),
        pixel_weight=pixel_weight,
        simulated_share=simulated_share,
        teacher_weight=teacher_weight,
        seed=seed,
    )
    require_extra("train", "torch", "onnx", "safetensors", "huggingface_hub", "matplotlib")
    from tapetum.training.sct.run import Run

    say("Checking the pictures")
    run = Run(
        data,
        out,
        recipe,
        daylight=daylight or (),
        teacher=teacher,
        start_from=start_from,
        backbone_weights=backbone_weights,
        device=device,
        bf16=bf16,
        force=force,
    )
    done, total = len(run.losses), run.total_steps
    say(f"Resuming after step {done} of {total}" if done else f"Training for {total} steps")
    for saved in with_progress(run.steps(), "Training", total - done):
        if saved:
            say(f"Step {len(run.losses)} of {total}: loss {fmean(run.losses[-_STEPS_AVERAGED:]):.4f}")
    for model in run.finish():
        say(f"Wrote {model}; use it with --enhancer {model}")
