"""How plots look, and how they become bytes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from tapetum.evaluation.ranking import Ranking

Pen = dict[str, Any]
"""A tracker's colour and dashes, as Matplotlib's keyword arguments."""

# Green is kept for the truth.
_COLOURS = ("#d62728", "#1f77b4", "#ff7f0e", "#9467bd", "#17becf", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22")
_DASHES = ("-", "-.", ":")
TRUTH = "#2ca02c"

_SETTINGS: dict[Any, Any] = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "tapetum",
    "text.parse_math": False,  # a $ in a name stays a $
    "text.usetex": False,
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Figures are both made and saved within this block."""
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        # The page leaves letters to the browser's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def figure_bytes(figure: Figure, kind: str) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format=kind, dpi=130)
    figure.set_layout_engine("none")  # laying out is half the work, and holds for the next format
    return data.getvalue()


def pens(ranking: Ranking) -> dict[str, Pen]:
    """One for each tracker, in order of rank. A tracker without its enhancer is a pale, dashed twin."""
    pairs = ranking.enhancer_pairs()
    twins = {plain.name: enhanced.name for plain, enhanced in reversed(pairs)}
    names = (standing.name for standing in ranking.standings if standing.name not in twins)
    chosen: dict[str, Pen] = {
        name: {"color": _COLOURS[i % len(_COLOURS)], "linestyle": _DASHES[i // len(_COLOURS) % len(_DASHES)]}
        for i, name in enumerate(names)
    }
    for plain, enhanced in sorted(twins.items(), key=lambda twin: -len(twin[0])):
        chosen[plain] = chosen[enhanced] | {"linestyle": "--", "alpha": 0.6}
    return {standing.name: chosen[standing.name] for standing in ranking.standings}
