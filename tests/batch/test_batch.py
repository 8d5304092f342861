import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tapetum
from tapetum.batch import Batch, Settings, read_jobs
from tapetum.tracks import read_track
from tests.command import in_process
from tests.footage import encode, scene, walk

TRUTH = walk(14)
HEADER = "source,x,y,w,h,start,keyframes\n"


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    path = tmp_path_factory.mktemp("flight") / "a.mp4"
    return encode(path, map(scene, TRUTH), muxing={"movflags": "+faststart"}, options={"g": "2"})


@pytest.fixture(autouse=True)
def home(flight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("cards/one", "cards/two"):
        Path(folder).mkdir(parents=True)
        shutil.copy(flight, folder)


def jobs_of(rows, **settings):
    Path("cards/jobs.csv").write_text(HEADER + rows)
    return read_jobs(Path("cards/jobs.csv"), Settings("sdm", **settings))


def run(rows, force=False):
    """The names of the jobs that were worked on, and the failures."""
    batch = Batch(jobs_of(rows)[0], Path("out"), force=force)
    with ThreadPoolExecutor(1) as executor:
        return sorted(job.name for job in batch.run(executor)), list(batch.failures.values())


def test_bad_videos_and_rows_are_reported_while_the_rest_go_on(flight, capsys):
    Path("cards/cut.mp4").write_bytes(flight.read_bytes()[: flight.stat().st_size // 2])
    Path("cards/keys.csv").write_text("frame,id,x,y,w,h\n4,5,72,86,40,32")
    good = "one/a.mp4,66,83,40,32,2\ntwo\\a.mp4,,,,,,keys.csv\n"
    jobs_of(f"gone.mp4,1,1,9,9\ncut.mp4,60,80,40,32\none/a.mp4,1,1\nrtsp://me:secret@cam,1,1,9,9\n{good}")
    options = "--tracker", "sdm", "--jobs", 1, "--export", "coco", "--video"
    assert in_process("batch", "cards/jobs.csv", *options) == 1
    said = capsys.readouterr().err
    for part in ("gone.mp4: No such file", "cut.mp4 breaks at frame", "line 4: w must", "2 done, 4 failed"):
        assert part in said
    assert "secret" not in said
    made = {path.name for path in Path("cards/jobs-tracks").iterdir()}
    kinds = ".csv", ".coco.json", ".track.mp4"
    assert made == {
        ".records",
        "cut.partial.csv",
        *(f"{n}-a{kind}" for n in ("one", "two") for kind in kinds),
    }
    alone = [
        pytest.approx(point.box, abs=0.01)
        for point in tapetum.track(flight, TRUTH[2], tracker="sdm", start=2)
    ]
    assert [point.box for point in read_track("cards/jobs-tracks/one-a.csv").points(1)] == alone
    assert read_track("cards/jobs-tracks/two-a.csv").targets == [5]


def test_only_unfinished_or_changed_jobs_are_done_again():
    rows = "one/a.mp4,60,80,40,32\ntwo/a.mp4,60,80,40,32\n"
    for outputs in Batch(jobs_of(rows)[0], Path("out")).waiting.values():
        with pytest.raises(KeyboardInterrupt), outputs.claimed():
            raise KeyboardInterrupt  # which leaves the record as a kill does
    Path("out/one-a.csv").touch()
    Path("out/.two-a.123.part.csv").touch()
    assert run(rows) == (["one-a", "two-a"], [])
    assert not list(Path("out").glob(".*.csv"))
    assert run(rows) == ([], [])
    Path("out/one-a.csv").unlink()
    assert run(rows) == (["one-a"], [])
    assert run(rows.replace("60", "61", 1)) == (["one-a"], [])


def test_a_file_that_a_user_made_or_edited_is_replaced_only_by_force():
    run("one/a.mp4,60,80,40,32")
    for name in ("one", "two"):
        Path(f"out/{name}-a.csv").write_text("work")
    rows = "one/a.mp4,61,80,40,32\ntwo/a.mp4,60,80,40,32\n"
    worked, failures = run(rows)
    assert (worked, ["--force" in failure for failure in failures]) == ([], [True, True])
    assert {path.read_text() for path in Path("out").glob("*.csv")} == {"work"}
    assert run(rows, force=True) == (["one-a", "two-a"], [])


def test_a_track_edited_after_a_stop_that_came_before_its_job_is_kept():
    run("one/a.mp4,60,80,40,32")
    Batch(jobs_of("one/a.mp4,61,80,40,32")[0], Path("out"))
    Path("out/one-a.csv").write_text("work")
    assert run("one/a.mp4,61,80,40,32")[0] == []
    assert Path("out/one-a.csv").read_text() == "work"


def test_a_row_of_totals_is_no_job_but_a_folder_of_that_name_is():
    rows = "one/a.mp4,60,80,40,32\nTotal,60,80,40,32\n"
    jobs, faults = jobs_of(rows)
    assert ([job.name for job in jobs], faults) == (["one-a"], [])
    Path("cards/Total").mkdir()
    assert [job.name for job in jobs_of(rows)[0]] == ["one-a", "Total"]


def test_every_job_has_a_name_of_its_own_inside_the_folder():
    jobs, _ = jobs_of(
        "".join(f"{source},1,1,9,9\n" for source in ("a.mp4", "A.mov", "../a.mp4", "/b/.c.mp4"))
    )
    assert [job.name for job in jobs] == ["a", "A-2", "a-3", "c"]
    Path("named.csv").write_text(
        "Name;Video;Keyframes;Strat\n../up;a.mp4;k.csv;5\nx;a.mp4;k.csv\nX;a.mp4;k.csv"
    )
    notes = []
    jobs, (outside, twice) = read_jobs(Path("named.csv"), Settings(), notes.append)
    assert notes == ["named.csv: passing over the column strat"]
    assert ([job.name for job in jobs], "cannot name" in outside, "line 4" in twice) == (["x"], True, True)
