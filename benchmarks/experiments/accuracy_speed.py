"""Accuracy against speed, as a table and a plot.

python -m benchmarks.experiments.accuracy_speed PLOT.png SCORES.csv...

scores.py describes the files. Each must hold `csrt`: speeds are ratios to it within a file, so that files
from different machines compare. A tracker in several files is taken from the first.
"""

import sys
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from benchmarks.experiments.scores import PEOPLES_NIGHT, read_scores
from benchmarks.tables import print_table
from tapetum.evaluation.report.style import figure_bytes, plot_style

SETS = "drone", "general", "blur", "night", "dark", "shake", "vanish"
OURS = "fast", "accurate", "sdm", "staple"


def speed(sets, csrt):
    """On `drone`, so that CSRT need not run on the other sets."""
    theirs, ours = (fmean(score.ms for score in one["drone"].values()) for one in (csrt, sets))
    return theirs / ours


def standings(files):
    """For each tracker, its AUC by set and its speed."""
    found = {}
    for path in files:
        scores = read_scores(path)
        if "csrt" not in scores:
            sys.exit(f"{path} has no scores of csrt, to which speeds are relative")
        for name, sets in scores.items():
            if name in found or (name == "csrt" and len(sets) == 1):
                continue
            if missing := [kind for kind in (*SETS, PEOPLES_NIGHT) if kind not in sets]:
                print(f"{name} in {path} is left out: it lacks {', '.join(missing)}", file=sys.stderr)
                continue
            aucs = {kind: fmean(score.auc for score in sets[kind].values()) for kind in sets}
            aucs["mean"] = fmean(aucs[kind] for kind in SETS)
            aucs["mean, people's labels"] = aucs["mean"] + (aucs[PEOPLES_NIGHT] - aucs["night"]) / len(SETS)
            found[name] = aucs, speed(sets, scores["csrt"])
    return dict(sorted(found.items(), key=lambda item: -item[1][0]["mean"]))


def draw(found):
    figure = Figure(figsize=(6, 3.8))
    axes = figure.subplots()
    for name, (aucs, ratio) in found.items():
        colour = "C3" if name.partition("+")[0] in OURS else "#606060"
        axes.plot(ratio, aucs["mean"], "o", color=colour)
        axes.annotate(name, (ratio, aucs["mean"]), (6, -3), textcoords="offset points", color=colour)
    axes.set(xscale="log", xlabel="speed on one core, CSRT = 1", ylabel="success AUC (%), mean of seven sets")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.15, y=0.08)
    return figure


def main(plot, *files):
    found = standings(files)
    columns = *SETS, "mean", PEOPLES_NIGHT, "mean, people's labels"
    rows = [
        [f"`{name}`", *(f"{aucs[column]:.1f}" for column in columns), f"{ratio:.2f}"]
        for name, (aucs, ratio) in found.items()
    ]
    print_table(["tracker", *columns, "speed, CSRT = 1"], rows)
    with plot_style():
        plot.write_bytes(figure_bytes(draw(found), "png"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
