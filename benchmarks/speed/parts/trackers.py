"""One update on one thread, by the size of the frame and of the target."""

from benchmarks.speed.inputs import DOWNLINK, LARGE, SMALL
from benchmarks.tables import print_result
from tapetum import Box
from tapetum.bench.contest import Contest, on_threads
from tapetum.bench.footage import own_footage

FRAMES = 90
GROUND = 600  # pixels a side, of a large target that is a piece of the ground


def row(suite, names, clip, box):
    footage = own_footage(clip.path, box, clip.frames)
    contest = Contest(footage, names, (), suite.nanotrack)
    for _ in contest.run(seconds=1):
        pass
    entries = {entry["name"]: entry for entry in contest.summary()["trackers"]}
    cells = (entries.get(name) for name in (*names, "opencv:csrt"))
    return [
        "{}x{}".format(*clip.size),
        "{2:.0f}x{3:.0f}".format(*box),
        *(c and f"{c['ms']:.2f}" for c in cells),
    ]


def main(suite):
    names = [*dict.fromkeys([suite.tracker, "sdm", "staple"]), *["opencv:nano"] * bool(suite.nanotrack)]
    clips = [
        suite.video(format, FRAMES) for format in ((SMALL,) if suite.quick else (SMALL, DOWNLINK, LARGE))
    ]
    cases = [(clip, clip.box) for clip in clips]
    cases += [(clip, Box.around(Box(0, 0, *clip.size).centre, GROUND, GROUND)) for clip in clips[1:]]
    with on_threads(1):
        print_result(
            "Mean milliseconds for an update, on one thread. `tapetum bench` splits them by stage.",
            ["frame", "target", *(f"`{name}`" for name in names), "`opencv:csrt`"],
            (row(suite, names, *case) for case in cases),
        )
