"""Image files, alone or as the frames of a video."""

import re
from bisect import bisect_left
from collections.abc import Generator, Iterable
from contextlib import closing
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from tapetum.errors import InputError, MediaError
from tapetum.files import is_image, replacing
from tapetum.frame import Bgr, Frame, Levels, frame_size, to_bgr8
from tapetum.media.ahead import map_ahead
from tapetum.media.frames import Mark, Source, VideoFrame

DEFAULT_RATE = 30.0


def list_images(folder: Path) -> list[Path]:
    """A folder's images in natural order (2.jpg before 10.jpg), without hidden files."""
    images = (path for path in folder.iterdir() if is_image(path) and not path.name.startswith("."))
    return sorted((path for path in images if not path.is_dir()), key=lambda p: (_natural(p), p.name))


def list_frames(folder: Path) -> list[Path]:
    """The images that make up a folder's video: among numbered ones, a `preview.jpg` is no frame."""
    images = list_images(folder)
    numbered = [path for path in images if len(_natural(path)) > 1]
    frames = numbered if 2 * len(numbered) > len(images) else images
    for earlier, later in pairwise(frames):
        if _natural(earlier) == _natural(later):
            raise InputError(f"{earlier} and {later.name} have the same frame number; move one away")
    return frames


def _natural(path: Path) -> list[int | str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def read_image(path: Path) -> Bgr:
    """An image, turned upright by its EXIF tag."""
    return to_bgr8(_decode(path))


def _decode(path: Path) -> Frame:
    # Through bytes, since OpenCV cannot open a path with accents on Windows.
    data = path.read_bytes()
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    except cv2.error:  # an empty file, or a header that claims a vast size
        image = None
    if image is None or _is_cut_jpeg(data):
        raise MediaError(f"{path} is damaged, or is not an image")
    try:
        frame_size(image)
    except InputError as error:
        raise MediaError(f"{path}: {error}") from None
    return image


def _is_cut_jpeg(data: bytes) -> bool:
    """Whether its last scan has no end mark. OpenCV 4 would fill the missing rows with stray memory."""
    if not data.startswith(b"\xff\xd8"):
        return False
    tail = data[data.rfind(b"\xff\xd9") + 1 :]
    return b"\xff\xda\x00\x0c\x03" in tail or b"\xff\xda\x00\x08\x01" in tail  # of three channels, or one


def write_image(path: Path, image: Frame) -> None:
    if not is_image(path):
        raise InputError(f"cannot tell an image format from {path}; end the name in .png or .jpg")
    encoded, data = cv2.imencode(path.suffix, image)
    if not encoded:
        raise MediaError(f"{path}: this format cannot hold the picture; end the name in .png or .jpg")
    with replacing(path) as draft:
        draft.write_bytes(data.tobytes())


class ImageSequence(Source):
    """Image files as frames, at a steady rate."""

    def __init__(self, paths: Iterable[Path], rate: float = DEFAULT_RATE) -> None:
        self.files = list(paths)
        if not self.files:
            raise InputError("an image sequence needs at least one image")
        if not 0.001 <= rate <= 10_000:
            raise InputError(f"the frame rate must be from 0.001 to 10000 frames a second, not {rate:g}")
        self.path = self.files[0].parent if len(self.files) > 1 else self.files[0]
        self.size = frame_size(read_image(self.files[0]))
        self.rate = Fraction(rate).limit_denominator(1001)
        self.time_base = 1 / self.rate
        self.frame_count = len(self.files)

    def count_frames(self) -> int:
        return len(self.files)

    def _read(self, first: Mark, threaded: bool) -> Generator[VideoFrame]:
        interval, last = float(self.time_base), len(self.files) - 1
        if first.is_after(last, last * interval):
            raise self._past_the_end(first, last, last * interval)
        start = bisect_left(range(last), True, key=lambda index: not first.is_after(index, index * interval))
        paths, levels = self.files[start:], Levels()
        with closing(map_ahead(_decode, paths) if threaded else (_decode(path) for path in paths)) as images:
            for index, path in enumerate(paths, start):
                try:
                    image = to_bgr8(next(images), levels)
                except MediaError as error:
                    raise MediaError(f"the sequence breaks at frame {index}: {error}") from None
                self._check_size(f"frame {index}, {path},", frame_size(image))
                yield VideoFrame(index, index * interval, image)
