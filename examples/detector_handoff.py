"""A detector finds the target, and the tracker follows it until it has been lost for a second.

python examples/detector_handoff.py flight.mp4

The detector here looks for the largest red patch. Put your own in its place.
"""

import sys

import cv2

import tapetum
from tapetum.media import open_source

PATIENCE = 1.0  # seconds in which the tracker may find the target again by itself


def detect(image):
    """An x, y, w, h box, or None."""
    _, green, red = cv2.split(cv2.blur(image, (5, 5)))
    patches, _ = cv2.findContours(
        (red > 1.4 * green).view("uint8"), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    largest = max(patches, key=cv2.contourArea, default=None)
    return None if largest is None or cv2.contourArea(largest) < 400 else cv2.boundingRect(largest)


if len(sys.argv) != 2:
    sys.exit(__doc__)
tracker, last_seen = tapetum.create_tracker(), None
for frame in open_source(sys.argv[1]).frames():
    if last_seen is not None and frame.time - last_seen < PATIENCE:
        finder, box = "tracker", tracker.update(frame.image, frame.time).box
    else:
        finder, box = "detector", detect(frame.image)
        if box:
            tracker.init(frame.image, box)
    last_seen = frame.time if box else last_seen
    print(frame.index, finder, *(f"{value:.1f}" for value in box or ()))
