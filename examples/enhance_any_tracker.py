"""An enhancer in front of a tracker that is not tapetum's, here OpenCV's MIL.

python examples/enhance_any_tracker.py night.mp4 x,y,w,h
"""

import sys

import cv2

from tapetum import EnhancedTracker
from tapetum.media import open_source

if len(sys.argv) != 3:
    sys.exit(__doc__)
video, box = sys.argv[1], tuple(map(int, sys.argv[2].split(",")))
tracker = EnhancedTracker(cv2.TrackerMIL.create(), "auto")
frames = open_source(video).frames()
tracker.init(next(frames).image, box)
for frame in frames:
    found, box = tracker.update(frame.image)
    print(frame.index, *(box if found else ["lost"]))
