"""Where work goes, what it survives, and what it never replaces."""

import os
import shutil
from urllib.parse import quote

import cv2
import pytest

from tests.footage import encode, scene, walk
from tests.web.serving import Server, eventually, long_sequence, run_shown

MARK = {"target": 1, "frame": 0, "box": [60, 80, 40, 32]}
STAPLE = {"tracker": "staple"}


def test_work_survives_a_server_that_is_killed_in_a_run(tmp_path):
    video = long_sequence(tmp_path / "long")
    track = tmp_path / "tapetum-work/long/track.csv"
    with Server(tmp_path) as server:
        server.json("mark", MARK, video=video)
        server.json("rename", {"target": 1, "label": "van"}, video=video)
        server.json("track", STAPLE, video=video)
        eventually(lambda: track.exists() and track.read_text().count("\n") > 1)
        server.process.kill()
    with Server(tmp_path) as server:
        state = server.json("state", video=video)
    (target,) = state["targets"]
    assert (target["label"], target["keyframes"]) == ("van", [[0, MARK["box"]]])
    assert len(target["rows"]) == track.read_text().count("\n") - 1 > 0
    assert (state["settings"]["tracker"], state["pending"]) == ("staple", [[1, 0, None]])


@pytest.mark.parametrize("name", ["keyframes.csv", "track.csv", "page.json"])
def test_a_file_that_the_page_did_not_make_is_left_alone(server, folder, name):
    video = encode(folder / f"{name}.mp4", map(scene, walk(2))).name
    server.json("state", video=video)
    (theirs := folder / "tapetum-work" / video / name).parent.mkdir(parents=True)
    theirs.write_text("mine")
    server.json("mark", MARK, video=video)
    assert [(path, path.read_text()) for path in theirs.parent.iterdir()] == [(theirs, "mine")]
    assert "0,1,60.0,80.0,40.0,32.0" in (folder / f"tapetum-work/{video}-2/keyframes.csv").read_text()


def test_keyframes_edited_by_hand_are_taken_up_and_never_written_over(server, folder):
    video = encode(folder / "edited.mp4", map(scene, walk(3))).name
    server.json("mark", MARK, video=video)
    keyframes = folder / "tapetum-work" / video / "keyframes.csv"

    def edit(text, when):
        keyframes.write_text(text)
        os.utime(keyframes, (when, when))

    edit("frame,id,x,y,w,h\n1,7,5,5,oops,9\n", 1)
    assert "oops" in server.refusal("mark", MARK, video=video)
    assert "oops" in keyframes.read_text()
    edit("frame,id,x,y,w,h\n1,7,5,5,8,9\n", 2)
    server.json("mark", MARK, video=video)
    assert [target["id"] for target in server.json("state", video=video)["targets"]] == [1, 7]


def test_a_read_only_folder_has_its_work_in_the_users_data(tmp_path):
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if wrapper and not shutil.which("setpriv"):
        pytest.skip("needs setpriv, since root may write anywhere")
    (card := tmp_path / "card").mkdir()
    video = encode(card / "a.mp4", map(scene, walk(2)))
    card.chmod(0o555)
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "data")}
    with Server(card, wrapper=wrapper, env=os.environ | home) as server:
        server.json("mark", MARK, video=video.name)
    assert list(card.iterdir()) == [video]
    assert len(list(tmp_path.glob("**/tapetum/card-*/a.mp4/keyframes.csv"))) == 1


def test_the_shown_command_repeats_a_backward_run_whatever_the_name(server, folder):
    name = os.fsdecode(b"-it's $(touch oops) \xe9")
    (folder / name).mkdir()
    for index, box in enumerate(walk(6)):
        (folder / name / f"{index}.png").write_bytes(cv2.imencode(".png", scene(box))[1].tobytes())
    (video,) = [video["key"] for video in server.json("videos")["videos"] if video["name"] == name]
    assert video == quote(os.fsencode(name))
    server.json("mark", MARK | {"frame": 3, "box": walk(6)[3]}, video=video)
    server.json("track", {"tracker": "sdm", "enhancer": "gamma", "backwards": True}, video=video)
    rows = run_shown(server.settled(video)["command"], folder)
    assert rows == (folder / "tapetum-work" / name / "track.csv").read_text()
    assert (rows.count("tracking"), (folder / "oops").exists()) == (6, False)


def test_every_export_downloads_as_a_file_of_its_kind(server, folder):
    video = encode(folder / "exports.mp4", map(scene, walk(4))).name
    server.json("mark", MARK, video=video)
    server.json("track", STAPLE, video=video)
    server.settled(video)
    marks = {"csv": b"frame,time", "jsonl": b'{"frame"', "mot": b"1,1,61", "cvat": b"<track", "coco": b"bbox"}
    marks |= {"yolo": b"PK", "otb": b"PK", "overlay": b"ftyp", "follow": b"ftyp"}
    for kind, (_, suffix) in server.json("start")["exports"].items():
        server.json("export", {"kind": kind, "target": 1}, video=video)
        server.settled(video)
        response = server.ask("download", video=video)
        assert f"exports-{kind}{suffix}" in response.headers["Content-Disposition"]
        assert marks[kind] in response.data, kind
