"""CVAT for video 1.1: an XML track for each target."""

from collections.abc import Iterable, Iterator
from html import escape

from tapetum.tracks.exports.footage import Footage, classes
from tapetum.tracks.track import Track, TrackRow

_OPENING = """\
<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task>
      <name>{title}</name>
      <size>{count}</size>
      <mode>interpolation</mode>
      <start_frame>0</start_frame>
      <stop_frame>{last}</stop_frame>
      <labels>
{labels}      </labels>
      <original_size><width>{size[0]}</width><height>{size[1]}</height></original_size>
    </task>
  </meta>
"""
_LABEL = "        <label><name>%s</name><attributes></attributes></label>\n"
_SHAPE = (
    '    <box frame="%d" keyframe="1" outside="%d" occluded="0" '
    'xtl="%.2f" ytl="%.2f" xbr="%.2f" ybr="%.2f" z_order="0"/>\n'
)


def document(track: Track, footage: Footage) -> Iterator[str]:
    names, kinds = classes(track)
    count = max(footage.count_frames(), track.frames.stop)
    title = escape("".join(filter(str.isprintable, footage.name)))
    labels = "".join(_LABEL % escape(name) for name in names)
    yield _OPENING.format(title=title, count=count, last=count - 1, labels=labels, size=footage.size)
    for target, kind in kinds.items():
        shapes = _shapes(track.rows(target), count)
        if first := next(shapes, None):
            yield f'  <track id="{target}" label="{escape(names[kind])}" source="auto">\n{first}'
            yield from shapes
            yield "  </track>\n"
    yield "</annotations>\n"


def _shapes(rows: Iterable[TrackRow], count: int) -> Iterator[str]:
    """CVAT carries a box on through later frames until one that is `outside`, so each span ends with one."""
    corners: tuple[float, ...] = ()
    following = 0
    for frame, _, _, _, x, y, w, h in rows:
        if w:
            if corners and frame > following:
                yield _SHAPE % (following, True, *corners)
            corners, following = (x, y, x + w, y + h), frame + 1
            yield _SHAPE % (frame, False, *corners)
    if corners and following < count:
        yield _SHAPE % (following, True, *corners)
