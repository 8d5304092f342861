"""Night footage made brighter, beside ffmpeg with no filter and with a gamma curve."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK, LARGE, SMALL
from benchmarks.speed.measuring import beside
from benchmarks.speed.parts.overlay import check_floor
from benchmarks.tables import print_result


def at_night(format):
    return format._replace(light="night")


def row(suite, clip):
    output = "out" if clip.path.is_dir() else "out.mp4"

    def ffmpeg(*filters):
        if clip.path.is_dir():
            return programs.ffmpeg(clip, *filters, "-q:v", "2", "%06d.jpg")
        return programs.ffmpeg_encoding(clip, output, *filters)

    commands = {
        "ffmpeg": ffmpeg(),
        "gamma": ffmpeg("-vf", "eq=gamma=2.2"),
        "sct-lite": programs.tapetum("enhance", clip.path, output, "--enhancer", "sct-lite"),
        "sct": programs.tapetum("enhance", clip.path, output),
        "library": programs.library(
            "from tapetum.enhance_files import Enhancement",
            f"Enhancement({str(clip.path)!r}, {output!r}, 'sct').run()",
        ),
    }
    costs = suite.race(commands, rounds=2 if clip.size[1] == 1080 else 1)
    floor = costs.pop("ffmpeg").seconds
    times = (beside(cost.seconds, floor) for cost in costs.values())
    return [clip.title, f"{floor:.2f} s", *times, f"{costs['sct'].megabytes:.0f} MB"]


def main(suite):
    check_floor(suite)
    clips = suite.videos((at_night(SMALL), 300), (at_night(DOWNLINK), 150), (at_night(LARGE), 60))
    clips += [] if suite.clip else [suite.jpegs(at_night(DOWNLINK), 60)]
    print_result(
        "Whole processes, and as multiples of ffmpeg decoding and encoding with the same settings. A bright "
        "picture is slower to encode than a dark one, which the gamma curve shows.",
        [
            "source",
            "ffmpeg",
            "ffmpeg with gamma",
            "`enhance`, `sct-lite`",
            "`enhance`, `sct`",
            "`Enhancement`, `sct`",
            "peak memory",
        ],
        (row(suite, clip) for clip in clips),
    )
