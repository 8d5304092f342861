"""A tracker's inner maps as one picture: the degradation paper's figures 3 and 4."""

from collections.abc import Mapping

import cv2
import numpy as np

from tapetum.features.flow import AMPLITUDES, DIRECTIONS, Flow, bin_centres
from tapetum.frame import Bgr, Frame
from tapetum.media.drawing import CHARCOAL, RED, WHITE, write
from tapetum.result import TrackPoint

_COLUMNS = 5
_SIDE = 236
_GAP = 12
_TITLE = 26
_FULL_COLOUR_AT = 16.0  # pixels of flow


def draw_panels(maps: Mapping[str, Frame], point: TrackPoint) -> Bgr:
    """A grid of the maps that `Tracker.maps` gives. Its size depends only on how many there are."""
    rows = -(-len(maps) // _COLUMNS)
    across, down = _SIDE + _GAP, _SIDE + _TITLE + _GAP
    canvas = np.empty((rows * down + _TITLE + _GAP, _COLUMNS * across + _GAP, 3), np.uint8)
    canvas[:] = np.full_like(canvas[0], CHARCOAL)
    status = f"frame {point.frame}   {point.time:.2f} s   {point.state}   confidence {point.confidence:.0%}"
    write(canvas, status, _GAP, _TITLE, 13, WHITE if point.box else RED)
    for place, (title, values) in enumerate(maps.items()):
        left, top = _GAP + place % _COLUMNS * across, 2 * _TITLE + _GAP + place // _COLUMNS * down
        write(canvas, title, left, top - 8, 11)
        picture = _fitted(_picture(values))
        canvas[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return canvas


def _picture(values: Frame) -> Bgr:
    if values.dtype == np.uint8:
        return values
    if values.ndim == 1:
        return _flow_histogram(values)
    return _heat_map(values) if values.ndim == 2 else flow_in_colour(values)


def _fitted(picture: Bgr) -> Bgr:
    zoom = _SIDE / max(picture.shape[:2])
    return cv2.resize(picture, (round(picture.shape[1] * zoom), round(picture.shape[0] * zoom)))


def _heat_map(scores: Frame) -> Bgr:
    """From black at 0 to pale yellow at 1, on one scale for all maps and frames so that they compare."""
    levels: Frame = (np.clip(scores, 0, 1) * 255).astype(np.uint8)
    return cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)


def flow_in_colour(flow: Flow) -> Bgr:
    """Hue is the direction and saturation the amplitude, so stillness is white."""
    amplitude, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1], angleInDegrees=True)
    saturation = np.sqrt(np.minimum(amplitude / _FULL_COLOUR_AT, 1))
    hsv = np.dstack([angle / 2, 255 * saturation, np.full_like(angle, 255)])
    return cv2.cvtColor(hsv.astype(np.uint8), cv2.COLOR_HSV2BGR)


def _flow_histogram(shares: Frame) -> Bgr:
    """A bar for each bin in its flow's colour: stillness, then the directions of each amplitude in turn."""
    picture = np.full((_SIDE, _SIDE, 3), 44, np.uint8)
    colours = flow_in_colour(bin_centres()[None])[0]
    width = (_SIDE - 4 * AMPLITUDES) // len(shares)
    for index, (share, colour) in enumerate(zip(shares, colours, strict=True)):
        left = 6 + index * width + 4 * -(-index // DIRECTIONS)
        picture[_SIDE - 1 - round(float(np.sqrt(share)) * (_SIDE - 1)) :, left : left + width - 1] = colour
    return picture
