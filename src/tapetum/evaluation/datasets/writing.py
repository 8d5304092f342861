"""A labelled video in the plainest layout: `<name>.mp4`, with its boxes in `<name>.txt`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np

from tapetum.files import replacing
from tapetum.media import VideoWriter
from tapetum.simulate import LabelledFrame
from tapetum.tracks.box_files import format_boxes


def labelled_files(video: Path) -> list[Path]:
    return [video, video.with_suffix(".txt")]


@contextmanager
def labelled_video(
    video: Path, size: tuple[int, int], rate: Fraction | int, time_base: Fraction | None = None
) -> Iterator[Callable[[LabelledFrame], None]]:
    """A function that adds a frame. Both files appear only if the block ends without error."""
    boxes = []
    with (
        replacing(labelled_files(video)[1]) as boxes_draft,
        replacing(video) as video_draft,
        VideoWriter(video_draft, size, rate, time_base=time_base) as writer,
    ):

        def add(frame: LabelledFrame) -> None:
            writer.write(frame.image, frame.time)
            boxes.append(frame.box or (np.nan,) * 4)

        yield add
        boxes_draft.write_bytes(format_boxes(np.array(boxes)).encode())
