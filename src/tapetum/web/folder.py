"""The videos under one folder, and nothing outside it."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av

from tapetum.errors import InputError, MediaError
from tapetum.media import Source, is_image, is_video, list_images, open_source
from tapetum.media.decoding import open_input

WORK_FOLDER = "tapetum-work"
_MOST_FOLDERS = 2000
# FFmpeg goes by a file's content, and its playlist formats open whatever file or address they name.
_SELF_CONTAINED = "asf,avi,dv,flv,h264,hevc,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,ogg"


class Entry(NamedTuple):
    name: str
    """The path within the folder."""
    bytes: int | None = None
    """Of a video file."""
    images: int | None = None
    """Of an image sequence."""


class Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"there is no folder {path}")
        self.path, self.real = path, path.resolve()

    def holds(self, path: Path) -> bool:
        """Whether the path is still inside once its links are followed."""
        return Path(os.path.realpath(path)).is_relative_to(self.real)

    def entries(self) -> tuple[list[Entry], bool]:
        """The videos and image sequences, nearest first, and whether every subfolder was searched."""
        found: list[Entry] = []
        waiting = deque([self.real])
        for _ in range(_MOST_FOLDERS):
            if waiting:
                with suppress(OSError):  # such as a card's lost+found, which only root may read
                    found.extend(self._search(waiting.popleft(), waiting))
        return found, not waiting

    def _search(self, folder: Path, waiting: deque[Path]) -> Iterator[Entry]:
        images = 0
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name.casefold())
        for child in children:
            path = Path(child)
            if child.name.startswith(".") or child.name == WORK_FOLDER:
                continue
            if child.is_dir(follow_symlinks=False):
                waiting.append(path)
            elif is_image(path):
                images += 1
            elif is_video(path) and self.holds(path) and path.is_file():
                yield Entry(path.relative_to(self.real).as_posix(), bytes=path.stat().st_size)
        if images > 1:
            yield Entry(folder.relative_to(self.real).as_posix(), images=images)

    def locate(self, name: str) -> Path:
        path, within = self.path / name, Path(name)
        is_plain = not ("\0" in name or within.anchor or ".." in within.parts)
        if not (is_plain and self.holds(path) and (path.is_dir() or (is_video(path) and path.is_file()))):
            raise InputError(f"there is no video {name} in this folder")
        return path

    def open(self, name: str, fps: float | None = None) -> Source:
        path = self.locate(name)
        if not path.is_dir():
            _check_self_contained(path)
            return open_source(path)
        for image in list_images(path):
            if not image.is_file() or (image.is_symlink() and not self.holds(image)):
                raise InputError(f"{image} is not a file in this folder, so the page does not show it")
        return open_source(path, fps)


def _check_self_contained(path: Path) -> None:
    options = {"format_whitelist": _SELF_CONTAINED, "probesize": "32"}
    try:
        open_input(str(path.absolute()), container_options=options).close()
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise MediaError(
            f"{path} cannot be opened: it is damaged or cut off, is not a video, or is a playlist"
        ) from None
