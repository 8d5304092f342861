"""Figure 7 of the SCT paper: each tracker with and without SCT, on real and on simulated night.

python -m benchmarks.experiments.enhancer_trackers PLOT.png SCORES.csv...

The files, which scores.py describes, hold pairs of trackers named NAME+none and NAME+sct.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.experiments.scores import PEOPLES_NIGHT, read_scores
from benchmarks.tables import print_table
from tapetum.evaluation.bootstrap import paired_gain
from tapetum.evaluation.report.style import figure_bytes, plot_style

SETS = "dark", "night", PEOPLES_NIGHT


def paired(scores, name, kind):
    """The AUCs without and with SCT, on the same sequences."""
    try:
        plain, enhanced = (scores[f"{name}+{enhancer}"][kind] for enhancer in ("none", "sct"))
        return np.array([(score.auc, enhanced[sequence].auc) for sequence, score in plain.items()]).T
    except KeyError as missing:
        sys.exit(f"{name} lacks scores for {missing}")


def draw(results):
    figure = Figure(figsize=(10, 3))
    places = np.arange(len(results))
    for axes, kind in zip(figure.subplots(1, len(SETS), sharex=True, sharey=True), SETS, strict=True):
        plain, enhanced = np.array([sets[kind].mean(axis=1) for sets in results.values()]).T
        for offset, values, label, colour in (
            (-0.2, plain, "alone", "#b0b0b0"),
            (0.2, enhanced, "SCT", "C0"),
        ):
            bars = axes.barh(places + offset, values, 0.4, label=label, color=colour)
            axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
        axes.set(title=kind, xlabel="success AUC (%)", xlim=(0, 100), ylim=(len(places) - 0.5, -0.5))
        axes.set(axisbelow=True, yticks=places, yticklabels=results)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    return figure


def main(plot, *files):
    scores = read_scores(*files)
    names = [name.removesuffix("+sct") for name in scores if name.endswith("+sct")]
    if not names:
        sys.exit("no tracker in these files is named NAME+sct")
    results = {name: {kind: paired(scores, name, kind) for kind in SETS} for name in names}
    rows = []
    for name, sets in results.items():
        rows.append([f"`{name}`"])
        for plain, enhanced in sets.values():
            rows[-1] += f"{plain.mean():.1f}", str(paired_gain(enhanced, plain))
    print_table(["tracker", *(title for kind in SETS for title in (kind, "gain from `sct`"))], rows)
    with plot_style():
        plot.write_bytes(figure_bytes(draw(results), "png"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
