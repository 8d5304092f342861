"""Full disks, damaged files and malformed requests end in a message, and lose nothing."""

import json
import signal
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.command import tapetum
from tests.footage import encode, scene, walk
from tests.web.serving import Server

MARK = {"target": 1, "frame": 0, "box": [60, 80, 40, 32]}

_PLAIN = st.sampled_from([0, 1, 2, -1, 10**30, None, True, "", "csv", "staple", "\ud800", "\0"]) | st.floats()
_VALUES = _PLAIN | st.lists(_PLAIN, max_size=5) | st.lists(st.floats(-50, 400), min_size=4, max_size=4)
_SOUND = {**MARK, "label": "car", "back": True, "kind": "csv", "tracker": "staple", "enhancer": None}
_BODIES = st.dictionaries(st.sampled_from([*_SOUND, "backwards"]), _VALUES, max_size=2).map(_SOUND.__or__)
_POSTS = "mark", "unmark", "remove", "rename", "travel", "track", "stop", "export", "cancel-export"


@pytest.fixture(scope="module")
def video(folder):
    return encode(folder / "fuzzed.mp4", map(scene, walk(3))).name


@settings(max_examples=150)
@given(st.sampled_from(_POSTS), _BODIES | _VALUES)
def test_any_body_gets_an_answer(server, video, route, body):
    response = server.ask(route, {} if body is None else body, video=video)
    assert response.status in (200, 400, 422), response.data
    assert server.json("state", video=video)["unsaved"] is None
    assert "Traceback" not in server.log()


@given(
    st.sampled_from(["picture", "poster", "state", "download"]),
    st.dictionaries(st.sampled_from(["video", "frame", "width", "since"]), st.integers() | st.binary()),
)
def test_any_query_gets_an_answer(server, video, route, query):
    response = server.ask(route, **{"video": video, "frame": 0} | query)
    assert response.status == 200 or json.loads(response.data)["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_is_named_and_the_rows_are_saved_once_there_is_room(tmp_path):
    import resource

    video = encode(tmp_path / "a.mp4", map(scene, walk(40))).name
    track = tmp_path / "tapetum-work/a.mp4/track.csv"
    with Server(tmp_path) as server:

        def leave_room(size):
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        server.json("mark", MARK, video=video)
        server.settled(video)
        leave_room(10)
        assert "keyframes.csv: File too large" in server.refusal("mark", MARK | {"target": 2}, video=video)
        leave_room(1000)
        server.json("track", {"tracker": "staple"}, video=video)
        state = server.settled(video)
        assert "track.csv: File too large" in state["unsaved"]
        assert [len(target["rows"]) for target in state["targets"]] == [40]
        leave_room(resource.RLIM_INFINITY)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert track.read_text().count("tracking") == 40
    assert sorted(path.name for path in track.parent.iterdir()) == ["keyframes.csv", "page.json", "track.csv"]


def test_a_damaged_track_is_named_and_left_alone(server, folder):
    video = encode(folder / "cut.mp4", map(scene, walk(2))).name
    (work := folder / "tapetum-work" / video).mkdir(parents=True)
    notes = {"tapetum.ui": 1, "video": video, "settings": {"tracker": "sdm"}}
    (work / "page.json").write_text(json.dumps(notes))
    (work / "track.csv").write_text("frame,ti")
    assert "track.csv needs a header" in server.refusal("state", video=video)
    (work / "page.json").write_text(json.dumps(notes | {"tapetum.ui": 2}))
    assert "page.json has format 2" in server.refusal("state", video=video)
    assert (work / "track.csv").read_text() == "frame,ti"


def test_a_mistyped_tracker_is_refused_before_the_page_opens(tmp_path):
    done = tapetum("ui", tmp_path, "--tracker", "psychic")
    assert (done.stdout, "there is no tracker 'psychic'" in done.stderr) == ("", True)
