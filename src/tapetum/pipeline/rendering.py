"""A track as a video: drawn on its source, or as a crop that follows one target."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from tapetum.box import Box
from tapetum.enhancers import EnhancerChoice, create_enhancer
from tapetum.enhancers.steady import Steady
from tapetum.errors import InputError
from tapetum.files import OnUnfinished, replacing
from tapetum.frame import Bgr
from tapetum.media import Source, VideoFrame, VideoWriter
from tapetum.media.closeup import CloseUp
from tapetum.media.overlay import Overlay
from tapetum.media.writer import check_video_name
from tapetum.pipeline.exporting import check_belongs
from tapetum.tracks import Step, Track


def render(
    source: Source,
    track: Track,
    path: str | Path,
    *,
    follow: int | None = None,
    enhancer: EnhancerChoice | None = None,
    side: int = 512,
    on_unfinished: OnUnfinished = None,
) -> Generator[int]:
    """Write the frames of `track.frames`, yielding each one's number.

    With a target's id as `follow`, the video is a square crop of `side` pixels, brightened if dark.
    Stopping early leaves no file, unless `on_unfinished` waits to be told the name that it is kept under.
    """
    path = Path(path)
    check_video_name(path)
    check_belongs(source, track)
    if enhancer is None:
        enhancer = "none" if follow is None else "auto"
    brighten, overlay = Steady(create_enhancer(enhancer)), Overlay(track.labels)
    closeup = None if follow is None else CloseUp(_first_box(track, follow), side)

    def paint(frame: VideoFrame) -> Bgr:
        points = next((step.points for step in track.steps(frame.index, frame.index + 1)), {})
        if closeup and follow is not None:
            return brighten(closeup.cut(frame.image, points[follow].box if follow in points else None))
        return overlay.draw_all(frame.image if enhancer == "none" else brighten(frame.image), points)

    def written() -> Generator[int]:
        size = (side, side) if closeup else source.size
        with (
            replacing(path, on_unfinished) as draft,
            VideoWriter(draft, size, source.rate, time_base=source.time_base) as writer,
            closing(source.frames(track.frames[0], track.frames[-1])) as frames,
        ):
            for frame in frames:
                writer.write(paint(frame), frame.time)
                yield frame.index

    return written()


def with_pictures(
    source: Source, steps: Iterable[tuple[Step, VideoFrame | None]]
) -> Generator[tuple[Step, VideoFrame]]:
    """What `in_order` gives, with a second decode for the steps that had to wait."""
    again = None
    with ExitStack() as stack:
        for step, picture in steps:
            while picture is None or picture.index < step.frame:
                again = again or stack.enter_context(closing(source.frames(step.frame)))
                picture = next(again)
            yield step, picture


def _first_box(track: Track, target: int) -> Box:
    if box := next((point.box for point in track.points(target) if point.box), None):
        return box
    ids = ", ".join(map(str, track.targets))
    raise InputError(f"the track has no box of a target {target}; its ids are {ids}")
