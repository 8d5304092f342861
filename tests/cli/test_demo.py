import re
import signal
import subprocess

from tapetum.evaluation import open_dataset
from tapetum.media import open_source
from tests.command import TAPETUM, tapetum
from tests.web.serving import eventually


def test_the_demo_follows_the_car_and_leaves_an_earlier_video_alone(tmp_path):
    (tmp_path / "tapetum-demo.mp4").write_text("mine")
    done = tapetum("demo", "--footage", "flight.mp4", cwd=tmp_path)
    assert done.returncode == 0
    assert float(re.search(r"AUC ([\d.]+)%", done.stdout)[1]) > 65
    assert (tmp_path / "tapetum-demo.mp4").read_text() == "mine"
    assert open_source(tmp_path / "tapetum-demo-2.mp4").count_frames() == 180
    (flight,) = open_dataset(tmp_path / "flight.mp4").sequences
    assert len(flight.visible) == flight.open()[0].count_frames() == 180


def test_a_stopped_demo_says_so_and_leaves_no_file(tmp_path):
    with subprocess.Popen([*TAPETUM, "demo"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        eventually(lambda: any(tmp_path.iterdir()))
        run.send_signal(signal.SIGTERM)
        assert "interrupted after" in run.stderr.read()
    assert (run.returncode, list(tmp_path.iterdir())) == (130, [])


def test_a_named_video_is_replaced_only_by_force(tmp_path):
    (tmp_path / "out.mp4").write_text("mine")
    assert "--force" in tapetum("demo", "--video", "out.mp4", cwd=tmp_path).stderr
    assert (tmp_path / "out.mp4").read_text() == "mine"
