"""Tiny benchmarks with known answers."""

import cv2
import numpy as np

from tapetum.media import VideoWriter

SIZE = (96, 64)

# It finds the bright square, and notes each start in a log.
FINDER = """
import os
import numpy as np

SHIFT = 0

class Finder:
    def __init__(self, shift=0):
        self.shift = shift + SHIFT

    def init(self, frame, box):
        print("chatter from the tracker")
        with open(os.path.join(os.path.dirname(__file__), "starts.log"), "a") as log:
            log.write(f"{box[0]:g},{box[1]:g}\\n")
        self.start = box

    def update(self, frame):
        rows, columns = np.nonzero(frame[..., 1] > 160)
        return (columns.min() + self.shift, rows.min(), 16, 16) if len(rows) else None

class Faulty(Finder):
    def update(self, frame):
        if self.start[1] == 20:
            raise RuntimeError("out of ideas")
        return super().update(frame)

class Crashing(Finder):
    def update(self, frame):
        if self.start[1] == 20:
            os._exit(9)
        return super().update(frame)
"""


def path_of(frames, y=10):
    return np.array([(10 + 2 * (index % 30), y, 16, 16) for index in range(frames)], float)


def picture(box, background=60):
    image = np.full((SIZE[1], SIZE[0], 3), background, np.uint8)
    if not np.isnan(box[0]):
        x, y, w, h = map(int, box)
        image[y : y + h, x : x + w] = 255
    return image


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_boxes(path, boxes, separator=","):
    return write_text(path, "".join(separator.join(f"{value:.10g}" for value in box) + "\n" for box in boxes))


def write_images(folder, boxes, first=1):
    folder.mkdir(parents=True, exist_ok=True)
    for number, box in enumerate(boxes, first):
        cv2.imwrite(str(folder / f"{number:04}.png"), picture(box))


def touch_images(folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        (folder / f"{number:06}.jpg").touch()


def write_video(path, boxes, background=60):
    write_boxes(path.with_suffix(".txt"), boxes)
    with VideoWriter(path, SIZE, 30, crf=10) as writer:
        for index, box in enumerate(boxes):
            writer.write(picture(box, background), index / 30)
    return path


def three_videos(folder, background=60):
    """Sequences a, b and c, whose targets are at y = 10, 20 and 30."""
    for name, y in zip("abc", (10, 20, 30), strict=True):
        write_video(folder / f"{name}.mp4", path_of(12, y), background)
    return folder


def write_results(folder, truths, shift=0.0):
    for name, truth in truths.items():
        write_boxes(folder / f"{name}.txt", truth + np.array([shift, 0, 0, 0]))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
