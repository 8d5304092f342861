"""Enhancers that run an ONNX file: our curve networks, and other people's image-to-image models."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tapetum.enhancers.base import Enhancer
from tapetum.enhancers.curve import project, thumbnail
from tapetum.errors import InputError
from tapetum.frame import Bgr
from tapetum.inference import is_marked, open_session

CURVE_KEY = "tapetum.curve"
"""The metadata entry that marks a curve network. Its value is the version of the file's conventions."""
CURVE_FORMAT = 1

_PIXEL_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(uint8)": np.uint8}
_STRIDE = 32  # U-shaped networks need sides that they can halve up to five times


def load_network(path: Path) -> Enhancer:
    session = open_session(path)
    kind = CurveEnhancer if is_marked(session, path, CURVE_KEY, CURVE_FORMAT) else ImageNetwork
    return kind(session, path)


class CurveEnhancer(Enhancer):
    """SCT: a network estimates illumination and noise maps on a thumbnail, and a curve applies them."""

    stateless = True

    def __init__(self, session: Any, path: Path) -> None:
        self._session = session
        shapes = {entry.name: entry.shape for entry in (*session.get_inputs(), *session.get_outputs())}
        # The kernels check no index, so a file that was edited after training must not reach them.
        match shapes:
            case {"thumbnail": [_, 3, _, int(side)], "maps": [_, 6, int(h), int(w)]} if min(h, w) > 1:
                self._side = side
            case _:
                raise InputError(
                    f"{path} is marked as a curve network, which takes a thumbnail [1, 3, side, side] "
                    f"and gives maps [1, 6, side, side], but it has {shapes}"
                )

    def enhance(self, image: Bgr) -> Bgr:
        image = np.ascontiguousarray(image)
        (maps,) = self._session.run(["maps"], {"thumbnail": thumbnail(image, self._side)})
        return project(image, maps[0])


class ImageNetwork(Enhancer):
    """A model from one RGB image to another: floats from 0 to 1 or bytes, with channels first or last."""

    def __init__(self, session: Any, path: Path) -> None:
        inputs = session.get_inputs()
        shape = inputs[0].shape if len(inputs) == 1 and inputs[0].type in _PIXEL_TYPES else []
        if len(shape) != 4 or 3 not in (shape[1], shape[3]):
            takes = ", ".join(f"{entry.type} {entry.shape}" for entry in inputs)
            raise InputError(
                f"{path} takes {takes}, but an enhancer takes one image of shape "
                "[1, 3, height, width] or [1, height, width, 3], as floats or bytes"
            )
        self._session, self._path, self._input = session, path, inputs[0]
        self._planar = shape[1] == 3
        self._sides = shape[2:] if self._planar else shape[1:3]

    def enhance(self, image: Bgr) -> Bgr:
        height, width, _ = image.shape
        if all(isinstance(side, int) for side in self._sides):
            fitted = cv2.resize(image, self._sides[::-1], interpolation=cv2.INTER_AREA)
            return cv2.resize(self._run(fitted), (width, height))
        padded = cv2.copyMakeBorder(image, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_REFLECT)
        return np.ascontiguousarray(cv2.resize(self._run(padded), padded.shape[1::-1])[:height, :width])

    def _run(self, image: Bgr) -> Bgr:
        rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)[None]
        batch = np.ascontiguousarray(
            rgb.transpose(0, 3, 1, 2) if self._planar else rgb, _PIXEL_TYPES[self._input.type]
        )
        try:
            outputs = self._session.run(
                None, {self._input.name: batch if batch.dtype == np.uint8 else batch / 255}
            )
        except Exception as error:
            raise InputError(
                f"{self._path} fails on a {image.shape[1]}x{image.shape[0]} image: {error}"
            ) from error
        for output in outputs:
            if np.ndim(output) == 4 and 3 in output.shape[1::2]:
                rgb = output[0].transpose(1, 2, 0) if output.shape[1] == 3 else output[0]
                if rgb.dtype != np.uint8:
                    rgb = (np.nan_to_num(rgb.astype(np.float32)).clip(0, 1) * 255 + 0.5).astype(np.uint8)
                return np.ascontiguousarray(rgb[..., ::-1])
        raise InputError(f"{self._path} gives no RGB image, only shapes {[*map(np.shape, outputs)]}")
