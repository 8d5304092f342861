"""What timestamps are worth: labelled videos with stretches of frames cut out, tracked with and without them.

python -m benchmarks.experiments.dropped_frames DATASET
"""

import sys
from statistics import fmean

import cv2
import numpy as np

import tapetum
from tapetum.evaluation import score_boxes
from tapetum.evaluation.datasets import open_dataset

GAP_CHANCE, GAP_FRAMES = 0.05, (3, 12)
SEEDS = range(3)


def kept_rows(count, seed):
    rng, row, rows = np.random.default_rng(seed), 0, []
    while row < count:
        rows.append(row)
        row += 1 + (rng.integers(*GAP_FRAMES, endpoint=True) if rng.random() < GAP_CHANCE else 0)
    return rows


def aucs(sequence):
    """The mean over the seeds with timestamps, and without."""
    source, first = sequence.open()
    rows = {seed: kept_rows(len(sequence.truth), seed) for seed in SEEDS}
    runs = {(timed, seed): (tapetum.create_tracker(), []) for timed in (True, False) for seed in SEEDS}
    for row, frame in enumerate(source.frames(first, first + len(sequence.truth) - 1, threaded=False)):
        for (timed, seed), (tracker, boxes) in runs.items():
            if row == 0:
                tracker.init(frame.image, sequence.truth[0])
                boxes.append(sequence.truth[0])
            elif row in rows[seed]:
                boxes.append(tracker.update(frame.image, frame.time if timed else None).box or [np.nan] * 4)
    return [
        fmean(score_boxes(np.array(runs[timed, seed][1]), sequence.truth[rows[seed]]).auc for seed in SEEDS)
        for timed in (True, False)
    ]


if __name__ == "__main__":
    cv2.setNumThreads(1)
    timed, untimed = np.mean([aucs(sequence) for sequence in open_dataset(sys.argv[1]).sequences], 0)
    print(f"success AUC {timed:.1f} with timestamps, {untimed:.1f} without")
