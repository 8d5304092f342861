"""Files as a finished run leaves them: tracks, data sets and other trackers' results."""

import random

from benchmarks.speed.layout import RATE, box_of

_TRACKERS = 4


def write_track(path, clip, targets):
    """The true boxes, with the fractions that a tracker gives."""
    rng = random.Random(0)
    with path.open("w") as file:
        print("frame,time,id,x,y,w,h,confidence,state", file=file)
        for index in range(clip.frames):
            for target in range(targets):
                box = _near(box_of(target, index, clip.size), 0.3, rng)
                print(f"{index},{index / RATE:.6f},{target + 1},{box},{rng.random():.3f},tracking", file=file)
    return path


def write_videos(folder, clip, count):
    """A data set of labelled videos, each with another of the clip's targets."""
    folder.mkdir()
    for target in range(count):
        (folder / f"target{target}.mp4").symlink_to(clip.path)
        _write_boxes(folder / f"target{target}.txt", clip, target, 0)
    return folder


def write_ranked(folder, clip, count):
    """A data set of JPEG folders as DTB70 ships, and the results of four trackers on it."""
    dataset, results = folder / "data", folder / "results"
    for target in range(count):
        sequence = dataset / f"target{target}"
        sequence.mkdir(parents=True)
        (sequence / "img").symlink_to(clip.path)
        _write_boxes(sequence / "groundtruth_rect.txt", clip, target, 0)
        for error in range(1, 1 + _TRACKERS):
            (results / f"tracker{error}").mkdir(parents=True, exist_ok=True)
            _write_boxes(results / f"tracker{error}" / f"{sequence.name}.txt", clip, target, error)
    return dataset, results


def _write_boxes(path, clip, target, error):
    rng = random.Random(target)
    boxes = (box_of(target, index, clip.size) for index in range(clip.frames))
    path.write_text("".join(_near(box, error, rng) + "\n" for box in boxes))


def _near(box, error, rng):
    return ",".join(f"{value + rng.uniform(-error, error):.2f}" for value in box)
