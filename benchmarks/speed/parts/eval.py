"""What `tapetum eval` adds to decoding and tracking, and what a second job gains."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL
from benchmarks.speed.measuring import beside
from benchmarks.speed.saved import write_videos
from benchmarks.tables import print_result

VIDEOS = 12


def main(suite):
    clip = suite.video(SMALL, 300)
    dataset = write_videos(suite.scratch / "data", clip, VIDEOS)
    command = programs.tapetum("eval", dataset, "--results", "results", "--tracker", suite.tracker)
    bare = "a bare loop that decodes and tracks on one thread"
    commands = {
        bare: programs.peer("bare_loop", dataset, suite.tracker),
        "`tapetum eval`": command,
        "`tapetum eval --jobs 2`": [*command, "--jobs", "2"],
        "`plan_runs`, on two processes": programs.library(
            "from pathlib import Path",
            "from tapetum.evaluation import entrants, open_dataset, runs, workers",
            f"dataset, entrant = open_dataset({str(dataset)!r}), entrants.Entrant({suite.tracker!r})",
            "with workers.LocalProcesses(2) as executor:",
            "    list(runs.plan_runs(dataset, [entrant], Path('results'), executor).execute(executor))",
        ),
    }
    costs = suite.race(commands, rounds=2)
    print_result(
        f"Whole processes with `{suite.tracker}`, on {VIDEOS} videos of {clip.title}.",
        ["", "time"],
        ([name, beside(cost.seconds, costs[bare].seconds)] for name, cost in costs.items()),
    )
