"""Ten times the input may cost eleven times the time, and no more memory."""

from functools import partial

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL
from benchmarks.speed.saved import write_track
from benchmarks.tables import print_result


def row(suite, name, command, make_clip, frames):
    clips = [make_clip(SMALL, count) for count in (frames, 10 * frames)]
    short, long = suite.race({clip.frames: command(clip) for clip in clips}, rounds=1).values()
    return [
        name,
        " and ".join(f"{clip.frames:,}" for clip in clips),
        f"{short.seconds:.1f} and {long.seconds:.1f} s",
        f"{long.seconds / short.seconds:.1f}x",
        f"{long.processor / short.processor:.1f}x",
        f"{short.megabytes:.0f} and {long.megabytes:.0f} MB",
    ]


def main(suite):
    def track(*options):
        return lambda clip: programs.track(clip, suite.tracker, *options)

    def render(clip):
        saved = write_track(suite.scratch / f"{clip.frames}.csv", clip, 1)
        return programs.tapetum("render", clip.path, saved, "out.mp4")

    def enhance(clip):
        return programs.tapetum("enhance", clip.path, "out.mp4", "--enhancer", "sct-lite")

    cases = {
        "ffmpeg decoding": (programs.ffmpeg_decoding, suite.video, 3000),
        "`tapetum track`": (track(), suite.video, 3000),
        "`tapetum.track`": (partial(programs.library_track, tracker=suite.tracker), suite.video, 300),
        "`track`, on a JPEG folder": (track(), suite.jpegs, 3000),
        "`track --video`": (track("--video", "out.mp4"), suite.video, 300),
        "`render`": (render, suite.video, 300),
        "`enhance`, with `sct-lite`": (enhance, suite.video, 300),
    }
    print_result(
        f"Whole processes, on {SMALL.label}.",
        ["", "frames", "time", "growth", "growth of processor time", "peak memory"],
        (row(suite, name, *case) for name, case in cases.items()),
    )
