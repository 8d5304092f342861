"""`tapetum degrade`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli.console import say
from tapetum.cli.evaluating import Sequences, open_chosen
from tapetum.cli.options import Force
from tapetum.cli.stopping import work_through
from tapetum.errors import TapetumError


def degrade(
    source: Annotated[
        Path,
        typer.Argument(metavar="SOURCE", help="A video with its boxes in a .txt beside it, or a data set."),
    ],
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="A folder, or for one sequence a video.")],
    effect: Annotated[
        list[str], typer.Option(metavar="NAMES", help="night, blur, shake or drop; several with commas.")
    ],
    strength: Annotated[float, typer.Option(help="Above 0, and at most 4.")] = 1.0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    sequences: Sequences = None,
    force: Force = False,
) -> None:
    """Make a night, blurred, shaken or frame-dropping version of labelled video, with boxes to match."""
    from tapetum.evaluation.degraded import plan_outputs, write_degraded
    from tapetum.simulate import check_effects

    effects = [name.strip().lower() for names in effect for name in names.split(",")]
    check_effects(effects, strength, seed)
    videos = plan_outputs(open_chosen(source, sequences), output, force=force)
    written = 0
    for number, (sequence, video) in enumerate(videos.items(), 1):
        frames = write_degraded(sequence, video, effects, strength, seed)
        try:
            work_through(frames, f"degrading {number} of {len(videos)}", len(sequence.truth))
            written += 1
        except TapetumError as error:
            say(f"{sequence.name} failed: {error}")
    if written:
        say(f"wrote {written} of {len(videos)} sequences, with their boxes: {output}")
    if written < len(videos):
        raise typer.Exit(1)
