"""What `tapetum eval` adds to decoding and tracking, and what a second job gains.

    python benchmarks/eval_runs.py DATASET [--tracker sdm] [--rounds 2]

DATASET holds <name>.mp4 with <name>.txt. Each figure is the best wall time of a whole process, so run it
on an idle machine with two cores.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def bare_loop(dataset, name):
    import av
    import cv2
    import numpy as np

    import tapetum

    cv2.setNumThreads(1)
    for video in sorted(dataset.glob("*.mp4")):
        tracker = tapetum.create_tracker(name)
        with av.open(str(video)) as container:
            container.streams.video[0].thread_count = 1
            converter = av.video.reformatter.VideoReformatter()
            pictures = container.decode(video=0)
            frames = (converter.reformat(each, format="bgr24", threads=1).to_ndarray() for each in pictures)
            tracker.init(next(frames), np.loadtxt(video.with_suffix(".txt"), delimiter=",")[0])
            for frame in frames:
                tracker.update(frame)


def seconds(*arguments):
    began = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def one_round(dataset, tracker):
    times = [seconds(__file__, dataset, "--tracker", tracker, "--bare")]
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as results:
            command = ["-m", "tapetum", "eval", dataset, "--results", results, "--tracker", tracker]
            times.append(seconds(*command, "--jobs", jobs))
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--tracker", default="sdm")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--bare", action="store_true", help="only decode and track")
    args = parser.parse_args()
    if args.bare:
        bare_loop(args.dataset, args.tracker)
    else:
        rounds = [one_round(args.dataset, args.tracker) for _ in range(args.rounds)]
        bare, one, two = map(min, zip(*rounds, strict=True))
        print(f"decoding and tracking alone: {bare:.2f} s")
        print(f"eval, one job: {one:.2f} s ({100 * (one / bare - 1):+.1f}%)")
        print(f"eval, two jobs: {two:.2f} s ({one / two:.2f}x)")
