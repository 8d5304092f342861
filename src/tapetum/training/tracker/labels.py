"""Labelled pictures on disk: stills and videos with masks or Pascal VOC boxes, and tracking sequences."""

import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.frame import Bgr, frame_size
from tapetum.media import Source, list_images, read_image
from tapetum.tracks.box_files import Boxes
from tapetum.training.tracker.sightings import Clip, Label

_MOST_FRAMES = 400  # of one tracking sequence, evenly spread: neighbours teach little more
_MOST_OBJECTS = 256  # of one mask


def tracked_clip(source: Source, first: int, truth: Boxes) -> Clip:
    """A video whose frames from `first` on have a row each in `truth`, of NaN where the target is absent."""
    stride = math.ceil(len(truth) / _MOST_FRAMES)
    for row, frame in enumerate(source.frames(first, first + len(truth) - 1)):
        if row % stride == 0 and not np.isnan(truth[row, 0]):
            yield frame.image, [("", Box(*truth[row].tolist()), None)]


def picture_folders(folder: Path) -> tuple[Path, Path] | None:
    """The `images` and `labels` folders inside `folder`, in any letter case, if it has both."""
    children = {child.name.casefold(): child for child in folder.glob("*") if child.is_dir()}
    return (children["images"], children["labels"]) if {"images", "labels"} <= children.keys() else None


def read_clips(images: Path, labels: Path) -> Iterator[Clip]:
    """Each image directly in `images` is a still, and each folder there a video."""
    for path, label in _with_labels(images, labels):
        picture, found = _labelled(path, label)
        yield [(picture, [(str(number), box, mask) for number, (_, box, mask) in enumerate(found)])]
    for video in sorted(child for child in images.iterdir() if child.is_dir()):
        yield (_labelled(*pair) for pair in _with_labels(video, labels / video.name))


def _with_labels(images: Path, labels: Path) -> Iterator[tuple[Path, Path]]:
    found = sorted(labels.glob("*"), reverse=True)  # so that a mask, which says more, wins over a box
    files = {path.stem.casefold(): path for path in found if path.suffix.lower() in (".png", ".xml")}
    for path in list_images(images):
        if path.stem.casefold() not in files:
            raise InputError(f"{path} has no .png or .xml of the same name in {labels}")
        yield path, files[path.stem.casefold()]


def _labelled(path: Path, label: Path) -> tuple[Bgr, list[Label]]:
    picture = read_image(path)
    if label.suffix.lower() == ".xml":
        return picture, _read_voc(label)
    mask = read_image(label)
    if mask.shape != picture.shape:
        sizes = (*frame_size(mask), *frame_size(picture))
        raise InputError("{} is {}x{}, but its image is {}x{}".format(label, *sizes))
    return picture, _masked_objects(mask, label)


def _read_voc(path: Path) -> list[Label]:
    try:
        labels: list[Label] = []
        for entry in ElementTree.parse(path).iter("object"):
            x, y, right, bottom = (
                float(entry.findtext(f"bndbox/{edge}", "")) for edge in ("xmin", "ymin", "xmax", "ymax")
            )
            if not math.isfinite((right - x) * (bottom - y)):
                raise ValueError("an edge is not a finite number")
            if right > x and bottom > y:
                labels.append((entry.findtext("name", "").strip(), Box(x, y, right - x, bottom - y), None))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(
            f"{path} is not a Pascal VOC file with a whole box for each object ({error})"
        ) from None
    return labels


def _masked_objects(mask: Bgr, path: Path) -> list[Label]:
    """One object for each colour but black. A mask with white in it is one object with a soft edge."""
    grey = cv2.cvtColor(mask, cv2.COLOR_BGR2GRAY)
    if grey.max() == 255:
        return [_label("", grey > 127)]
    colours = cv2.cvtColor(mask, cv2.COLOR_BGR2BGRA).view("<u4")[..., 0] & 0xFFFFFF
    used = [colour for colour in np.unique(colours[::2, ::2]) if colour]
    if len(used) > _MOST_OBJECTS:
        raise InputError(
            f"{path} has {len(used)} colours; a mask has one for each object, and at most {_MOST_OBJECTS}"
        )
    return [_label(str(colour), colours == colour) for colour in used]


def _label(name: str, region: NDArray[np.bool_]) -> Label:
    x, y, w, h = cv2.boundingRect(region.view(np.uint8))
    return name, Box(x, y, w, h), region[y : y + h, x : x + w].copy()
