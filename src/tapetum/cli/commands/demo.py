"""`tapetum demo`."""

import time
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli.console import announcing_compilation, say, with_progress
from tapetum.cli.options import Force, Weights
from tapetum.files import check_outputs, replacing


def demo(
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The video to write.", show_default="tapetum-demo.mp4")
    ] = None,
    tracker: Annotated[str | None, typer.Option(metavar="NAME", help="As for `tapetum track`.")] = None,
    enhancer: Annotated[str | None, typer.Option(metavar="NAME", help="As for `tapetum track`.")] = None,
    weights: Weights = None,
    force: Force = False,
) -> None:
    """Render a drone flight at night, track a car through it, and score the track. Nothing is downloaded."""
    import numpy as np

    from tapetum.evaluation import score_boxes
    from tapetum.media import VideoWriter
    from tapetum.media.overlay import Overlay
    from tapetum.media.writer import check_video_name
    from tapetum.result import Result, TrackPoint
    from tapetum.simulate.scene import FRAMES, RATE, SIZE, night_flight
    from tapetum.trackers import DEFAULT_TRACKER, create_tracker

    video = video or _free_name()
    check_video_name(video)
    check_outputs([video], force=force)
    name = tracker or DEFAULT_TRACKER
    follower, overlay = create_tracker(name, enhancer=enhancer, weights=weights), Overlay()
    boxes, truth, seconds = [], [], []
    with (
        announcing_compilation(),
        replacing(video) as draft,
        VideoWriter(draft, SIZE, RATE, crf=23) as writer,
    ):
        for index, (image, true_box, moment) in enumerate(with_progress(night_flight(), "flying", FRAMES)):
            began = time.perf_counter()
            if true_box and not index:
                follower.init(image, true_box)
            result = follower.update(image, moment) if index else Result(true_box, 1.0)
            seconds.append(time.perf_counter() - began)
            writer.write(
                overlay.draw(image, TrackPoint(result.box, result.confidence, index, moment)), moment
            )
            boxes.append(result.box or (np.nan,) * 4)
            truth.append(true_box)
    score = score_boxes(np.array(boxes), np.array(truth))
    print(
        f"{name} on {FRAMES} frames: success AUC {score.auc:.1f}%, precision {score.precision:.1f}%, "
        f"median {1000 * np.median(seconds):.1f} ms a frame"
    )
    say(f"the video is {video}")


def _free_name() -> Path:
    names = (Path(f"tapetum-demo{f'-{number}' if number > 1 else ''}.mp4") for number in count(1))
    return next(name for name in names if not name.exists())


def register(app: typer.Typer) -> None:
    app.command()(demo)
