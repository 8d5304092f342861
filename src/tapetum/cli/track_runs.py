"""The two loops of `tapetum track`: over a recording, and over a live feed."""

from contextlib import ExitStack, closing
from itertools import chain
from threading import Event

import typer

from tapetum.cli.console import announcing_compilation, say, with_progress
from tapetum.cli.stopping import INTERRUPTED, stop_requests, until
from tapetum.cli.track_outputs import TrackOutputs
from tapetum.errors import MediaError
from tapetum.media import Feed, Source
from tapetum.pipeline import LiveRun, Run, in_order
from tapetum.pipeline.rendering import with_pictures


def track_recording(run: Run, outputs: TrackOutputs, filmed: Source | None) -> None:
    """`filmed` is the source, if the outputs need its pictures."""
    updates = run.updates()
    shown = with_progress(updates, "tracking", run.total)
    try:
        with announcing_compilation(), closing(updates), closing(shown):
            # The first step may compile for seconds, and has nothing to keep: Ctrl-C stops it at once.
            first = next(shown)
            with stop_requests() as stop, outputs:
                steps = in_order(until(stop, chain([first], shown)))
                for step, picture in with_pictures(filmed, steps) if filmed else steps:
                    outputs.write(step, picture)
    except MediaError as error:
        kept = f". The rows up to frame {outputs.last_frame} are kept" if outputs.count else ""
        raise MediaError(f"{error}{kept}") from None
    except BrokenPipeError:
        if outputs.files:  # or else the reader, like `head`, has all that was wanted
            say(f"standard output was closed, so the run stopped after {outputs.summary()}")
        raise
    _conclude(stop, outputs.summary())


def track_feed(
    feed: Feed,
    run: LiveRun,
    boxes: dict[int, list[str]],
    outputs: TrackOutputs,
    duration: float | None,
    mavlink: tuple[str, int] | None,
) -> None:
    """`mavlink` is an address and a system id."""
    with ExitStack() as stack:
        camera = None
        if mavlink:
            from tapetum.mavlink import TrackingCamera

            camera = stack.enter_context(TrackingCamera(mavlink[0], run, mavlink[1], say))
        with announcing_compilation():
            run.warm_up()
        stack.enter_context(feed)
        for target, box in boxes.items():
            run.select(target, box)
        steps = stack.enter_context(closing(run.steps(duration)))
        first = next(steps, None)
        with stop_requests() as stop, outputs:
            for live in until(stop, chain([first] if first else [], steps)):
                if camera:
                    camera.report(live.step.points, feed.size, has_video=bool(live.frame.picture))
                outputs.write(live.step, live.frame.picture, live.in_stream_pixels)
    _conclude(
        stop, outputs.summary(f"{feed.dropped} dropped", f"{feed.outages} outage{'s' * (feed.outages != 1)}")
    )


def _conclude(stop: Event, summary: str) -> None:
    say(f"{'interrupted after' if stop.is_set() else 'tracked'} {summary}")
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)
