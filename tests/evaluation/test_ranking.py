import hashlib

import numpy as np
import pytest

from tapetum.errors import InputError
from tapetum.evaluation import open_dataset, rank
from tapetum.evaluation.results import ResultFolder
from tests.evaluation.benchmarks import path_of, snapshot, write_boxes, write_results, write_text

PERFECT = pytest.approx(100 * 20 / 21)


def ranked(root, truths, **options):
    write_results(root / "anno", truths)
    return rank(open_dataset(root / "anno"), root / "results", **options)


def test_sequences_weigh_alike_whatever_their_length_and_nothing_is_written(tmp_path):
    truths = {"short": path_of(2), "long": path_of(200)}
    write_results(tmp_path / "results/half", truths | {"short": path_of(2) + np.array([50, 0, 0, 0])})
    write_results(tmp_path / "results/perfect", truths)
    before = snapshot(tmp_path / "results")
    figures = ranked(tmp_path, truths).summary()
    assert [(name, row["precision"]) for name, row in figures.items()] == [("perfect", 100), ("half", 75)]
    assert snapshot(tmp_path / "results") == before


def test_a_tracker_with_a_missing_or_bad_file_is_not_ranked(tmp_path):
    truths = {"a": path_of(5), "b": path_of(5)}
    write_results(tmp_path / "results/whole", truths, shift=9)
    write_results(tmp_path / "results/partial", {"a": truths["a"]})
    write_results(tmp_path / "results/short", truths | {"b": path_of(4)})
    ranking = ranked(tmp_path, truths)
    assert list(ranking.summary()) == ["whole"]
    partial, short = ranking.unranked
    assert partial.reasons == ["missing b"]
    assert "b.txt, line 4: the file ends too soon" in short.reasons[0]


def test_other_toolkits_names_and_times_are_understood(tmp_path):
    truths = dict.fromkeys(["Jogging-1", "Human4", "bike1"], path_of(5))
    results, times = tmp_path / "results", "9\n9\n0.002\n0.004\n0.006\n"
    for name in ("Jogging_1", "Human4_2", "uav_bike1"):
        write_boxes(results / f"pytracking/{name}.txt", path_of(5), "\t")
        write_text(results / f"pytracking/{name}_time.txt", times)
    for name in ("Jogging.1", "human4", "bike1"):
        write_boxes(results / f"got10k/{name}.txt", path_of(5))
        write_text(results / f"got10k/times/{name}_time.txt", times)
    for name in truths:
        write_boxes(results / f"nested/{name}/{name}_001.txt", path_of(5))
        write_text(results / f"nested/{name}/{name}_time.txt", times)
    figures = ranked(tmp_path, truths).summary()
    assert [(row["auc"], row["fps"]) for row in figures.values()] == [(PERFECT, pytest.approx(250))] * 3


def test_one_sequence_never_stands_in_for_another_with_a_similar_name(tmp_path):
    write_results(tmp_path / "results/t", {"car_1": path_of(5)})
    assert ranked(tmp_path, dict.fromkeys(["car_1", "car-1"], path_of(5))).unranked[0].missing == ["car-1"]


@pytest.mark.parametrize("truth_from", [0, 5])
@pytest.mark.parametrize("result_from", [0, 5])
def test_tiger1_lines_up_whichever_frame_each_file_starts_on(tmp_path, truth_from, result_from):
    write_results(tmp_path / "results/t", {"Tiger1": path_of(354)[result_from:]})
    assert ranked(tmp_path, {"Tiger1": path_of(354)[truth_from:]}).summary()["t"]["auc"] == PERFECT


def test_no_other_sequence_gets_tiger1s_allowance(tmp_path):
    write_results(tmp_path / "results/t", {"Tiger2": path_of(349)})
    assert not ranked(tmp_path, {"Tiger2": path_of(354)}).standings


def test_later_starts_count_by_their_length_and_must_all_be_there(tmp_path):
    truth = path_of(12)
    write_results(tmp_path / "results/one-pass", {"a": truth})
    write_results(tmp_path / "results/two", {"a": truth, "a.from6": truth[6:] + np.array([50, 0, 0, 0])})
    ranking = ranked(tmp_path, {"a": truth}, starts=2)
    assert ranking.summary()["two"]["precision"] == pytest.approx(100 * 13 / 18)
    assert ranking.unranked[0].missing == ["a.from6"]


def test_trackers_pair_up_with_their_enhanced_versions(tmp_path):
    pairs = {
        ("sdm", "sdm+sct-lite"),
        ("sdm,rate=1", "sdm+gamma,rate=1"),
        ("fast+none", "fast+sct"),
        ("SiamAPN++", "SiamAPN++_SCT"),
        ("SiamAPN++", "SiamAPN++_DCE++"),
    }
    for name in {name for pair in pairs for name in pair} | {"SiamAPN", "fast", "dimp", "dimp_50"}:
        write_results(tmp_path / "results" / name, {"a": path_of(3)})
    found = ranked(tmp_path, {"a": path_of(3)}).enhancer_pairs()
    assert {(plain.name, enhanced.name) for plain, enhanced in found} == pairs


def test_a_folder_from_a_newer_release_is_refused_by_name(tmp_path):
    write_text(tmp_path / "results/t/tapetum.json", '{"format": 2, "name": "t"}')
    with pytest.raises(InputError, match="newer tapetum"):
        ranked(tmp_path, {"a": path_of(3)})


def test_a_folder_in_format_one_opens(tmp_path):
    """Users keep these. Never edit this sample: add one for each new format."""
    folder, boxes = tmp_path / "results/opencv-kcf", "1.000,2.000,3.000,4.000\n" * 3
    record = '{"format": 1, "settings": {}, "footage": "", "start": [0, 1.0, 2.0, 3.0, 4.0], "boxes": "%s"}'
    write_text(folder / "tapetum.json", '{"format": 1, "name": "opencv:kcf"}')
    write_text(folder / "a.txt", boxes)
    write_text(folder / "times/a_time.txt", "0.5000000\n0.5000000\n0.0020000\n")
    write_text(folder / "records/a.json", record % hashlib.sha256(boxes.encode()).hexdigest()[:16])
    assert ResultFolder(folder).record("a").start == [0, 1, 2, 3, 4]
    figures = ranked(tmp_path, {"a": np.tile([1, 2, 3, 4], (3, 1))}).summary()["opencv:kcf"]
    assert (figures["auc"], figures["ms"]) == (PERFECT, pytest.approx(2))
