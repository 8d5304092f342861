"""Benchmarks: data sets, runs, scores and reports.

Scoring needs NumPy alone, so Numba, OpenCV and FFmpeg are imported only where frames are read.
"""

from tapetum.evaluation.datasets import Dataset, Sequence, open_dataset
from tapetum.evaluation.metrics import Absent, Score, score_boxes
from tapetum.evaluation.ranking import Ranking, rank

__all__ = ["Absent", "Dataset", "Ranking", "Score", "Sequence", "open_dataset", "rank", "score_boxes"]
