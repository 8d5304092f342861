"""Ranking four trackers' saved results, beside got10k on the same files."""

import json
from functools import partial

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL
from benchmarks.speed.measuring import milliseconds
from benchmarks.speed.peers.got10k_report import success_aucs
from benchmarks.speed.saved import write_ranked
from benchmarks.tables import print_result
from tapetum.evaluation import open_dataset, rank

SEQUENCES = 100


def rows(suite, clip, count):
    dataset, results = write_ranked(suite.scratch / str(clip.frames), clip, count)
    commands = {
        "got10k": programs.peer("got10k_report", dataset, results),
        "tapetum": programs.tapetum("eval", dataset, "--results", results),
    }
    theirs, ours = suite.race(commands, rounds=2).values()

    def ranking():
        return rank(open_dataset(dataset), results)

    aucs = json.loads(theirs.output)
    apart = max(abs(aucs[standing.name] - standing.overall.auc) for standing in ranking().standings)
    calls = {
        "tapetum": ranking,
        "library": partial(success_aucs, dataset, results),
        "library, if got10k is spared listing the frames": partial(
            success_aucs, dataset, results, lists_frames=False
        ),
    }
    times = {name: value / 1000 for name, value in milliseconds(calls, suite.rounds(2), 1).items()}
    in_library = times.pop("tapetum")
    pairs = {"command": (theirs.seconds, ours.seconds)} | {name: (times[name], in_library) for name in times}
    for name, (peer, own) in pairs.items():
        size = f"{count} x {clip.frames:,}"
        yield [size, name, f"{peer:.2f} s", f"{own:.2f} s", f"{peer / own:.1f}x", f"{apart:.4f}"]


def main(suite):
    clips = [suite.jpegs(SMALL, frames) for frames in (300, 3000)]
    print_result(
        "Four trackers' results, by sequences and frames. got10k's plots are off.",
        ["data set", "", "got10k", "tapetum", "times as fast", "largest difference in AUC"],
        (row for clip in clips for row in rows(suite, clip, suite.count(SEQUENCES))),
    )
