"""The network at work: it remembers templates, and answers for each cell of a search patch."""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.frame import Bgr
from tapetum.trackers.fast.patches import CELLS, levelled, template_side
from tapetum.weights import SHIPPED

TEMPLATE_FILE, SEARCH_FILE = "fast-template.onnx", "fast-search.onnx"
FORMAT_KEY, FORMAT = "tapetum.matcher", 1

Answers = NDArray[np.float32]
"""(16, 16, 6). For each cell: the log odds that the target is centred there and not absent, the logit of
the box's IoU, the centre's offset from the cell in `UNIT`s, and the log of the size in `UNIT`s."""
Template = dict[str, NDArray[np.float32]]


class Memory:
    """A first and a recent template, bound to the search network once for all the searches that use them."""

    def __init__(self, session: Any, first: Template, recent: Template) -> None:
        self._session, self._binding = session, session.io_binding()
        # The binding holds only addresses, so the arrays are kept here.
        self._answers: Answers = np.empty((CELLS, CELLS, 6), np.float32)
        self._parts = {
            name: np.concatenate([part, recent[name]], -1).reshape(1, part.shape[1], -1)
            for name, part in first.items()
        }
        for name, part in self._parts.items():
            self._binding.bind_cpu_input(name, part)
        shape, address = (1, *self._answers.shape), self._answers.ctypes.data
        self._binding.bind_output("answers", "cpu", 0, np.float32, shape, address)

    def search(self, patch: Bgr) -> Answers:
        pixels = _input(patch)
        self._binding.bind_cpu_input("patch", pixels)
        self._session.run_with_iobinding(self._binding)
        return self._answers.copy()


class Matcher:
    """It holds nothing of a target, so trackers share one, and with it the processor's cache."""

    def __init__(self, folder: Path) -> None:
        self._template, self._search = (_session(folder / name) for name in (TEMPLATE_FILE, SEARCH_FILE))
        self._parts = [output.name for output in self._template.get_outputs()]

    def remember(self, patch: Bgr, target: Box, *, recent: bool) -> Template:
        side = template_side(target.w, target.h)
        shape = np.array([[target.w / side, target.h / side, recent]], np.float32)
        parts = self._template.run(self._parts, {"patch": _input(patch), "target": shape})
        return dict(zip(self._parts, parts, strict=True))

    def join(self, first: Template, recent: Template) -> Memory:
        return Memory(self._search, first, recent)


def _input(patch: Bgr) -> Bgr:
    return np.asarray(cv2.cvtColor(levelled(patch), cv2.COLOR_BGR2BGRA))[None]


def load_matcher(folder: Path | None) -> Matcher:
    """The network in a folder that `tapetum train tracker` wrote, or the one that comes with tapetum."""
    return _shipped() if folder is None else Matcher(folder)


@cache
def _shipped() -> Matcher:
    return Matcher(SHIPPED)


def _session(path: Path) -> Any:
    from tapetum.inference import is_marked, open_session  # ONNX Runtime is slow to import

    if not path.is_file():
        raise InputError(f"there is no file {path}; `tapetum train tracker` writes it")
    session = open_session(path, tiny=True)
    if not is_marked(session, path, FORMAT_KEY, FORMAT):
        raise InputError(f"{path} is not a network of the tracker `fast`")
    return session
