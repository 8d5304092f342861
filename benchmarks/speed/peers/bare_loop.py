"""Decode and track a data set of labelled videos on one thread, and keep nothing.

python bare_loop.py DATASET TRACKER
"""

import sys
from pathlib import Path

import av
import cv2
import numpy as np

import tapetum


def main(dataset, name):
    cv2.setNumThreads(1)
    for video in sorted(Path(dataset).glob("*.mp4")):
        tracker = tapetum.create_tracker(name)
        with av.open(str(video)) as container:
            container.streams.video[0].thread_count = 1
            converter = av.video.reformatter.VideoReformatter()
            pictures = container.decode(video=0)
            frames = (converter.reformat(each, format="bgr24", threads=1).to_ndarray() for each in pictures)
            tracker.init(next(frames), np.loadtxt(video.with_suffix(".txt"), delimiter=",")[0])
            for frame in frames:
                tracker.update(frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
