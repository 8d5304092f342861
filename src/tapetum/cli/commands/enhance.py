"""`tapetum enhance`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tapetum.cli.console import say, say_unfinished
from tapetum.cli.options import Force, Fps
from tapetum.cli.stopping import work_through


def enhance(
    source: Annotated[Path, Argument(help="An image, a folder of images or a video.")],
    output: Annotated[Path, Argument(help="The same kind of thing. A folder can also become a video.")],
    enhancer: Annotated[
        str, Option(help="sct, sct-lite, auto, gamma, clahe, lime, none, or an ONNX file.")
    ] = "sct",
    side_by_side: Annotated[bool, Option("--side-by-side", help="Put the original on the left.")] = False,
    fps: Fps = None,
    force: Force = False,
) -> None:
    """Brighten night pictures. A video keeps its timing and sound, and does not flicker."""
    from tapetum.enhance_files import Enhancement

    job = Enhancement(source, output, enhancer, side_by_side=side_by_side, rate=fps, force=force)
    work_through(job.steps(say_unfinished), "enhancing", job.total)
    say(f"Wrote {output}")
