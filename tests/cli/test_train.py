import signal
import subprocess

import cv2
import pytest

from tapetum.training.checkpoint import Checkpoint
from tests.command import TAPETUM, in_process, tapetum
from tests.training.folders import write_backbone, write_pairs


@pytest.fixture
def arguments(tmp_path):
    data, backbone = write_pairs(tmp_path / "data"), write_backbone(tmp_path / "backbone.safetensors")
    return ["train", "sct", data, "--out", tmp_path / "run", "--backbone-weights", backbone, "--crop", "32"]


def test_a_killed_run_resumes_and_ends_with_models_that_enhance(arguments, tmp_path):
    arguments += ["--epochs", "2", "--batch", "2", "--fp32"]
    with subprocess.Popen([*TAPETUM, *arguments], stderr=subprocess.PIPE, text=True) as first:
        assert any(line.startswith("Step 1 of 4") for line in first.stderr)
        first.kill()
    done = tapetum(*arguments)
    assert done.returncode == 0
    assert "Resuming after step 1 of 4" in done.stderr
    assert cv2.imread(str(tmp_path / "run/samples.png")).shape == (3 * 32, 6 * 32, 3)
    assert cv2.imread(str(tmp_path / "run/loss.png")).std() > 0
    night = tmp_path / "data/low/0.png"
    for model in ("model", "model-int8"):
        output = tmp_path / f"{model}.png"
        assert tapetum("enhance", night, output, "--enhancer", tmp_path / f"run/{model}.onnx").returncode == 0
        assert cv2.imread(str(output)).mean() > cv2.imread(str(night)).mean()


def test_ctrl_c_keeps_every_step_taken(arguments, tmp_path):
    command = [*TAPETUM, *arguments, "--lite", "--epochs", "100000", "--batch", "2", "--fp32"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert any(line.startswith("Step 1 of") for line in run.stderr)
        run.send_signal(signal.SIGINT)
        said = run.stderr.read()
    steps = len(Checkpoint.load(tmp_path / "run/checkpoint.safetensors").losses)
    assert (run.returncode, f"Stopped after step {steps}." in said) == (130, True)


def test_a_missing_partner_is_named_before_anything_is_written(arguments, tmp_path):
    (tmp_path / "data/high/2.png").unlink()
    done = tapetum(*arguments)
    assert done.returncode == 1
    assert "2.png has no partner" in done.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--epochs", "nan"], "--epochs is above 0"),
        (["--pixel-weight", "nan"], "weights are finite"),
        (["--lite", "--no-denoise"], "sct-lite has none of the parts"),
        (["--device", "cuda:99"], "no device 'cuda:99'"),
    ],
)
def test_a_bad_option_is_explained(arguments, options, message):
    assert message in in_process(*arguments, *options)
