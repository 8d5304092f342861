"""Arguments that several subcommands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

SourceArgument = Annotated[
    Path, typer.Argument(metavar="SOURCE", help="A video file, or a folder of images.")
]
Fps = Annotated[float | None, typer.Option(help="The frame rate of a folder of images.", show_default="30")]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]
Weights = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder of model files for opencv:nano or opencv:vit.")
]

POSITION = "a frame number from 0, or a time such as 4.5s or 1:02.5"


def split_box(text: str) -> list[str]:
    """The values of a box as people type or paste it: `1,2,3,4`, `(1, 2, 3, 4)`, `1 2 3 4`."""
    return re.split(r"\s*[,;]\s*|\s+", text.strip("()[] \t\r\n"))
