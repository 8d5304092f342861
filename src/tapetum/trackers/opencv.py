"""OpenCV's trackers behind tapetum's interface, as baselines."""

import operator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2

from tapetum.box import Box
from tapetum.enhancers import Enhancer
from tapetum.enhancers.wrapper import EnhancedTracker, box_in
from tapetum.errors import InputError, MissingDependencyError
from tapetum.frame import Frame, Levels, frame_size, to_bgr8
from tapetum.result import Result
from tapetum.trackers.base import Tracker

# Two lines, as Windows PowerShell has no `&&`. Without --no-deps, pip moves NumPy past what Numba allows.
_GET_CONTRIB = (
    "pip uninstall -y opencv-python-headless\n"
    "pip install --force-reinstall --no-deps --prefer-binary opencv-contrib-python-headless"
)


@dataclass(frozen=True)
class _Kind:
    name: str
    """The class, within `cv2`."""
    models: dict[str, str] = field(default_factory=dict)
    """For each model among the class's parameters, a word in its file's name."""
    models_at: str = ""
    min_side: int = 1
    """In pixels. Below this OpenCV hangs or crashes."""
    min_room: int = 0
    """Pixels of the frame that the box must leave free, across and down, for negative samples."""
    scan_side: int = 0
    """It scans with the box's shape at this shorter side, and crashes unless that fits either way round."""

    @property
    def weights_pattern(self) -> str | None:
        return next((f"*{word}*.onnx" for word in self.models.values()), None)

    def accepts(self, w: int, h: int, width: int, height: int) -> bool:
        if min(w, h) < self.min_side or min(width - w, height - h) < self.min_room:
            return False
        zoom = self.scan_side / min(w, h)
        return max(w, h) * zoom + 1 < min(width, height) * max(zoom, 1)  # it enlarges frames, never shrinks


KINDS = {
    "boosting": _Kind("legacy.TrackerBoosting", min_side=6, min_room=8),
    "csrt": _Kind("TrackerCSRT"),
    "kcf": _Kind("TrackerKCF"),
    "mil": _Kind("TrackerMIL", min_side=6, min_room=8),
    "nano": _Kind(
        "TrackerNano",
        {"backbone": "backbone", "neckhead": "head"},
        "github.com/HonglinChu/SiamTrackers, in NanoTrack/models/nanotrackv2",
    ),
    "tld": _Kind("legacy.TrackerTLD", min_side=6, min_room=8, scan_side=20),
    "vit": _Kind("TrackerVit", {"net": "vit"}, "huggingface.co/opencv/object_tracking_vittrack"),
}


class OpenCvTracker(Tracker):
    def __init__(self, kind: str, enhancer: Enhancer, weights: Path | None) -> None:
        self._name, self._kind, self._enhancer = f"opencv:{kind}", KINDS[kind], enhancer
        try:
            self._class = operator.attrgetter(self._kind.name)(cv2)
        except AttributeError:
            raise MissingDependencyError(
                f"{self._name} is not in this build of OpenCV. To get it, run:\n{_GET_CONTRIB}"
            ) from None
        self._models = {name: self._model(weights, word) for name, word in self._kind.models.items()}

    def _model(self, folder: Path | None, word: str) -> Path:
        source = f"The files are at {self._kind.models_at}"
        if folder is None or not folder.is_dir():
            problem = "needs" if folder is None else f"finds no folder {folder}. It needs"
            raise InputError(f"{self._name} {problem} its ONNX files in a folder given as weights. {source}")
        # Not hidden files, which macOS leaves beside each one that it copies to a memory card.
        found = [f for f in folder.glob("[!.]*") if f.suffix.lower() == ".onnx" and word in f.name.lower()]
        if len(found) != 1:
            raise InputError(f"{self._name} needs one *{word}*.onnx in {folder}, not {len(found)}. {source}")
        return found[0]

    def _create(self) -> Any:
        if not self._models:
            return self._class.create()
        settings = getattr(cv2, f"{self._kind.name}_Params")()
        for name, path in self._models.items():
            setattr(settings, name, str(path))
        try:
            return self._class.create(settings)
        except cv2.error as error:
            files = " and ".join(map(str, self._models.values()))
            raise InputError(f"OpenCV cannot load {files} for {self._name}: {error.err}") from None

    def _init(self, frame: Frame, box: Box) -> None:
        width, height = frame_size(frame)
        x, y, w, h = (round(value) for value in box)
        x, y, w, h = (int(value) for value in Box(x, y, w, h).intersection(Box(0, 0, width, height)))
        refusal = f"{self._name} cannot start on a box of {w}x{h} in a frame of {width}x{height}"
        if not self._kind.accepts(w, h, width, height):
            raise InputError(f"{refusal}; the default tracker can")
        self._levels = Levels()
        try:
            self._inner = self._create()
            self._enhanced = EnhancedTracker(self._inner, self._enhancer)
            self._enhanced.init(to_bgr8(frame, self._levels), (x, y, w, h))
        except cv2.error as error:
            raise InputError(f"{refusal}: {error.err}") from None

    def _update(self, frame: Frame, time: float | None) -> Result:
        try:
            found, box = self._enhanced.update(to_bgr8(frame, self._levels))
        except cv2.error:  # how several of them say that the box has left the frame
            return Result(None, 0.0)
        score = self._inner.getTrackingScore() if self._models else float(found)
        return Result(box_in((found, box)), min(max(0.0, score), 1.0))
