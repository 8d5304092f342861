"""Arguments that several subcommands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

SourceArgument = Annotated[
    Path, typer.Argument(metavar="SOURCE", help="A video file, or a folder of images.")
]
AnySource = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="A video file, a folder of images, a stream such as rtsp://..., or camera:0."
    ),
]
TrackArgument = Annotated[Path, typer.Argument(metavar="TRACK", help="A CSV from `tapetum track`.")]
TrackerName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="fast, accurate, sdm, staple, or opencv:csrt and the like.", show_default="fast"
    ),
]
EnhancerName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="For low light: auto, sct, sct-lite, none and others.",
        show_default="the tracker's own",
    ),
]
Backwards = Annotated[bool, typer.Option("--backwards", help="Track backwards too, to the first frame.")]
Wait = Annotated[float, typer.Option(metavar="SECONDS", help="How long a live source may take to answer.")]
Jobs = Annotated[
    int, typer.Option(min=0, max=1024, metavar="N", help="Runs at once, a core each; 0 is all cores.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://HOST:8786.")
]
Fps = Annotated[float | None, typer.Option(help="The frame rate of a folder of images.", show_default="30")]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]
Weights = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Model files: your own for fast or accurate, or those of opencv:nano or opencv:vit.",
    ),
]

FORMATS = "jsonl, mot, cvat, coco, yolo or otb"
POSITION = "a frame number from 0, or a time such as 4.5s or 1:02.5"


def split_box(text: str) -> list[str]:
    """The values of a box as people type or paste it: `1,2,3,4`, `(1, 2, 3, 4)`, `1 2 3 4`."""
    return re.split(r"\s*[,;]\s*|\s+", text.strip("()[] \t\r\n"))
