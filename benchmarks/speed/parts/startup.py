"""From a new process to its first answer."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.measuring import beside, cost_of
from benchmarks.tables import print_result


def main(suite):
    clip = suite.video(DOWNLINK, 300)
    track = programs.track(clip, suite.tracker, "--end", "1")
    # For each: a command, and its floor or peer.
    cases = {
        "`import tapetum`": (programs.library("import tapetum"), "Python alone"),
        "`tapetum --help`": (programs.tapetum("--help"), "Python alone"),
        "`tapetum frame`": (programs.tapetum("frame", clip.path, "frame.png"), "ffmpeg"),
        "`tapetum track`, two frames": (track, "importing its libraries"),
        "`tapetum.track`, two frames": (
            programs.library_track(clip, suite.tracker, end=1),
            "importing its libraries",
        ),
    }
    floors = {
        "Python alone": programs.library("pass"),
        "ffmpeg": programs.ffmpeg(clip, "-frames:v", "1", "frame.png"),
        "importing its libraries": programs.library("import av, cv2, numba, onnxruntime"),
        "the NanoTrack script": programs.nanotrack(clip, suite.nanotrack, frames=2),
    }
    costs = suite.race(floors | {name: command for name, (command, _) in cases.items()}, rounds=3)
    pairs = [(name, floor) for name, (_, floor) in cases.items()]
    if suite.nanotrack:
        pairs.append(("`tapetum track`, two frames", "the NanoTrack script"))
    if not suite.quick:
        first = "the first `tapetum track` after installing"
        costs[first] = cost_of(track, suite.scratch, NUMBA_CACHE_DIR=str(suite.scratch / "compiled"))
        pairs.append((first, "`tapetum track`, two frames"))
    print_result(
        f"Whole processes, on {clip.label}.",
        ["", "time", "peak memory", "beside", "its time"],
        (
            [
                name,
                beside(costs[name].seconds, costs[floor].seconds),
                f"{costs[name].megabytes:.0f} MB",
                floor,
                f"{costs[floor].seconds:.2f} s",
            ]
            for name, floor in pairs
        ),
    )
