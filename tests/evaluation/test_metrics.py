import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tapetum import Box
from tapetum.evaluation import Absent, metrics, open_dataset, rank, score_boxes
from tapetum.evaluation.bootstrap import paired_gain
from tapetum.evaluation.metrics import centre_errors

NONE = [np.nan] * 4
HERE, FAR = [0, 0, 10, 10], [100, 0, 10, 10]


def score(boxes, truth, absent=Absent.SKIP):
    return score_boxes(np.array(boxes, float), np.array(truth, float), absent)


def test_a_perfect_tracker_scores_twenty_of_twenty_one_thresholds():
    truth = np.random.default_rng(0).uniform(1, 500, (200, 4))
    perfect = score(truth, truth)
    assert perfect.auc == pytest.approx(100 * 20 / 21)
    assert (perfect.precision, perfect.norm_precision) == (100, 100)
    assert perfect.f_score == pytest.approx(100)


def test_precision_includes_its_threshold_and_success_does_not():
    assert score([HERE, [12, 16, 10, 10]], [HERE, HERE]).precision == 100
    assert score([HERE, [12, 16.1, 10, 10]], [HERE, HERE]).precision == 50
    assert score([HERE, [0, 0, 5, 10]], [HERE, HERE]).success_rate == 50


def test_normalised_precision_divides_each_axis_by_its_side():
    wide = [0, 0, 100, 10]
    assert score([wide, [19, 0, 100, 10], [0, 3, 100, 10], wide], [wide] * 4).norm_precision == 75


def test_the_two_conventions_for_absent_targets():
    boxes, truth = [HERE, FAR, FAR, FAR], [HERE, HERE, NONE, NONE]
    skipped, counted = score(boxes, truth), score(boxes, truth, Absent.COUNT)
    assert (skipped.success_rate, skipped.precision) == (50, 50)
    assert (counted.success_rate, counted.precision) == (25, 75)


def test_curves_hold_the_last_box_while_the_f_score_honours_lost_frames():
    truth = [HERE, HERE, NONE, NONE]
    honest, stubborn, timid = ([HERE, *rest] for rest in ([HERE, NONE, NONE], [HERE] * 3, [NONE] * 3))
    assert score(honest, truth).auc == score(stubborn, truth).auc == score(timid, truth).auc
    assert [score(run, truth).f_score for run in (honest, stubborn, timid)] == pytest.approx(
        [100, 200 / 3, 200 / 3]
    )


def test_centre_errors_have_gaps_where_the_target_is_absent():
    errors = centre_errors(
        np.array([FAR, [3, 4, 10, 10], NONE, NONE], float), np.array([HERE, HERE, NONE, HERE])
    )
    np.testing.assert_array_equal(errors, [0, 5, np.nan, 5])


@pytest.fixture(scope="module")
def got10k():
    experiments = pytest.importorskip("got10k.experiments", reason="needs got10k, the reference scorer")
    experiment = experiments.ExperimentUAV123.__new__(experiments.ExperimentUAV123)
    experiment.nbins_iou, experiment.nbins_ce = 21, 51

    def curves(boxes, truth):
        boxes = np.vstack([truth[:1], boxes[1:]])
        return 100 * np.concatenate(experiment._calc_curves(*experiment._calc_metrics(boxes, truth)))

    return curves


@given(st.integers(0, 2**32), st.booleans())
def test_curves_agree_with_got10k(got10k, seed, whole_numbers):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(20, 90, (80, 4))
    boxes = (truth + rng.normal(0, 12, truth.shape)).clip(1)
    boxes, truth = (boxes.round(), truth.round()) if whole_numbers else (boxes, truth)
    truth[1:][rng.uniform(size=79) < 0.2] = np.nan
    ours = score_boxes(boxes, truth)
    curves = np.concatenate([ours.success_curve, ours.precision_curve])
    # got10k's own rounding can put the first frame's overlap of 1 above the last threshold.
    np.testing.assert_allclose(np.delete(curves, 20), np.delete(got10k(boxes, truth), 20), atol=1e-9)


boxes_or_none = st.builds(Box, *[st.integers(-30, 30)] * 2, *[st.integers(1, 40)] * 2) | st.none()


@given(st.lists(st.tuples(boxes_or_none, boxes_or_none), max_size=12), st.sampled_from(Absent))
def test_scores_agree_with_counting_frame_by_frame_across_blocks(pairs, absent):
    pairs, held, overlaps, near, reported = [(None, None), (Box(*HERE),) * 2, *pairs], None, [], 0, []
    for box, true in pairs:
        held = box or held
        reported += [box.iou(true) if true else 0] if box else []
        if true:
            overlaps.append(held.iou(true))
            near += math.dist(held.centre, true.centre) <= 20
    seen, counted = len(overlaps), len(pairs) if absent == Absent.COUNT else len(overlaps)
    with patch.object(metrics, "_BLOCK", 3):
        found = score(*([box or NONE for box in side] for side in zip(*pairs, strict=True)), absent)
    assert found.success_rate == pytest.approx(100 * sum(overlap > 0.5 for overlap in overlaps) / counted)
    assert found.precision == pytest.approx(100 * (near + counted - seen) / counted)
    assert found.f_score == pytest.approx(200 * sum(reported) / (len(reported) + seen))


@pytest.mark.filterwarnings("error")
@given(arrays(float, (2, 5, 4), elements=st.floats(-1e15, 1e15) | st.just(np.nan)))
def test_any_boxes_give_curves_that_run_one_way_from_0_to_100(both):
    both[1, 2] = HERE
    found = score_boxes(*both)
    for rising in (found.success_curve[::-1], found.precision_curve, found.norm_precision_curve):
        assert (np.diff([0, *rising, 100 + 1e-9]) >= 0).all()
    assert found.success_curve[-1] == 0
    assert 0 <= found.f_score <= 100


@pytest.mark.parametrize("no_box", [[100, np.nan, 10, 10], [100, 0, -10, 10]])
def test_a_row_with_a_nan_or_without_area_is_a_lost_frame(no_box):
    found = score_boxes([HERE, FAR, no_box], [HERE] * 3)
    assert (found.success_rate, found.f_score) == pytest.approx((100 / 3, 40))


def test_otb_gives_the_published_figures(shared):
    otb = shared / "reference" / "otb100"
    figures = rank(open_dataset(otb / "anno"), otb / "results").summary()
    for name, published in {"Staple": (58.1, 78.4), "KCF": (47.7, 69.6), "CCOT": (67.1, 89.8)}.items():
        assert (figures[name]["auc"], figures[name]["precision"]) == pytest.approx(published, abs=0.15)


def test_the_interval_matches_the_normal_one_on_many_sequences():
    rng = np.random.default_rng(1)
    difficulty, differences = rng.uniform(0, 90, 400), rng.normal(1, 4, 400)
    gain = paired_gain(difficulty + differences, difficulty)
    reach = 1.96 * differences.std() / 20
    assert gain == pytest.approx(differences.mean() + np.array([0, -reach, reach]), abs=0.03)


def test_one_lucky_sequence_is_no_clear_gain():
    gain = paired_gain([90, 49, 51, 50, 49, 50], [10, 50, 50, 51, 50, 50])
    assert gain.low < 0 < gain.mean
    assert paired_gain([60], [50]) == (10, None, None)
