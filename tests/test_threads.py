"""Each thread has its own video, so that anything shared between them shows in the results."""

import numpy as np
import pytest

from tapetum import create_enhancer, create_tracker
from tests.footage import scene, texture, walk
from tests.threads import side_by_side

PATHS = [walk(25, (40 + 60 * n, 150 - 50 * n, 30 + 8 * n, 32), (2 - n, 1 + n)) for n in range(3)]


@pytest.fixture(scope="module")
def videos():
    """Dark, and with a gap in which the target is lost."""
    return [
        (path[0], [scene(box) // 5 for box in (*path[:10], None, None, None, *path[13:])]) for path in PATHS
    ]


@pytest.mark.parametrize("name", ["fast", "sdm"])
def test_trackers_that_share_their_networks_give_what_they_give_alone(name, videos):
    enhancer = create_enhancer("sct-lite")

    def follow(video):
        box, (first, *frames) = video
        tracker = create_tracker(name, enhancer=enhancer)
        tracker.init(first, box)
        return [tracker.update(frame) for frame in frames]

    alone = [follow(video) for video in videos]
    assert all(results[8].box.iou(path[9]) > 0.5 for results, path in zip(alone, PATHS, strict=True))
    assert side_by_side(follow, videos) == alone


@pytest.mark.parametrize(
    ("name", "repeats"), [("sct", 1), ("sct-lite", 20), ("lime", 10), ("gamma", 50), ("clahe", 50)]
)
def test_one_enhancer_serves_several_threads(name, repeats):
    enhancer = create_enhancer(name)
    images = [texture(320, 240, seed) // (3 + 4 * seed) for seed in range(3)]
    answers = side_by_side(lambda image: [enhancer(image) for _ in range(repeats)], images)
    for image, enhanced in zip(images, answers, strict=True):
        assert (np.array(enhanced) == enhancer(image)).all()
