"""Videos of a track, beside ffmpeg decoding and encoding with the same settings."""

import re

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK, LARGE, SMALL
from benchmarks.speed.measuring import beside
from benchmarks.tables import print_result

# Of the settings that x264 writes into its stream, those that decide its speed.
_SETTINGS = re.compile(rb" (?:cabac|ref|deblock|me|subme|8x8dct|bframes|crf)=[\w.:]+")


def check_floor(suite):
    """The floor means nothing unless ffmpeg encodes as tapetum does."""
    clip = suite.inputs.video(SMALL, 30)
    suite.run(programs.track(clip, suite.tracker, "--video", "ours.mp4"))
    suite.run(programs.ffmpeg_encoding(clip, "floor.mp4"))
    ours, floor = (
        _SETTINGS.findall((suite.scratch / name).read_bytes()) for name in ("ours.mp4", "floor.mp4")
    )
    if not ours or ours != floor:
        raise RuntimeError(f"tapetum encodes with {ours}, but programs.py has ffmpeg use {floor}")


def row(suite, clip):
    track = suite.scratch / "track.csv"
    suite.run(programs.track(clip, suite.tracker, "--out", track, "--force"))
    commands = {
        "ffmpeg": programs.ffmpeg_encoding(clip, "out.mp4"),
        "track": programs.track(clip, suite.tracker, "--video", "out.mp4"),
        "render": programs.tapetum("render", clip.path, track, "out.mp4"),
        "library": programs.library(
            "from pathlib import Path",
            "from tapetum import media, pipeline, tracks",
            f"source, track = media.open_source({str(clip.path)!r}), tracks.read_track({str(track)!r})",
            "for _ in pipeline.render(source, track, Path('out.mp4')): pass",
        ),
        "follow": programs.tapetum("render", clip.path, track, "out.mp4", "--follow", "1"),
    }
    costs = suite.race(commands, rounds=2 if clip.size[1] == 1080 else 1)
    floor = costs.pop("ffmpeg").seconds
    times = (beside(cost.seconds, floor) for cost in costs.values())
    ours = costs["track"]
    return [clip.title, f"{floor:.2f} s", *times, f"{ours.rate(clip.frames):.0f}", f"{ours.megabytes:.0f} MB"]


def main(suite):
    check_floor(suite)
    print_result(
        "Whole processes, and as multiples of ffmpeg decoding and encoding with the same settings. The last "
        "two columns are for `track --video`, once it has started.",
        [
            "source",
            "ffmpeg",
            "`track --video`",
            "`render`",
            "`pipeline.render`",
            "`render --follow`",
            "frames a second",
            "peak memory",
        ],
        (row(suite, clip) for clip in suite.videos((SMALL, 900), (DOWNLINK, 300), (LARGE, 90))),
    )
