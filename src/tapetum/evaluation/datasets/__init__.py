"""Data sets as their makers ship them."""

from tapetum.evaluation.datasets.layouts import open_dataset
from tapetum.evaluation.datasets.sequence import Dataset, Sequence

__all__ = ["Dataset", "Sequence", "open_dataset"]
