"""One target, between ffmpeg decoding alone and a plain script."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK, LARGE, RECORDING, SMALL
from benchmarks.tables import print_result


def share_tracking(cost):
    """Of the rows that `tapetum track` printed. A lost target would make the timing a different one."""
    rows = cost.output.splitlines()[1:]
    return f"{sum(row.endswith(',tracking') for row in rows) / len(rows):.0%}"


def row(suite, clip):
    commands = {
        "ffmpeg": programs.ffmpeg_decoding(clip),
        "command": programs.track(clip, suite.tracker),
        "library": programs.library_track(clip, suite.tracker),
        "script": programs.nanotrack(clip, suite.nanotrack),
    }
    costs = suite.race(commands, rounds=3 if clip.size[1] == 1080 and clip.path.is_file() else 2)
    rates = {name: cost.rate(clip.frames) for name, cost in costs.items()}
    ours, script = costs["command"], rates.get("script")
    return [
        clip.title,
        f"{rates['ffmpeg']:.0f}",
        *(f"{rates[name]:.0f} ({rates[name] / rates['ffmpeg']:.0%})" for name in ("command", "library")),
        script and f"{script:.0f}",
        script and f"{rates['command'] / script:.2f}x",
        f"{ours.start_up:.2f} s",
        f"{ours.megabytes:.0f} MB",
        share_tracking(ours),
    ]


def main(suite):
    clips = suite.videos((SMALL, 1500), (DOWNLINK, 900), (RECORDING, 450), (LARGE, 150))
    clips += [] if suite.clip else [suite.jpegs(RECORDING, 300)]
    script = "reads with OpenCV and tracks with NanoTrack" if suite.nanotrack else "needs --nanotrack"
    print_result(
        f"Frames a second with `{suite.tracker}`, from the first row to the last. In brackets is the share "
        f"of ffmpeg's rate. The script {script}.",
        [
            "source",
            "ffmpeg decoding",
            "`tapetum track`",
            "`tapetum.track`",
            "script",
            "command / script",
            "first row",
            "peak memory",
            "tracking",
        ],
        (row(suite, clip) for clip in clips),
    )
