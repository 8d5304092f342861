from pkgutil import resolve_name

from tapetum import create_enhancer, create_tracker
from tapetum.bench import stages
from tapetum.bench.stages import ENHANCER_STAGES, TRACKER_STAGES, Stopwatch
from tests.footage import scene, walk

clock = [0.0]


def inner():
    clock[0] += 1


def outer():
    clock[0] += 10
    inner()


def never_called(table, work):
    """Each name gets a run of its own, so that none can hide inside another."""

    def is_called(name):
        stopwatch = Stopwatch({name: [name]})
        with stopwatch.watching():
            work()
        return name in stopwatch.seconds

    return [name for names in table.values() for name in names if not is_called(name)]


def follow(name, boxes):
    tracker = create_tracker(name)
    tracker.init(scene(boxes[0]), boxes[0])
    return [tracker.update(scene(box)) for box in boxes[1:]]


def test_the_trackers_still_call_every_function_in_their_table():
    assert not never_called(TRACKER_STAGES, lambda: [follow(name, walk(3)) for name in ("fast", "sdm")])


def test_the_enhancers_still_call_every_function_in_their_table():
    enhancers, dark = [create_enhancer(name) for name in ("sct-lite", "lime")], scene(None) // 8
    assert not never_called(ENHANCER_STAGES, lambda: [enhance(dark) for enhance in enhancers])


def test_a_stage_within_another_counts_once_as_its_caller(monkeypatch):
    monkeypatch.setattr(stages, "perf_counter", lambda: clock[0])
    stopwatch = Stopwatch({"outer": [f"{__name__}.outer"], "inner": [f"{__name__}.inner"]})
    with stopwatch.watching():
        outer(), inner(), outer()
    outer()
    assert stopwatch.seconds == {"outer": 22, "inner": 1}


def test_watching_changes_no_box_and_leaves_nothing_behind():
    names = [
        name for table in (TRACKER_STAGES, ENHANCER_STAGES) for group in table.values() for name in group
    ]
    before = [*map(resolve_name, names)]
    with Stopwatch(TRACKER_STAGES).watching(), Stopwatch(ENHANCER_STAGES).watching():
        watched = follow("fast", walk(6))
    assert watched == follow("fast", walk(6))
    assert [*map(resolve_name, names)] == before
