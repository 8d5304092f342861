"""How often the boxes of `fast` are right, by the confidence that it gives them.

python -m benchmarks.experiments.confidence DATASET
"""

import sys
from itertools import pairwise

import cv2
import numpy as np

import tapetum
from benchmarks.tables import print_table
from tapetum.evaluation.datasets import open_dataset

EDGES = 0, 0.3, 0.5, 0.7, 0.9, 1


def verdicts(sequence):
    """For each box after the first: its confidence, and whether it overlaps the target by over half."""
    source, first = sequence.open()
    frames = source.frames(first, first + len(sequence.truth) - 1, threaded=False)
    tracker = tapetum.create_tracker()
    tracker.init(next(frames).image, sequence.truth[0])
    for frame, truth in zip(frames, sequence.truth[1:], strict=True):
        result = tracker.update(frame.image, frame.time)
        if result.box:
            yield result.confidence, np.isfinite(truth).all() and result.box.iou(tapetum.Box(*truth)) > 0.5


if __name__ == "__main__":
    cv2.setNumThreads(1)
    boxes = np.array([box for sequence in open_dataset(sys.argv[1]).sequences for box in verdicts(sequence)])
    groups = [boxes[(low < boxes[:, 0]) & (boxes[:, 0] <= high)] for low, high in pairwise(EDGES)]
    print_table(
        ["confidence", *(f"{low} to {high}" for low, high in pairwise(EDGES))],
        [
            ["boxes", *(f"{len(group):,}" for group in groups)],
            ["mean confidence", *(f"{group[:, 0].mean():.2f}" for group in groups)],
            ["share that is right", *(f"{group[:, 1].mean():.2f}" for group in groups)],
        ],
    )
