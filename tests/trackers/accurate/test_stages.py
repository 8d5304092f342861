from tapetum.bench.contest import Contest
from tapetum.bench.footage import Footage
from tapetum.bench.stages import ACCURATE_STAGES, TRACKER_STAGES
from tests.footage import scene, walk


def test_accurate_still_calls_the_functions_that_bench_times(checkpoint):
    boxes = walk(4)
    first, *later = (scene(box) // 5 for box in boxes)
    shots = ((image, index / 30) for index, image in enumerate(later, 1))
    contest = Contest(Footage("dusk", first, boxes[0], shots, len(later)), ["accurate"], [], checkpoint)
    list(contest.run(seconds=600))
    assert ACCURATE_STAGES.keys() - TRACKER_STAGES.keys() < contest.trackers[0].stages.keys()
