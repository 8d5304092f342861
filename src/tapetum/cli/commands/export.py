"""`tapetum export`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli.console import say
from tapetum.cli.options import FORMATS, Force, SourceArgument, TrackArgument
from tapetum.files import check_outputs, remove_drafts


def export(
    source: SourceArgument,
    track: TrackArgument,
    output: Annotated[
        Path, typer.Argument(metavar="OUTPUT", help="A file, or for yolo and otb a .zip or a new folder.")
    ],
    format: Annotated[str, typer.Option(metavar="NAME", help=f"{FORMATS}.")],
    images: Annotated[bool, typer.Option("--images", help="Put the frames in a yolo export.")] = False,
    force: Force = False,
) -> None:
    """Write a saved track in another tool's format."""
    from tapetum.media import open_source
    from tapetum.pipeline import export_track
    from tapetum.tracks import read_track
    from tapetum.tracks.exports import format_name

    footage, format = open_source(source), format_name(format)
    check_outputs([output], [track, *footage.files], force=force)
    remove_drafts(output)
    try:
        export_track(footage, read_track(track), output, format, images=images)
    except KeyboardInterrupt:
        say(f"interrupted; {output} was not written")
        raise
    say(f"the export is {output}")
