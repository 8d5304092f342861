"""YOLO's labels, laid out as Ultralytics trains on them."""

import json
from itertools import groupby
from operator import itemgetter

from tapetum.tracks.exports.footage import Files, Footage, classes
from tapetum.tracks.track import Track

_LABEL = b"%d %.6f %.6f %.6f %.6f\n"


def files(track: Track, footage: Footage) -> Files:
    names, kinds = classes(track)
    width, height = footage.size

    def stem(frame: int) -> str:
        return footage.image_name(frame).rpartition(".")[0]

    # A JSON string is a YAML string too, where a bare `no` or `1` would not be.
    listed = (f"  {kind}: {json.dumps(name, ensure_ascii=False)}\n" for kind, name in enumerate(names))
    yield "data.yaml", ["train: images/train\nval: images/train\nnames:\n", *listed]
    for frame, rows in groupby(track.rows(), itemgetter(0)):
        labels = (
            _LABEL % (kinds[target], (x + w / 2) / width, (y + h / 2) / height, w / width, h / height)
            for _, target, _, _, x, y, w, h in footage.visible(rows)
        )
        yield f"labels/train/{stem(frame)}.txt", b"".join(labels)
    for frame, jpeg in footage.jpegs(track.frames) if footage.jpegs else ():
        if any(track.rows(None, frame, frame + 1)):
            yield f"images/train/{stem(frame)}.jpg", jpeg
