"""Several targets in one pass, and the passes that run backwards."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.layout import TARGETS, box_of
from benchmarks.speed.measuring import beside
from benchmarks.speed.parts.track import share_tracking
from benchmarks.tables import print_result


def commands(suite, clip, name, keys, backwards):
    keyframes = suite.scratch / f"{name}.csv"
    rows = [f"{at},{target + 1},{programs.as_text(box_of(target, at, clip.size))}" for at, target in keys]
    keyframes.write_text("\n".join(["frame,id,x,y,w,h", *rows]))
    options = ["--keyframes", keyframes, "--tracker", suite.tracker, *["--backwards"] * backwards]
    arguments = f"tracker={suite.tracker!r}, back_to={0 if backwards else None}"
    return {
        "ffmpeg": programs.ffmpeg_decoding(clip),
        "command": programs.tapetum("track", clip.path, *options),
        "library": programs.library(
            "import tapetum",
            f"for step in tapetum.track_targets({str(clip.path)!r}, {str(keyframes)!r}, {arguments}): pass",
        ),
    }


def row(suite, clip, name, keys, backwards=False):
    rivals = commands(suite, clip, name, keys, backwards)
    if not any(at for at, _ in keys):
        boxes = [box_of(target, 0, clip.size) for _, target in keys]
        rivals["script"] = programs.nanotrack(clip, suite.nanotrack, boxes)
    costs = suite.race(rivals, rounds=1)
    floor, ours = costs["ffmpeg"].seconds, costs["command"]
    times = (costs.get(rival) for rival in ("command", "library", "script"))
    return [
        name,
        *(cost and beside(cost.seconds, floor) for cost in times),
        f"{ours.megabytes:.0f} MB",
        share_tracking(ours),
    ]


def main(suite):
    clip = suite.video(DOWNLINK, 300)
    last = clip.frames - 1
    print_result(
        f"Whole processes with `{suite.tracker}`, on {clip.title}, and as multiples of ffmpeg decoding it.",
        ["targets", "command", "library", "NanoTrack script", "peak memory", "tracking"],
        [
            *(row(suite, clip, str(n), [(0, target) for target in range(n)]) for n in (1, 8, TARGETS)),
            row(suite, clip, "1, backwards", [(last, 0)], backwards=True),
            row(suite, clip, "1, between two keyframes", [(0, 0), (last, 0)]),
        ],
    )
