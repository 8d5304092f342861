"""The plain script: read with OpenCV, and track with its NanoTrack.

python nanotrack.py SOURCE MODELS START FRAMES X,Y,W,H...
"""

import sys
from itertools import islice
from pathlib import Path

import cv2


def read(source, start):
    if source.is_dir():
        yield from (cv2.imread(str(path)) for path in sorted(source.iterdir())[start:])
        return
    capture = cv2.VideoCapture(str(source))
    if start:
        capture.set(cv2.CAP_PROP_POS_FRAMES, start)
    while (frame := capture.read()[1]) is not None:
        yield frame


def main(source, models, start, count, *boxes):
    settings = cv2.TrackerNano_Params()
    settings.backbone, settings.neckhead = (
        str(next(Path(models).glob(f"*{part}*.onnx"))) for part in ("backbone", "head")
    )
    trackers = [cv2.TrackerNano.create(settings) for _ in boxes]
    for index, frame in enumerate(islice(read(Path(source), int(start)), int(count))):
        for tracker, box in zip(trackers, boxes, strict=True):
            if not index:
                tracker.init(frame, [round(float(value)) for value in box.split(",")])
            print(index, tracker.update(frame)[1] if index else box, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
