"""Harder versions of labelled videos, as a data set that `tapetum eval` reads."""

import zlib
from collections.abc import Collection, Generator
from contextlib import closing
from pathlib import Path

import numpy as np

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.evaluation.datasets import Dataset, Sequence
from tapetum.evaluation.datasets.writing import labelled_files, labelled_video
from tapetum.files import check_outputs, is_video
from tapetum.media.writer import check_video_name
from tapetum.simulate import LabelledFrame, degrade


def plan_outputs(dataset: Dataset, output: Path, *, force: bool) -> dict[Sequence, Path]:
    """Each sequence's video: `output` itself if it names one, or else in that folder, which is made."""
    if is_video(output) and not output.is_dir():
        check_video_name(output)
        if len(dataset.sequences) > 1:
            raise InputError(f"{dataset.name} has {len(dataset.sequences)} sequences; name a folder for them")
        videos = {dataset.sequences[0]: output}
    else:
        output.mkdir(parents=True, exist_ok=True)
        videos = {sequence: output / f"{sequence.name}.mp4" for sequence in dataset.sequences}
    for sequence, video in videos.items():
        check_outputs(
            labelled_files(video), filter(None, [sequence.footage, sequence.truth_file]), force=force
        )
    return videos


def write_degraded(
    sequence: Sequence, video: Path, effects: Collection[str], strength: float, seed: int
) -> Generator[None]:
    """Write the video, and its boxes in a .txt beside it. It yields after each frame that it writes."""
    source, offset = sequence.open()
    # The name is part of the seed, so that the sequences of a set do not all meet the same wind and lamps.
    seed = seed << 32 | zlib.crc32(sequence.name.encode())
    truth = (None if np.isnan(row[0]) else Box(*row.tolist()) for row in sequence.truth)
    with (
        closing(source.frames(offset, offset + len(sequence.truth) - 1)) as frames,
        labelled_video(video, source.size, source.rate, source.time_base) as add,
    ):
        clip = (LabelledFrame(frame.image, box, frame.time) for frame, box in zip(frames, truth, strict=True))
        for frame in degrade(clip, effects, strength, seed):
            add(frame)
            yield
