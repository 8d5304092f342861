"""Your own OpenCV loop: you read the frames and draw, and tapetum only tracks.

python examples/opencv_loop.py flight.mp4 x,y,w,h marked.avi
"""

import sys

import cv2

import tapetum

if len(sys.argv) != 4:
    sys.exit(__doc__)
source, box, output = sys.argv[1:]
capture = cv2.VideoCapture(source)
has_frame, frame = capture.read()
if not has_frame:
    sys.exit(f"OpenCV cannot read {source}")
rate, size = capture.get(cv2.CAP_PROP_FPS), frame.shape[1::-1]
writer = cv2.VideoWriter(output, cv2.VideoWriter.fourcc(*"MJPG"), rate, size)

tracker = tapetum.create_tracker()
tracker.init(frame, map(float, box.split(",")))
while capture.read(frame)[0]:  # the tracker keeps no frame, so one buffer serves for all
    result = tracker.update(frame, time=capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
    print(result.state, *(f"{value:.1f}" for value in result.box or ()))
    if result.box:
        cv2.rectangle(frame, [round(value) for value in result.box], (0, 255, 0), 2)
    writer.write(frame)
writer.release()
