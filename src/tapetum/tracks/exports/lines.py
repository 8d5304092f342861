"""The formats with a line for each box: JSON Lines, MOTChallenge and OTB."""

import json
from collections.abc import Iterable, Iterator
from itertools import repeat

from tapetum.tracks.box_files import BOX_LINE, NO_BOX_LINE
from tapetum.tracks.exports.footage import Files, Footage
from tapetum.tracks.targets import Labels
from tapetum.tracks.track import Step, Track, TrackRow

# Filling in a template is four times as fast as `json.dumps`.
_JSON = '{"frame": %d, "time": %.6f, "id": %d, %s, "confidence": %.3f, "state": "%s", "label": %s}\n'
_JSON_BOX = '"x": %.2f, "y": %.2f, "w": %.2f, "h": %.2f'
_JSON_NO_BOX = '"x": null, "y": null, "w": null, "h": null'
_MOT = "%d,%d,%.2f,%.2f,%.2f,%.2f,%.3f,-1,-1,-1\n"


class JsonRows:
    """The track file's rows as JSON objects, a frame at a time."""

    header = ""

    def __init__(self, labels: Labels) -> None:
        self._labels = {target: json.dumps(label) for target, label in labels.items() if label}

    def __call__(self, step: Step) -> str:
        return "".join(self.lines(step.rows()))

    def lines(self, rows: Iterable[TrackRow]) -> Iterator[str]:
        for frame, target, time, confidence, x, y, w, h in rows:
            box, state = (_JSON_BOX % (x, y, w, h), "tracking") if w else (_JSON_NO_BOX, "lost")
            yield _JSON % (frame, time, target, box, confidence, state, self._labels.get(target, "null"))


def json_lines(track: Track, _: Footage) -> Iterator[str]:
    return JsonRows(track.labels).lines(track.rows())


def mot(track: Track, _footage: Footage) -> Iterator[str]:
    """The form for results, in which frames, ids and pixels all count from 1."""
    raised = 0 in track.targets
    for frame, target, _, confidence, x, y, w, h in track.rows():
        if w:
            yield _MOT % (frame + 1, target + raised, x + 1, y + 1, w, h, confidence)


def otb(track: Track, _: Footage) -> Iterator[str]:
    return _otb_lines(track, *track.targets)


def otb_files(track: Track, _: Footage) -> Files:
    return ((f"groundtruth_rect.{target}.txt", _otb_lines(track, target)) for target in track.targets)


def _otb_lines(track: Track, target: int) -> Iterator[str]:
    """A line's place is its frame, so every frame from 0 has one."""
    written = 0
    for frame, _, _, _, x, y, w, h in track.rows(target):
        if frame > written:
            yield from repeat(NO_BOX_LINE, frame - written)
        yield BOX_LINE % (x, y, w, h) if w else NO_BOX_LINE
        written = frame + 1
    yield from repeat(NO_BOX_LINE, track.frames.stop - written)
