"""Table I of the SCT paper: train each variant on one short schedule, then rank them by tracking.

python -m benchmarks.experiments.enhancer_ablation PAIRS SEQUENCES NANOTRACK_FOLDER WORK_FOLDER

It can be stopped and run again, since training and evaluation both resume.
"""

import shutil
import subprocess
import sys
from pathlib import Path

VARIANTS = {
    "whole": [],
    "no-channel-attention": ["--no-channel-attention"],
    "no-spatial-attention": ["--no-spatial-attention"],
    "no-attention": ["--no-channel-attention", "--no-spatial-attention"],
    "no-res-ffn": ["--no-res-ffn"],
    "no-denoise": ["--no-denoise"],
}
SCHEDULE = ["--epochs", "5", "--batch", "8", "--crop", "128", "--metering"]


def tapetum(*arguments):
    subprocess.run([sys.executable, "-m", "tapetum", *arguments], check=True)


def main(pairs, sequences, nanotrack, work):
    trackers = ["--tracker", "opencv:nano"]
    for name, switches in VARIANTS.items():
        model = work / f"{name}.onnx"
        if not model.exists():
            tapetum("train", "sct", pairs, "--out", work / name, *SCHEDULE, *switches)
            shutil.copy(work / name / "model-int8.onnx", model)
        trackers += ["--tracker", f"opencv:nano+{model}"]
    options = ["--weights", nanotrack, "--starts", "2", "--baseline", f"opencv:nano+{work / 'whole.onnx'}"]
    tapetum("eval", sequences, "--results", work / "results", *trackers, *options)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
