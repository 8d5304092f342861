import cv2
import numpy as np
import pytest

from tapetum.box import Box
from tapetum.enhancers.wrapper import EnhancedTracker
from tapetum.errors import InputError
from tapetum.result import Result
from tests.enhancers.pictures import daylight, flat

START, MOVED = (40, 40, 20, 20), (300, 200, 20, 20)
NIGHT = flat(10, 400, 300)


class Scripted:
    def __init__(self, answer):
        self.answer = answer

    def init(self, frame, box):
        self.seen, self.box = frame, box
        return "started"

    def update(self, frame, time=None):
        self.seen, self.time = frame, time
        return self.answer


def lit_part(frame):
    return Box(*cv2.boundingRect(np.uint8(frame[..., 0] > 10)))


def after_two_updates(answer):
    wrapped = EnhancedTracker(Scripted(answer), "gamma")
    assert wrapped.init(NIGHT, START) == "started"
    assert wrapped.update(NIGHT) is answer
    wrapped.update(NIGHT, time=0.5)
    return wrapped.tracker


@pytest.mark.parametrize(
    "answer",
    [
        MOVED,
        np.array(MOVED),
        (True, MOVED),
        {"bbox": list(MOVED), "best_score": 0.9},
        {"target_bbox": MOVED},
        Result(Box(*MOVED), 1.0),
    ],
)
def test_only_the_search_region_around_the_last_answer_is_enhanced(answer):
    tracker = after_two_updates(answer)
    lit = lit_part(tracker.seen)
    assert lit.centre == pytest.approx((310, 210), abs=1)
    assert 80 <= lit.w == lit.h <= 100
    assert (tracker.box, tracker.time) == (START, 0.5)
    assert NIGHT.max() == 10


@pytest.mark.parametrize(
    "answer",
    [
        None,
        (False, MOVED),
        Result(None, 0.0),
        [np.nan] * 4,
        (5, 5, -3, 0),
        (900, 900, 20, 20),
        (0, 0, 1e200, 1e200),
    ],
)
def test_a_lost_tracker_gets_the_whole_frame_enhanced(answer):
    assert lit_part(after_two_updates(answer).seen) == (0, 0, 400, 300)


def test_the_enhancement_fades_out_as_the_region_gains_contrast():
    def lift(stripe):
        frame = NIGHT.copy()
        frame[::4] = stripe
        wrapped = EnhancedTracker(Scripted(MOVED), "gamma")
        wrapped.init(frame, START)
        return int(wrapped.tracker.seen[49, 49, 0]) - 10

    assert lift(30) > 2 * lift(100) > lift(140) == 0


def test_an_answer_without_a_box_is_explained():
    with pytest.raises(InputError, match="cannot find a box in 'ok'"):
        after_two_updates("ok")


def test_init_judges_the_light_afresh():
    wrapped = EnhancedTracker(Scripted(MOVED))
    wrapped.init(NIGHT, START)
    assert wrapped.tracker.seen[50, 50, 0] > 30
    wrapped.init(daylight(), START)
    assert np.array_equal(wrapped.tracker.seen, daylight())


def test_a_box_that_can_be_read_only_once_reaches_the_tracker():
    wrapped = EnhancedTracker(Scripted(MOVED), "gamma")
    wrapped.init(NIGHT, iter(START))
    assert wrapped.tracker.box == START
