"""Whether a gain is real: the paired bootstrap over sequences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 4000


class Gain(NamedTuple):
    """A mean difference in points, with its 95% interval. One sequence gives no interval."""

    mean: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        return f"{self.mean:+.1f}" + ("" if self.low is None else f" [{self.low:+.1f}, {self.high:+.1f}]")


def paired_gain(ours: ArrayLike, theirs: ArrayLike) -> Gain:
    """From two trackers' figures on the same sequences. It is seeded, so that a table repeats."""
    differences = np.subtract(ours, theirs)
    count = len(differences)
    if count < 2:
        return Gain(float(differences.mean()), None, None)
    means = np.sort(_resamples(count) @ differences) / count
    tail = len(means) // 40
    return Gain(float(differences.mean()), float(means[tail]), float(means[-1 - tail]))


@lru_cache(maxsize=1)
def _resamples(count: int) -> NDArray[np.float64]:
    """How often each resample draws each sequence."""
    draws = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count), dtype=np.int32)
    draws += count * np.arange(_RESAMPLES, dtype=np.int32)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)
