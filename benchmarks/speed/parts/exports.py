"""A saved track in each format, beside a plain script that turns its CSV into JSON Lines."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL
from benchmarks.speed.layout import TARGETS
from benchmarks.speed.measuring import beside
from benchmarks.speed.saved import write_track
from benchmarks.tables import print_result

OUTPUTS = {
    "jsonl": "out.jsonl",
    "mot": "out.txt",
    "cvat": "out.xml",
    "coco": "out.json",
    "yolo": "out.zip",
    "otb": "out.zip",
}


def costs_for(suite, clip, targets, rounds):
    track = write_track(suite.scratch / "track.csv", clip, targets)
    commands = {"the script": programs.peer("json_lines", track, "out.jsonl")}
    for format, output in OUTPUTS.items():
        commands[f"`{format}`"] = programs.tapetum("export", clip.path, track, output, "--format", format)
    commands["`export_track`, `coco`"] = programs.library(
        "from tapetum import media, pipeline, tracks",
        f"source, track = media.open_source({str(clip.path)!r}), tracks.read_track({str(track)!r})",
        "pipeline.export_track(source, track, 'out.json', 'coco')",
    )
    return suite.race(commands, rounds)


def main(suite):
    cases = [(300, 1, 2), (3000, TARGETS, 1), (30_000, TARGETS, 1)]
    cases = [(suite.video(SMALL, frames), targets, rounds) for frames, targets, rounds in cases]
    columns = [costs_for(suite, *case) for case in cases]
    _, short, long = columns
    print_result(
        "Whole processes of `tapetum export` by frames and targets, and as multiples of a script that turns "
        "the CSV into JSON Lines with Python's own modules.",
        ["", *(f"{clip.frames:,} x {targets}" for clip, targets, _ in cases), "growth", "peak memory"],
        (
            [
                name,
                *(beside(costs[name].seconds, costs["the script"].seconds) for costs in columns),
                f"{long[name].seconds / short[name].seconds:.1f}x",
                f"{short[name].megabytes:.0f} and {long[name].megabytes:.0f} MB",
            ]
            for name in long
        ),
    )
