"""What an edit makes the trackers do again, and what it leaves alone."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import pytest

from tapetum import Box, create_tracker
from tapetum.errors import InputError
from tapetum.media import open_source
from tapetum.tracks import read_track
from tapetum.web.options import Options
from tapetum.web.plan import Settings
from tapetum.web.project import Project
from tapetum.web.state import state
from tapetum.web.store import Store
from tests.command import in_process
from tests.footage import encode, scene, walk
from tests.web.serving import PATIENCE, eventually

BOXES = walk(20)
STAPLE = Settings("staple")


@dataclass(frozen=True)
class Watched(Options):
    """Real trackers, which note the frames that they are given and wait at frame 5 unless `go` is set."""

    seen: list = field(default_factory=list)
    go: Event = field(default_factory=Event)

    def factory(self, settings):
        def make():
            tracker = create_tracker(settings.tracker)
            update = tracker.update

            def watched(frame, time):
                self.seen.append(round(25 * time))
                assert self.seen[-1] != 5 or self.go.wait(PATIENCE)
                return update(frame, time)

            tracker.update = watched
            return tracker

        return make


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("project") / "a.mp4", map(scene, BOXES))


@pytest.fixture
def reopen(video, tmp_path):
    opened = []

    def project(footage=1):
        opened.append(Project(open_source(video), Store(tmp_path, "a.mp4", [footage]), Watched(STAPLE)))
        opened[-1].options.go.set()
        return opened[-1]

    yield project
    for each in opened:
        each.options.go.set()
        each.close()


def frames_tracked(project):
    """Since the last call."""
    eventually(lambda: not (project.tracking and project.tracking.running))
    project.work.autosave.finish()
    seen = set(project.options.seen)
    project.options.seen.clear()
    return seen


def saved_rows(project):
    project.work.autosave.finish()
    return project.work.store.track.read_text().splitlines()[1:]


@pytest.fixture
def tracked(reopen):
    project = reopen()
    for frame in (0, 6, 14):
        project.mark(1, frame, BOXES[frame])
    assert project.tracking is None, "a new target waits for the user's choice of tracker"
    project.track(STAPLE)
    frames_tracked(project)
    return project


def test_a_correction_tracks_only_between_its_neighbours_and_undo_tracks_nothing(tracked):
    before = saved_rows(tracked)
    tracked.mark(1, 10, Box(92, 96, 40, 32))
    assert frames_tracked(tracked) == {7, 8, 9, 11, 12, 13}
    after = saved_rows(tracked)
    assert [frame for frame in range(20) if before[frame] != after[frame]] == list(range(7, 14))
    for back, expected in ((True, before), (False, after)):
        tracked.travel(back=back)
        assert (saved_rows(tracked), tracked.work.pending, frames_tracked(tracked)) == (expected, [], set())


def test_an_absent_target_has_no_box_until_its_next_keyframe(tracked):
    tracked.mark(1, 10, None)
    frames_tracked(tracked)
    assert [frame for frame, row in enumerate(saved_rows(tracked)) if row.endswith("lost")] == [
        10,
        11,
        12,
        13,
    ]


def test_another_tracker_replaces_the_track_only_if_it_can_run(tracked):
    before = saved_rows(tracked)
    with pytest.raises(InputError, match="no tracker 'psychic'"):
        tracked.track(Settings("psychic"))
    assert saved_rows(tracked) == before
    tracked.track(Settings("sdm"))
    assert frames_tracked(tracked) == set(range(20)) - {0, 6, 14}
    tracked.travel(back=True)
    assert (saved_rows(tracked), tracked.work.plan.settings) == (before, STAPLE)


def test_an_edit_during_a_run_leaves_no_rows_of_the_old_box(reopen):
    project = reopen()
    project.options.go.clear()
    project.mark(1, 0, Box(200, 20, 30, 30))
    project.track(STAPLE)
    eventually(lambda: 5 in project.options.seen)
    project.mark(1, 0, BOXES[0])
    project.options.go.set()
    frames_tracked(project)
    points = read_track(project.work.store.track).points(1)
    assert all(point.box.iou(box) > 0.7 for point, box in zip(points, BOXES, strict=True))


def test_finished_work_is_not_tracked_again_unless_the_video_or_its_rows_have_changed(tracked, reopen):
    assert reopen().work.pending == []
    assert len(reopen(footage=2).work.pending) == 3
    track = tracked.work.store.track
    track.write_text("".join(track.read_text().splitlines(keepends=True)[:9]))
    again = reopen()
    again.track(STAPLE)
    frames_tracked(again)
    assert len(saved_rows(again)) == 20


def test_a_page_that_is_behind_is_sent_the_rows_that_changed_and_no_others(tracked):
    def sent(since):
        return {one["id"]: [row[0] for row in one["rows"]] for one in state(tracked, since)["targets"]}

    tracked.mark(2, 0, BOXES[0])
    tracked.track(STAPLE)
    frames_tracked(tracked)
    version = state(tracked, 0)["version"]
    assert sent(version) == {1: [], 2: []}
    tracked.mark(1, 10, BOXES[10])
    sent(version)  # another page asks meanwhile
    frames_tracked(tracked)
    assert (sent(version), sent(0)) == ({1: [*range(6, 14)], 2: []}, {1: [*range(20)], 2: [*range(20)]})


def test_edits_go_on_while_the_track_is_being_written(tracked, monkeypatch):
    writing, go, save = Event(), Event(), tracked.work.store.save_track
    slow_disk = lambda *saved: (writing.set(), go.wait(PATIENCE), save(*saved))  # noqa: E731
    monkeypatch.setattr(tracked.work.store, "save_track", slow_disk)
    for label in ("car", "van"):
        tracked.edit(lambda plan, label=label: plan.with_label(1, label))
        assert writing.wait(PATIENCE)
    assert state(tracked, 0)["saving"]
    assert "van" in tracked.work.store.keyframes.read_text()
    go.set()
    assert all(row.endswith(",van") for row in saved_rows(tracked))


def test_an_export_is_what_the_command_makes_of_the_saved_track(tracked, video, tmp_path):
    assert not in_process(
        "export", video, tracked.work.store.track, tmp_path / "theirs.json", "--format", "coco"
    )
    tracked.export("coco", 1)
    eventually(lambda: not tracked.downloads.job.running)
    assert tracked.downloads.result().read_text() == (tmp_path / "theirs.json").read_text()


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: "\0" * len(text),
        lambda text: text.replace('"staple"', "5"),
        lambda text: text.replace('"finished": [', '"finished": [7, '),
        lambda _: "[" * 100_000,
    ],
)
def test_damaged_notes_are_named_and_cost_no_keyframe_or_row(tracked, reopen, damage):
    notes = tracked.work.store.folder / "page.json"
    notes.write_text(damage(notes.read_text()))
    shown = state(reopen(), 0)
    assert f"{notes} is damaged" in shown["warning"]
    assert (len(shown["targets"][0]["keyframes"]), len(shown["targets"][0]["rows"])) == (3, 20)
    assert len(shown["pending"]) == 3


def test_weights_go_only_to_the_tracker_that_they_belong_to(tmp_path):
    (tmp_path / "model.safetensors").touch()
    for weights, first in ((tmp_path, "fast"), (Path("facebook/sam2.1-hiera-small"), "accurate")):
        options = Options(Settings(first), weights)
        options.factory(Settings("fast"))()
        assert "--weights" not in options.command("a.mp4", Settings("fast"))
        assert "--weights" in options.command("a.mp4", Settings("accurate"))
