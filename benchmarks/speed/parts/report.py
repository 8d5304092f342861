"""`tapetum eval --report`, beside got10k drawing its two plots."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL
from benchmarks.speed.measuring import beside
from benchmarks.speed.saved import write_ranked
from benchmarks.tables import print_result


def row(suite, clip, count):
    dataset, results = write_ranked(suite.scratch / str(count), clip, count)
    commands = {
        "got10k": programs.peer("got10k_report", dataset, results, "--plots"),
        "command": programs.tapetum("eval", dataset, "--results", results, "--report", "report"),
        "library": programs.library(
            "from pathlib import Path",
            "from tapetum.evaluation import open_dataset, rank",
            "from tapetum.evaluation.report.page import write_report",
            f"write_report(rank(open_dataset({str(dataset)!r}), {str(results)!r}), Path('report'))",
        ),
    }
    peer, *ours = suite.race(commands, rounds=1).values()
    times = (beside(cost.seconds, peer.seconds) for cost in ours)
    return [f"{count} x {clip.frames:,}", f"{peer.seconds:.2f} s", *times, f"{ours[0].megabytes:.0f} MB"]


def main(suite):
    clip = suite.jpegs(SMALL, 3000)
    print_result(
        "Whole processes on four trackers' results, by sequences and frames. got10k draws two plots; tapetum "
        "writes a page with plots, tables and close-ups, and each plot as a PDF.",
        ["data set", "got10k", "`tapetum eval --report`", "`write_report`", "peak memory"],
        (row(suite, clip, suite.count(count)) for count in (10, 100)),
    )
