"""COCO's format for detection, with each box's target as `track_id`."""

import json
from collections.abc import Iterable, Iterator

from tapetum.tracks.exports.footage import Footage, classes
from tapetum.tracks.track import Track

_IMAGE = '{"id": %d, "file_name": %s, "width": %d, "height": %d}'
_ANNOTATION = (
    '{"id": %d, "image_id": %d, "category_id": %d, "bbox": [%.2f, %.2f, %.2f, %.2f], "area": %.2f, '
    '"iscrowd": 0, "segmentation": [], "score": %.3f, "attributes": {"track_id": %d}}'
)


def document(track: Track, footage: Footage) -> Iterator[str]:
    names, kinds = classes(track)
    categories = ({"id": number, "name": name, "supercategory": ""} for number, name in enumerate(names, 1))
    images = (
        _IMAGE % (frame + 1, json.dumps(footage.image_name(frame)), *footage.size)
        for frame in track.frames_with_points()
    )
    annotations = (
        _ANNOTATION % (number, frame + 1, kinds[target] + 1, x, y, w, h, w * h, score, target)
        for number, (frame, target, _, score, x, y, w, h) in enumerate(footage.visible(track.rows()), 1)
    )
    yield f'{{"info": {json.dumps({"description": footage.name})}, "licenses": []'
    yield from _member("categories", map(json.dumps, categories))
    yield from _member("images", images)
    yield from _member("annotations", annotations)
    yield "}\n"


def _member(name: str, items: Iterable[str]) -> Iterator[str]:
    """An item at a time, so that a long track is never all in memory."""
    yield f',\n"{name}": ['
    before = "\n"
    for item in items:
        yield before + item
        before = ",\n"
    yield "\n]"
