"""`tapetum demo`."""

import time
from collections.abc import Generator
from contextlib import nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli.console import say
from tapetum.cli.options import Force, Weights
from tapetum.cli.stopping import work_through
from tapetum.files import check_outputs, replacing


def demo(
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The video to write.", show_default="tapetum-demo.mp4")
    ] = None,
    footage: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the bare video, with its true boxes beside it."),
    ] = None,
    tracker: Annotated[str | None, typer.Option(metavar="NAME", help="As for `tapetum track`.")] = None,
    enhancer: Annotated[str | None, typer.Option(metavar="NAME", help="As for `tapetum track`.")] = None,
    weights: Weights = None,
    force: Force = False,
) -> None:
    """Render a drone flight at night, track a car through it, and score the track. Nothing is downloaded."""
    import numpy as np

    from tapetum.evaluation import score_boxes
    from tapetum.evaluation.datasets.writing import labelled_files, labelled_video
    from tapetum.media import VideoFrame, VideoWriter
    from tapetum.media.overlay import Overlay
    from tapetum.media.writer import check_video_name
    from tapetum.pipeline.crew import Crew
    from tapetum.simulate.scene import FRAMES, RATE, SIZE, night_flight
    from tapetum.trackers import DEFAULT_TRACKER, create_tracker

    video = video or _free_name()
    for path in filter(None, (video, footage)):
        check_video_name(path)
    check_outputs([video, *(labelled_files(footage) if footage else ())], force=force)
    name = tracker or DEFAULT_TRACKER
    make_tracker = partial(create_tracker, name, enhancer=enhancer, weights=weights)
    crew, overlay = Crew(make_tracker, [make_tracker()]), Overlay()
    boxes, truth, seconds = [], [], []

    def fly() -> Generator[None]:
        with (
            replacing(video) as draft,
            VideoWriter(draft, SIZE, RATE, crf=23) as writer,
            labelled_video(footage, SIZE, RATE) if footage else nullcontext(lambda _: None) as keep,
        ):
            for index, frame in enumerate(night_flight()):
                picture, began = VideoFrame(index, frame.time, frame.image), time.perf_counter()
                (point,) = crew.step(picture, {} if index else {1: frame.box}).values()
                seconds.append(time.perf_counter() - began)
                writer.write(overlay.draw(frame.image, point), frame.time)
                keep(frame)
                boxes.append(point.box or (np.nan,) * 4)
                truth.append(frame.box)
                yield

    work_through(fly(), "flying", FRAMES)
    score = score_boxes(np.array(boxes), np.array(truth))
    print(
        f"{name} on {FRAMES} frames: success AUC {score.auc:.1f}%, precision {score.precision:.1f}%, "
        f"median {1000 * np.median(seconds):.1f} ms a frame"
    )
    say(f"the video is {video}")


def _free_name() -> Path:
    names = (Path(f"tapetum-demo{f'-{number}' if number > 1 else ''}.mp4") for number in count(1))
    return next(name for name in names if not name.exists())
