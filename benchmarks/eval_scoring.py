"""Scoring speed beside got10k's own report, on the same files.

    python benchmarks/eval_scoring.py ANNO RESULTS

ANNO holds <sequence>.txt, and RESULTS holds <tracker>/<sequence>.txt with commas. got10k insists on frames,
so the truth is first laid out as OTB ships it, with empty images. Its plots are turned off. Times are the
best of several, in CPU seconds.
"""

import argparse
import contextlib
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

ROUNDS = 5


def lay_out(anno, root):
    for file in anno.glob("*.txt"):
        rows = [",".join(line.replace(",", " ").split()) for line in file.read_text().strip().splitlines()]
        rows = rows[5:] if file.stem == "Tiger1" and len(rows) == 354 else rows
        (root / file.stem / "img").mkdir(parents=True)
        (root / file.stem / "groundtruth_rect.txt").write_text("\n".join(rows))
        for number in range(len(rows)):
            (root / file.stem / "img" / f"{number + 1:04}.jpg").touch()


def with_got10k(root, results, lists_frames=True):
    from got10k.datasets import DTB70
    from got10k.experiments import ExperimentDTB70

    class TruthOnly(DTB70):
        def __getitem__(self, index):
            return [], np.loadtxt(self.anno_files[index], delimiter=",")

    experiment = ExperimentDTB70(str(root))
    experiment.dataset = (DTB70 if lists_frames else TruthOnly)(str(root))
    experiment.result_dir, experiment.plot_curves = str(results), lambda *_: None
    with tempfile.TemporaryDirectory() as experiment.report_dir, contextlib.redirect_stdout(None):
        figures = experiment.report([folder.name for folder in results.iterdir()])
    return {name: 100 * each["overall"]["success_score"] for name, each in figures.items()}


def with_tapetum(root, results):
    from tapetum.evaluation import open_dataset, rank

    return {each.name: each.overall.auc for each in rank(open_dataset(root), results).standings}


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


def measure(root, results):
    theirs, ours = partial(with_got10k, root, results), partial(with_tapetum, root, results)
    their_auc, our_auc = theirs(), ours()
    print(
        f"largest difference in AUC: {max(abs(our_auc[name] - auc) for name, auc in their_auc.items()):.4f}"
    )
    compare("library", theirs, ours)
    compare("library, got10k spared listing the frames", partial(theirs, lists_frames=False), ours)
    python = partial(subprocess.run, check=True, capture_output=True)
    compare(
        "command",
        partial(python, [sys.executable, __file__, root, results, "--got10k-only"]),
        partial(python, [sys.executable, "-m", "tapetum", "eval", root, "--results", results]),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anno", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--got10k-only", action="store_true", help="what tapetum's command is timed against")
    args = parser.parse_args()
    if args.got10k_only:
        with_got10k(args.anno, args.results)
    else:
        with tempfile.TemporaryDirectory() as folder:
            lay_out(args.anno, Path(folder))
            measure(Path(folder), args.results)
