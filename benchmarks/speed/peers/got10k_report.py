"""got10k's report on a data set laid out as DTB70. It prints each tracker's success AUC as JSON.

python got10k_report.py DATASET RESULTS [--plots]
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from got10k.datasets import DTB70
from got10k.experiments import ExperimentDTB70


class TruthOnly(DTB70):
    def __getitem__(self, index):
        return [], np.loadtxt(self.anno_files[index], delimiter=",")


def success_aucs(dataset, results, *, plots=False, lists_frames=True):
    experiment = ExperimentDTB70(str(dataset))
    experiment.result_dir = str(results)
    if not lists_frames:
        experiment.dataset = TruthOnly(str(dataset))
    if not plots:
        experiment.plot_curves = lambda *_: None
    with tempfile.TemporaryDirectory() as experiment.report_dir, contextlib.redirect_stdout(None):
        figures = experiment.report([folder.name for folder in Path(results).iterdir()])
    return {name: 100 * each["overall"]["success_score"] for name, each in figures.items()}


if __name__ == "__main__":
    print(json.dumps(success_aucs(*sys.argv[1:3], plots="--plots" in sys.argv)))
