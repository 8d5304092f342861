import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tapetum import create_tracker
from tapetum.errors import InputError
from tapetum.evaluation import open_dataset, rank
from tapetum.evaluation.entrants import Entrant
from tapetum.evaluation.process import TaskError
from tapetum.evaluation.runs import plan_runs
from tapetum.media import open_source
from tapetum.tracks.box_files import read_boxes
from tests.evaluation.benchmarks import (
    FINDER,
    path_of,
    picture,
    snapshot,
    three_videos,
    write_boxes,
    write_images,
    write_results,
    write_text,
    write_video,
)
from tests.footage import encode


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user's folder, with a tracker module and a data set."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write_text(tmp_path / "finder.py", FINDER)
    three_videos(tmp_path / "set")
    return tmp_path


def run(home, *trackers, dataset="set", only=(), starts=1):
    """On threads, which shows that any executor will do."""
    for module in ("finder", "helper"):
        sys.modules.pop(module, None)
    data = open_dataset(home / dataset, only)
    with ThreadPoolExecutor(1) as executor:
        plan = plan_runs(data, map(Entrant.parse, trackers), home / "results", executor, starts)
        list(plan.execute(executor))
    return plan, rank(data, home / "results", starts=starts, failures=plan.failures)


def starts_seen(home):
    return (home / "starts.log").read_text().split()


def test_a_run_stores_the_boxes_that_the_tracker_gives_by_hand_and_its_settings(home):
    run(home, "sdm+gamma,flow_rate=0.3", only=["a"])
    first, *rest = open_source(home / "set/a.mp4").frames()
    tracker = create_tracker("sdm", enhancer="gamma", flow_rate=0.3)
    tracker.init(first.image, path_of(1)[0])
    by_hand = [
        path_of(1)[0],
        *(tracker.update(frame.image, frame.time).box or [np.nan] * 4 for frame in rest),
    ]
    folder = home / "results/sdm+gamma,flow_rate=0.3"
    np.testing.assert_allclose(read_boxes(folder / "a.txt"), by_hand, atol=0.001)
    settings = json.loads((folder / "records/a.json").read_text())["settings"]
    assert (settings["tracker"], settings["enhancer"]) == ("sdm", "gamma")
    assert settings["parameters"] == tracker.parameters


def test_a_second_run_does_only_what_is_missing(home):
    run(home, "finder:Finder")
    (home / "results/finder-Finder/b.txt").unlink()
    plan, ranking = run(home, "finder:Finder")
    assert (plan.reused, starts_seen(home)[3:]) == (2, ["10,20"])
    assert ranking.summary()["finder:Finder"]["auc"] == pytest.approx(100 * 20 / 21)


def test_changed_code_runs_again_and_the_old_results_are_kept(home):
    write_text(home / "finder.py", FINDER.replace("SHIFT = 0", "from helper import SHIFT"))
    write_text(home / "helper.py", "SHIFT = 0")
    run(home, "finder:Finder")
    write_text(home / "helper.py", "SHIFT = 30")
    plan, ranking = run(home, "finder:Finder")
    assert (plan.reused, plan.outdated) == (0, 3)
    assert ranking.standings[0].overall.precision == pytest.approx(100 / 12)
    (earlier,) = rank(ranking.dataset, home / "results/finder-Finder/superseded").standings
    assert earlier.overall.precision == 100


def test_a_changed_model_file_runs_again(home):
    write_text(home / "finder.py", FINDER.replace("shift=0", "shift=0, model=None"))
    write_text(home / "net.bin", "first")
    run(home, "finder:Finder,model=net.bin")
    write_text(home / "net.bin", "later")
    assert run(home, "finder:Finder,model=net.bin")[0].outdated == 3


def test_results_from_two_versions_are_not_ranked_as_one_tracker(home):
    run(home, "finder:Finder")
    write_text(home / "finder.py", FINDER.replace("SHIFT = 0", "SHIFT = 5"))
    run(home, "finder:Finder", only=["a"])
    assert "2 versions" in rank(open_dataset(home / "set"), home / "results").unranked[0].reasons[0]


def test_results_on_other_frames_with_the_same_names_are_neither_scored_nor_reused(home):
    run(home, "finder:Finder")
    night = open_dataset(three_videos(home / "night", background=5))
    assert "other frames" in rank(night, home / "results").unranked[0].reasons[0]
    assert run(home, "finder:Finder", dataset="night")[0].reused == 0


def test_a_corrected_first_box_runs_again(home):
    run(home, "finder:Finder")
    write_boxes(home / "set/a.txt", path_of(12) + 1)
    assert "another box" in rank(open_dataset(home / "set"), home / "results").unranked[0].reasons[0]
    assert [each.name for each in run(home, "finder:Finder")[0].runs] == ["a"]


def test_someone_elses_folder_is_left_alone_even_where_case_is_ignored(home):
    write_results(home / "results/Staple", {"a": path_of(12)})
    if not (home / "results/staple").exists():
        (home / "results/staple").symlink_to("Staple")  # as a file system that ignores case behaves
    theirs = snapshot(home / "results/Staple")
    _, ranking = run(home, "staple")
    assert snapshot(home / "results/Staple") == theirs
    assert list(ranking.summary()) == ["staple-tapetum"]
    assert run(home, "staple")[0].reused == 3


def test_a_file_that_was_changed_in_our_folder_is_left_alone(home):
    run(home, "finder:Finder")
    edited = write_boxes(home / "results/finder-Finder/a.txt", path_of(12) + 3).read_bytes()
    write_text(home / "finder.py", FINDER + "# newer")
    plan, ranking = run(home, "finder:Finder")
    assert (home / "results/finder-Finder/a.txt").read_bytes() == edited
    assert len(plan.runs) == 2
    assert "left alone" in ranking.unranked[0].reasons[0]


def test_a_failing_sequence_is_reported_and_the_rest_go_on(home):
    write_boxes(home / "set/c.txt", path_of(11))
    _, ranking = run(home, "finder:Faulty")
    raised, miscounted = sorted(ranking.unranked[0].reasons)
    assert raised.startswith("b: RuntimeError: out of ideas (")
    assert "c.txt, line 11" in miscounted
    assert [file.name for file in (home / "results/finder-Faulty").glob("*.txt")] == ["a.txt"]


def test_damaged_footage_is_named_and_its_ground_truth_is_not_blamed(home):
    pictures = [*map(picture, path_of(12))]
    cut = encode(home / "set/a.mp4", pictures, muxing={"movflags": "+faststart"}, options={"g": "2"})
    cut.write_bytes(cut.read_bytes()[:-300])
    (home / "set/b.mp4").unlink()
    parts = pictures[:6], [np.tile(each, (2, 2, 1)) for each in pictures[6:]]
    (home / "set/b.h264").write_bytes(b"".join(encode(home / "p.h264", part).read_bytes() for part in parts))
    broken, resized = sorted(run(home, "finder:Finder")[1].unranked[0].reasons)
    assert "a.mp4 breaks at frame" in broken
    assert "b.h264 is 192x128, but the first frame is 96x64" in resized
    assert [file.name for file in (home / "results/finder-Finder").glob("*.txt")] == ["c.txt"]


def test_runs_start_where_the_target_is_visible(home):
    truth = path_of(12)
    truth[[0, 1, 6, 7]] = np.nan
    write_video(home / "gaps/a.mp4", truth)
    _, ranking = run(home, "finder:Finder", dataset="gaps", starts=2)
    assert starts_seen(home) == ["14,10", "26,10"]
    np.testing.assert_array_equal(read_boxes(home / "results/finder-Finder/a.txt"), truth)
    assert ranking.standings[0].overall.f_score == pytest.approx(100)


def test_tiger1_is_tracked_from_frame_six_as_published(home):
    write_images(home / "otb/Tiger1/img", path_of(354))
    write_boxes(home / "otb/Tiger1/groundtruth_rect.txt", path_of(354))
    run(home, "finder.py:Finder", dataset="otb")
    np.testing.assert_array_equal(read_boxes(home / "results/finder.py-Finder/Tiger1.txt"), path_of(354)[5:])


def test_an_enhancer_goes_in_front_of_a_users_tracker(home):
    light_meter = (
        "class Meter(Finder):\n    def update(self, frame):\n        return frame[18, 18, 1], 0, 9, 9\n"
    )
    write_text(home / "finder.py", FINDER + light_meter)
    write_video(home / "dim/a.mp4", np.full((2, 4), np.nan), background=15)
    write_boxes(home / "dim/a.txt", path_of(2))
    _, ranking = run(home, "finder:Meter", "finder:Meter+gamma", dataset="dim")
    plain, enhanced = (read_boxes(standing.files[0])[1, 0] for standing in ranking.enhancer_pairs()[0])
    assert plain == pytest.approx(15, abs=3)
    assert enhanced > 25


@pytest.mark.parametrize(
    ("tracker", "message"),
    [
        ("smd", "no tracker 'smd'"),
        ("sdm+fog", "no enhancer 'fog'"),
        ("sdm,staple", "repeat --tracker"),
        ("sdm,flow=1", "flow"),
        ("nowhere:make", "No module named 'nowhere'"),
        ("finder:Lost", "no function or class 'Lost'"),
        ("builtins:dict", "must return an object with init"),
    ],
)
def test_a_tracker_that_cannot_be_built_stops_everything_before_any_file_is_made(home, tracker, message):
    with pytest.raises((InputError, TaskError), match=message):
        run(home, "finder:Finder", tracker)
    assert not (home / "results").exists()


def test_a_folder_of_weights_goes_to_the_trackers_whose_files_it_holds(tmp_path):
    def folders():
        return [entrant.weights for entrant in Entrant.parse_all(["fast", "opencv:nano+sct"], tmp_path)]

    assert folders() == [tmp_path, tmp_path]  # each then says what it misses
    (tmp_path / "nanotrack_backbone_sim.onnx").touch()
    assert folders() == [None, tmp_path]
