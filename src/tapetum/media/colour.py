"""Decoded pictures to upright BGR: whole, or only the parts that a tracker reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from tapetum.frame import Bgr, Frame, LazyFrame, Levels, Size, thumbnail, to_bgr8

# What cameras record: three planes, with a colour sample for each two or four pixels.
_PLANAR = {"yuv420p", "yuvj420p", "yuv420p10le", "yuv422p", "yuvj422p", "yuv422p10le"}
_LAZY_FROM = 500_000  # pixels; a smaller picture converts whole as fast as its parts do
_TILE = 64  # parts come in few sizes, since each size needs a converter of its own
_MOST_IN_PARTS = 0.6  # of a picture: with many targets, the whole is cheaper


class Converter:
    """For the pictures of one video. With a `size`, it scales them to that."""

    def __init__(self, size: Size | None = None) -> None:
        self._size = size
        self._reformatter, self._levels = VideoReformatter(), Levels()
        self._canvas = lru_cache(32)(_Canvas)
        self._busy = Lock()  # a lazy frame may be finished by another thread

    def __call__(self, picture: av.VideoFrame) -> Bgr:
        size = self._size or (picture.width, picture.height)
        channels = picture.format.components
        thermal = len(channels) == 1 and channels[0].bits > 8
        with self._busy:
            converted = _reformatted(self._reformatter, picture, size, "gray16le" if thermal else "bgr24")
            return to_bgr8(converted, self._levels)

    def lazily(self, picture: av.VideoFrame) -> Bgr | LazyFrame:
        """The same pixels, put off until they are read if that saves time."""
        w, h = picture.width, picture.height
        plain = picture.format.name in _PLANAR and not (w % 2 or h % 2 or picture.interlaced_frame)
        if plain and w * h >= _LAZY_FROM and self._size in (None, (w, h)):
            return _LazyPicture(picture, self)
        return self(picture)

    def from_planes(self, planes: Sequence[Frame], like: av.VideoFrame, at_bottom: bool = False) -> Bgr:
        h, w = planes[0].shape
        # FFmpeg rounds differently in a narrow picture, and in any picture's last two rows.
        size = max(w, 16), h if at_bottom else h + 2
        with self._busy:
            canvas = self._canvas(size, like.format.name)
            for target, plane in zip(canvas.planes, planes, strict=True):
                target[: plane.shape[0], : plane.shape[1]] = plane
            picture = canvas.picture
            picture.colorspace, picture.color_range = like.colorspace, like.color_range
            return _reformatted(canvas.reformatter, picture, size, "bgr24")[:h, :w]


def _reformatted(reformatter: VideoReformatter, picture: av.VideoFrame, size: Size, layout: str) -> Frame:
    # Unless scaled, each pixel takes its own colour sample. So a part equals that part of the whole.
    method = Interpolation.POINT if size == (picture.width, picture.height) else Interpolation.BILINEAR
    return reformatter.reformat(picture, *size, layout, interpolation=method, threads=1).to_ndarray()


def planes_of(picture: av.VideoFrame) -> list[Frame]:
    """Luma and the two colour planes, without a copy."""
    kind = np.uint16 if picture.format.components[0].bits > 8 else np.uint8
    planes: Sequence[Any] = picture.planes  # PyAV's types leave out that they are buffers
    return [np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width] for plane in planes]


class _Canvas:
    """A small picture to copy a part into, since PyAV converts only whole ones."""

    def __init__(self, size: Size, layout: str) -> None:
        self.picture, self.reformatter = (
            av.VideoFrame(*size, layout),
            VideoReformatter(),
        )
        self.planes = planes_of(self.picture)
        for plane in self.planes:
            plane[:] = 0


class _LazyPicture(LazyFrame):
    def __init__(self, picture: av.VideoFrame, convert: Converter) -> None:
        self.shape = picture.height, picture.width, 3
        self._picture, self._convert = picture, convert
        self._luma, *self._colours = planes_of(picture)
        self._rows_a_sample = len(self._luma) // len(self._colours[0])
        self._part: tuple[int, int, Bgr] = 0, 0, np.empty((0, 0, 3), np.uint8)
        self._allowance = _MOST_IN_PARTS * self._luma.size

    @cached_property
    def whole(self) -> Bgr:
        self._allowance = 0
        return self._convert(self._picture)

    def __getitem__(self, place: tuple[slice, slice]) -> Bgr:
        (top, bottom, _), (left, right, _) = map(slice.indices, place, self.shape)
        y, x, part = self._part
        if not (y <= top and x <= left and bottom <= y + part.shape[0] and right <= x + part.shape[1]):
            (y, h), (x, w) = _tiled(top, bottom, self.shape[0]), _tiled(left, right, self.shape[1])
            self._allowance -= w * h
            if self._allowance < 0:
                return self.whole[place]
            step = self._rows_a_sample
            colours = (plane[y // step : (y + h) // step, x // 2 : (x + w) // 2] for plane in self._colours)
            planes = [self._luma[y : y + h, x : x + w], *colours]
            part = self._convert.from_planes(planes, self._picture, at_bottom=y + h == self.shape[0])
            self._part = y, x, part
        return part[top - y : bottom - y, left - x : right - x]

    def thumbnail(self, size: Size) -> Bgr:
        # Luma is doubled, so that each chosen pixel has a colour sample to itself.
        w, h = size
        luma = thumbnail(thumbnail(self._luma, size), (2 * w, 2 * h))
        colours = (thumbnail(plane, size).repeat(2 // self._rows_a_sample, 0) for plane in self._colours)
        return thumbnail(self._convert.from_planes([luma, *colours], self._picture), size)


def _tiled(start: int, stop: int, limit: int) -> tuple[int, int]:
    """The even start and the length of whole tiles that hold this span."""
    start -= start % 2
    length = min(-((start - stop) // _TILE) * _TILE, limit)
    return min(start, limit - length), length
