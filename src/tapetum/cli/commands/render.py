"""`tapetum render`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli.console import say, say_unfinished
from tapetum.cli.options import Force, Fps, SourceArgument, TrackArgument
from tapetum.cli.stopping import work_through
from tapetum.files import check_outputs


def render(
    source: SourceArgument,
    track: TrackArgument,
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="The video to write, such as track.mp4.")],
    follow: Annotated[
        int | None,
        typer.Option(metavar="ID", help="Write a steady crop around this target, and draw nothing."),
    ] = None,
    side: Annotated[int, typer.Option(metavar="PIXELS", help="The crop's width and height.")] = 512,
    enhancer: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Brighten the picture.", show_default="auto for a crop, or else none"
        ),
    ] = None,
    fps: Fps = None,
    force: Force = False,
) -> None:
    """Make a video from a saved track: the boxes drawn on the source, or a crop that follows a target."""
    from tapetum import pipeline
    from tapetum.media import open_source
    from tapetum.tracks import read_track

    footage = open_source(source, fps)
    check_outputs([output], [track, *footage.files], force=force)
    saved = read_track(track)
    frames = pipeline.render(
        footage, saved, output, follow=follow, enhancer=enhancer, side=side, on_unfinished=say_unfinished
    )
    count = work_through(frames, "rendering", len(saved.frames))
    say(f"{count} frames are in {output}")
