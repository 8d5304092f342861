"""Pictures of how training is going."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tapetum.files import replacing


def draw_losses(losses: Sequence[float], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    steps, span = np.arange(1, len(losses) + 1), len(losses) // 20 + 1
    axes.plot(steps, losses, color="0.8", label="each step")
    axes.plot(steps[span - 1 :], np.convolve(losses, np.ones(span) / span, "valid"), label=f"mean of {span}")
    axes.set(xlabel="step", ylabel="loss")
    axes.legend()
    with replacing(path) as draft:
        figure.savefig(draft)
