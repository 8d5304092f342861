"""Four videos through `tapetum batch`, beside one program after another."""

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.measuring import beside
from benchmarks.tables import print_result

VIDEOS = 4


def main(suite):
    clip, jobs = suite.video(DOWNLINK, 600), suite.scratch / "jobs.csv"
    jobs.write_text("source,x,y,w,h\n" + f'"{clip.path}",{programs.as_text(clip.box)}\n' * VIDEOS)
    batch = programs.tapetum("batch", jobs, "--results", "tracks", "--tracker", suite.tracker)
    singles = {
        "ffmpeg decoding each in turn": programs.ffmpeg_decoding(clip),
        "`tapetum track` on each in turn": programs.track(clip, suite.tracker, "--out", "track.csv"),
    }
    batches = {f"`tapetum batch --jobs {count}`": [*batch, "--jobs", count] for count in (1, 2)}
    costs = suite.race(singles | batches, rounds=2)
    seconds = {name: cost.seconds * (VIDEOS if name in singles else 1) for name, cost in costs.items()}
    floor = next(iter(seconds.values()))
    print_result(
        f"`{suite.tracker}` on {VIDEOS} videos of {clip.title}. The first two rows are {VIDEOS} times one "
        "video's time.",
        ["", "time"],
        ([name, beside(value, floor)] for name, value in seconds.items()),
    )
