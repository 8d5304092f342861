from functools import partial

from tapetum import create_tracker
from tapetum.media import Replay, open_source
from tapetum.pipeline import LiveRun
from tests.footage import encode, scene, walk


def test_a_box_that_the_tracker_refuses_leaves_the_run_and_the_other_targets_going(tmp_path):
    boxes, refusals = walk(3), []
    feed = Replay(open_source(encode(tmp_path / "a.mp4", map(scene, boxes))))
    run = LiveRun(feed, partial(create_tracker, "opencv:mil"), refusals.append)
    run.select(1, (10, 10, 2, 2))
    run.select(2, boxes[0])
    first = next(run.steps()).step
    assert [point.box for point in first.points.values()] == [None, boxes[0]]
    assert len(refusals) == 1
    assert refusals[0].startswith("target 1: opencv:mil cannot start on a box of 2x2")
