"""A start late in a long file."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.layout import RATE, box_of
from benchmarks.tables import print_result


def costs_from(suite, clip, start):
    clip, time = clip._replace(box=box_of(0, start, clip.size)), f"{start / RATE:.3f}"
    commands = {
        "ffmpeg `-ss`, to a PNG": programs.ffmpeg(clip, "-frames:v", "1", "frame.png", reading=["-ss", time]),
        "`tapetum frame`": programs.tapetum("frame", clip.path, "frame.png", "--start", start),
        "`tapetum track`": programs.track(clip, suite.tracker, "--start", start, "--end", start + 1),
        "`tapetum track`, by time": programs.track(
            clip, suite.tracker, "--start", f"{time}s", "--end", start + 1
        ),
        "`tapetum.track`": programs.library_track(clip, suite.tracker, start=start, end=start + 1),
        "the NanoTrack script": programs.nanotrack(clip, suite.nanotrack, start=start, frames=2),
    }
    return suite.race(commands, rounds=2)


def main(suite):
    clip = suite.video(DOWNLINK, 30_000)
    late = clip.frames - RATE // 2  # midway between two keyframes
    near, far = (costs_from(suite, clip, start) for start in (0, late))
    print_result(
        f"Whole processes that read a frame or two of {clip.title}.",
        ["", "from frame 0", f"from frame {late:,}", "the seek"],
        (
            [
                name,
                *(f"{value:.2f} s" for value in (first.seconds, last.seconds, last.seconds - first.seconds)),
            ]
            for (name, first), last in zip(near.items(), far.values(), strict=True)
        ),
    )
