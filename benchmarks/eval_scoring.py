"""Scoring speed beside got10k's own report, on the same files.

    python benchmarks/eval_scoring.py ANNO RESULTS

ANNO holds <sequence>.txt and RESULTS holds <tracker>/<sequence>.txt, all with commas. got10k draws no plots
and lists no frames here, which favours it. Times are the best of several, in CPU seconds.
"""

import argparse
import contextlib
import io
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROUNDS = 5


class Truth:
    """What got10k's report asks of a data set: the names, and each truth file read for each tracker."""

    def __init__(self, anno):
        self.files = sorted(anno.glob("*.txt"))
        self.seq_names = [file.stem for file in self.files]

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        file = self.files[index]
        truth = np.loadtxt(io.StringIO(file.read_text().replace(",", " ")))
        return [], truth[5:] if file.stem == "Tiger1" and len(truth) == 354 else truth


def with_got10k(anno, results):
    from got10k.experiments import ExperimentOTB

    experiment = ExperimentOTB.__new__(ExperimentOTB)
    experiment.nbins_iou, experiment.nbins_ce = 21, 51
    experiment.dataset, experiment.result_dir = Truth(anno), str(results)
    experiment.plot_curves = lambda *_: None
    with tempfile.TemporaryDirectory() as experiment.report_dir, contextlib.redirect_stdout(None):
        figures = experiment.report([folder.name for folder in results.iterdir()])
    return {name: 100 * each["overall"]["success_score"] for name, each in figures.items()}


def with_tapetum(anno, results):
    from tapetum.evaluation import open_dataset, rank

    return {each.name: each.overall.auc for each in rank(open_dataset(anno), results).standings}


def cpu_seconds(action):
    def clock():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    began = clock()
    action()
    return clock() - began


def compare(label, theirs, ours):
    times = np.min([(cpu_seconds(theirs), cpu_seconds(ours)) for _ in range(ROUNDS)], axis=0)
    print(f"{label}: got10k {times[0]:.3f} s, tapetum {times[1]:.3f} s, {times[0] / times[1]:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anno", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument(
        "--got10k-only", action="store_true", help="the command that tapetum's is timed against"
    )
    args = parser.parse_args()
    theirs = with_got10k(args.anno, args.results)
    if args.got10k_only:
        return
    ours = with_tapetum(args.anno, args.results)
    print(f"largest difference in AUC: {max(abs(ours[name] - theirs[name]) for name in theirs):.4f}")
    compare("library", *(lambda f=f: f(args.anno, args.results) for f in (with_got10k, with_tapetum)))
    commands = (
        [sys.executable, __file__, args.anno, args.results, "--got10k-only"],
        [sys.executable, "-m", "tapetum", "eval", args.anno, "--results", args.results],
    )
    compare("command", *(lambda c=c: subprocess.run(c, check=True, capture_output=True) for c in commands))


if __name__ == "__main__":
    main()
