"""The plots of a ranking and of a sweep."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from tapetum.evaluation.entrants import show_value
from tapetum.evaluation.metrics import OVERLAPS, PIXELS, SIZES
from tapetum.evaluation.ranking import Ranking, Standing
from tapetum.evaluation.report.style import Pen
from tapetum.evaluation.sweeps import Sweep

_CURVES = {
    "auc": ("Success", "success_curve", OVERLAPS, "overlap threshold"),
    "precision": ("Precision", "precision_curve", PIXELS, "centre error threshold, pixels"),
    "norm_precision": (
        "Normalised precision",
        "norm_precision_curve",
        SIZES,
        "centre error threshold, box sizes",
    ),
}
_LEGEND_LETTERS = 60
"""How many fit under one panel."""


def curves(ranking: Ranking, pens: dict[str, Pen], subject: str, metrics: tuple[str, ...]) -> Figure:
    """A panel for each metric. The legend under it ranks the trackers, and gives each enhancer's gain."""
    standings = ranking.standings
    without = {enhanced: plain for plain, enhanced in ranking.enhancer_pairs()}
    longest = max(len(standing.name) + (17 if standing in without else 8) for standing in standings)
    columns = 2 if 2 * longest < _LEGEND_LETTERS else 1
    figure = Figure((4.4 * len(metrics), 3.6 + 0.17 * math.ceil(len(standings) / columns)))
    for axes, metric in zip(figure.subplots(1, len(metrics), squeeze=False)[0], metrics, strict=True):
        title, curve, thresholds, label = _CURVES[metric]
        for standing in sorted(standings, key=lambda standing: -getattr(standing.overall, metric)):
            legend = f"[{getattr(standing.overall, metric):.1f}] {standing.name}"
            if standing in without:
                legend += f" ({standing.percent_above(without[standing], metric):+.1f}%)"
            axes.plot(thresholds, getattr(standing.overall, curve), label=legend, **pens[standing.name])
        axes.set(title=f"{title}: {subject}", xlabel=label, ylabel="frames, %")
        axes.set(xlim=(0, thresholds[-1]), ylim=(0, 100))
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=columns)
    return figure


def enhancer_gains(pairs: list[tuple[Standing, Standing]], pens: dict[str, Pen]) -> Figure:
    """Precision against AUC, with an arrow from each tracker to itself with the enhancer."""
    figure = Figure((8, 4.6))
    axes = figure.subplots()
    for plain, enhanced in pairs:
        before, after = ((each.overall.auc, each.overall.precision) for each in (plain, enhanced))
        colour = pens[enhanced.name]["color"]
        gain = f"[{enhanced.percent_above(plain):+.1f}% AUC] {enhanced.name}"
        axes.plot(*before, "o", color=colour, alpha=0.4, markersize=8)
        axes.plot(*after, "*", color=colour, markersize=13, label=gain)
        axes.annotate("", after, before, arrowprops={"arrowstyle": "->", "color": colour, "shrinkB": 7})
    axes.set(title="Without (circles) and with (stars) the enhancer", xlabel="AUC, %", ylabel="precision, %")
    axes.margins(0.15)
    figure.legend(loc="outside right center")
    return figure


def accuracy_against_speed(standings: list[Standing], pens: dict[str, Pen]) -> Figure:
    figure = Figure((8, 4.2))
    axes = figure.subplots()
    for standing in standings:
        point = standing.fps or np.nan, standing.overall.auc
        label = f"[{point[0]:.0f} fps] {standing.name}"
        axes.plot(*point, "o", markersize=8, label=label, **pens[standing.name])
    axes.set(title="Accuracy against speed", xlabel="frames a second", ylabel="AUC, %", xscale="log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.15)
    figure.legend(loc="outside right center")
    return figure


def sweeps(results: list[tuple[Sweep, list[Standing]]], subject: str) -> Figure:
    """A column for each parameter. A band is the 95% interval of the difference from the best value."""
    figure = Figure((4.4 * len(results), 5))
    grid = figure.subplots(2, len(results), squeeze=False, sharex="col", sharey="row")
    for column, (sweep, standings) in zip(grid.T, results, strict=True):
        numeric = all(type(value) in (int, float) for value in sweep.values)
        order = np.argsort(sweep.values) if numeric else range(len(standings))
        places = [sweep.values[i] if numeric else show_value(sweep.values[i]) for i in order]
        for axes, metric in zip(column, ("auc", "precision"), strict=True):
            _sweep_panel(axes, places, [standings[i] for i in order], metric)
        column[1].set_xlabel(sweep.parameter)
    grid[0, 0].set_ylabel("AUC, %")
    grid[1, 0].set_ylabel("precision, %")
    figure.suptitle(
        f"{subject}\nBands: 95% interval of the difference from the best value (dashed)", fontsize=9
    )
    return figure


def _sweep_panel(axes: Axes, places: list[float | str], standings: list[Standing], metric: str) -> None:
    figures = [getattr(standing.overall, metric) for standing in standings]
    best = standings[int(np.argmax(figures))]
    gains = np.array([standing.gain_over(best, metric) for standing in standings], float)
    axes.plot(np.array(places), figures, "o-")
    axes.fill_between(np.array(places), max(figures) + gains[:, 1], max(figures) + gains[:, 2], alpha=0.15)
    axes.axhline(max(figures), color="grey", linestyle="--", linewidth=0.8)
