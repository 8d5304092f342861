"""`tapetum train sct`."""

from pathlib import Path
from typing import Annotated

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
from tapetum.training.sct.recipe import Recipe, Switches

_PAPER = Recipe()
_TABLE, _BEYOND = "The switches of table I", "Beyond the paper"


def sct(
    data: Annotated[Path, Argument(help="A folder with `low` and `high` folders of matching images.")],
    out: Annotated[Path, Option(help="The folder for the model, its checkpoint and pictures.")] = Path(
        "sct-run"
    ),
    force: Force = False,
    device: Device = "cpu",
    bf16: Bf16 = True,
    epochs: Annotated[float, option(RECIPE, "Passes over the pairs.")] = _PAPER.epochs,
    batch: Annotated[int, option(RECIPE, "Crops a step.")] = _PAPER.batch,
    crop: Annotated[int, option(RECIPE, "The side of a crop, in pixels.")] = _PAPER.crop,
    learning_rate: Annotated[float, option(RECIPE, "At its peak.")] = _PAPER.learning_rate,
    weight_decay: Annotated[float, option(RECIPE, "AdamW's.")] = _PAPER.weight_decay,
    backbone: Annotated[str, option(RECIPE, "resnet18, mobilenetv4 or fast.")] = _PAPER.backbone,
    layers: Annotated[str, option(RECIPE, "The backbone's layers to compare.")] = ",".join(_PAPER.layers),
    backbone_weights: Annotated[
        Path | None, option(RECIPE, "A safetensors file, in place of the hub's.")
    ] = None,
    seed: Annotated[int, option(RECIPE, "For the first weights and the crops.")] = _PAPER.seed,
    spatial_attention: Annotated[bool, option(_TABLE, "Attention among positions.")] = True,
    channel_attention: Annotated[bool, option(_TABLE, "Attention among channels.")] = True,
    res_ffn: Annotated[bool, option(_TABLE, "ResFFN, or else an MLP.")] = True,
    denoise: Annotated[bool, option(_TABLE, "The noise term of the curve.")] = True,
    lite: Annotated[bool, option(_BEYOND, "Train the small network of sct-lite.")] = False,
    metering: Annotated[bool, option(_BEYOND, "Even out the exposure before the network.")] = _PAPER.metering,
    daylight: Annotated[
        list[Path] | None, option(_BEYOND, "A folder of daylight pictures to turn into night. Repeatable.")
    ] = None,
    simulated_share: Annotated[float, option(_BEYOND, "Of crops from --daylight.")] = _PAPER.simulated_share,
    pixel_weight: Annotated[float, option(_BEYOND, "Of a pixel loss.")] = _PAPER.pixel_weight,
    teacher: Annotated[str | None, option(_BEYOND, "An enhancer to distil: a name or an ONNX file.")] = None,
    teacher_weight: Annotated[float, option(_BEYOND, "Of the teacher's loss.")] = _PAPER.teacher_weight,
    start_from: Annotated[Path | None, option(_BEYOND, "Another run's checkpoint, to fine-tune.")] = None,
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
    require_training()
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
    take_steps(run.steps(), run.loop)
    for model in run.finish():
        say(f"Wrote {model}; use it with --enhancer {model}")
