import json

import numpy as np
import onnx
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import tapetum
from tapetum import InputError
from tapetum.trackers.fast import matcher
from tapetum.trackers.fast.patches import SEARCH, TEMPLATE, UNIT, levelled, template_side
from tapetum.training.backbones import mobilenetv4
from tapetum.training.tracker import start
from tapetum.training.tracker.examples import Examples
from tapetum.training.tracker.export import export
from tapetum.training.tracker.loss import matching_loss
from tapetum.training.tracker.recipe import Recipe
from tapetum.training.tracker.run import Run
from tapetum.training.tracker.sightings import collect
from tapetum.weights import SHIPPED
from tests.command import in_process
from tests.footage import encode, scene, walk

TRUTH = walk(12)
FRAMES = [scene(box) for box in TRUTH]
WALK = collect("walk", [[(frame, [("", box, None)]) for frame, box in zip(FRAMES, TRUTH, strict=True)]])


def test_the_loss_is_least_for_the_right_answer():
    def loss(place=(8, 4), size=UNIT, present=1.0, score=9.0):
        answers = torch.zeros(1, 16, 16, 6)
        answers[..., 0] = -9
        answers[0, place[0] - 1 : place[0] + 2, place[1] - 1 : place[1] + 2, 0] = score
        return matching_loss(answers, torch.tensor([[36.0, 68, size, size]]), torch.tensor([present]))

    assert loss() < min(loss(place=(8, 8)), loss(size=2 * UNIT), loss(score=-9))
    assert loss(present=0, score=-9) < 0.1 < 5 < loss(present=0)


def answers_of(folder, network):
    """What the ONNX files in `folder` and PyTorch make of the same three patches."""
    first, recent = (FRAMES[n][64:128, 50:114] for n in (0, 2))
    patch, box, running = FRAMES[5][30 : 30 + SEARCH, 20 : 20 + SEARCH], TRUTH[0], matcher.Matcher(folder)
    assert len(first) == TEMPLATE
    memory = running.join(
        running.remember(first, box, recent=False), running.remember(recent, box, recent=True)
    )
    shape = [side / template_side(box.w, box.h) for side in box[2:]]
    with torch.no_grad():
        expected = network(
            torch.from_numpy(np.stack([levelled(first), levelled(recent)]))[None],
            torch.tensor([[[*shape, 0], [*shape, 1]]]),
            torch.from_numpy(levelled(patch))[None],
        )
    return memory.search(patch), expected[0].numpy()


def test_the_export_in_floats_computes_what_pytorch_does(tmp_path):
    network, rng = start.trained(SHIPPED), np.random.default_rng(0)
    export(network, tmp_path, [Examples([WALK], [1]).draw(rng) for _ in range(4)], integers=False)
    np.testing.assert_allclose(*answers_of(tmp_path, network), atol=2e-3)


def test_the_shipped_onnx_files_are_the_shipped_weights():
    found, expected = answers_of(SHIPPED, start.trained(SHIPPED))
    peak = np.unravel_index(expected[..., 0].argmax(), (16, 16))
    assert np.corrcoef(found[..., 0].ravel(), expected[..., 0].ravel())[0, 1] > 0.97
    assert found[peak][2:] == pytest.approx(expected[peak][2:], abs=0.06)


def run(out, steps=4, network=None, **options):
    recipe = Recipe(steps, batch=4, learning_rate=2e-3)
    return Run(network or start.trained(SHIPPED), [WALK], [1], out, recipe, **{"bf16": False} | options)


def test_a_new_network_learns(tmp_path, monkeypatch):
    torch.manual_seed(0)
    save_file(mobilenetv4().state_dict(), tmp_path / "backbone")
    training = run(tmp_path, 70, start.untrained(0, tmp_path / "backbone"))
    same_batch = training._draw(0, 4)
    monkeypatch.setattr(training, "_draw", lambda *_: same_batch)
    list(training.steps())
    assert training.loop.losses[-1] < 0.8 * training.loop.losses[0]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    next(run(tmp_path / "broken").steps())
    resumed, unbroken = run(tmp_path / "broken"), run(tmp_path / "unbroken")
    assert len(resumed.loop.losses) == 1
    list(resumed.steps()), list(unbroken.steps())
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), rtol=0, atol=0)
    with pytest.raises(InputError, match="steps was 4 and is now 5"):
        run(tmp_path / "broken", 5)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_it_trains_on_a_gpu(tmp_path):
    training = run(tmp_path, device="cuda", bf16=True)
    list(training.steps())
    training.finish()
    assert np.isfinite(training.loop.losses).all()


def test_the_command_fine_tunes_on_a_labelled_video_and_the_result_tracks(tmp_path):
    video, out = encode(tmp_path / "walk.mp4", FRAMES), tmp_path / "tuned"
    np.savetxt(tmp_path / "walk.txt", [*TRUTH[:-1], [np.nan] * 4], delimiter=",")
    assert not in_process("train", "tracker", video, "--out", out, "--steps", 3, "--batch", 4, "--fp32")
    before, after = (load_file(folder / "fast.safetensors") for folder in (SHIPPED, out))
    assert not torch.equal(before["up.weight"], after["up.weight"])
    *_, last = tapetum.track(video, TRUTH[0], weights=out)
    assert last.box.iou(TRUTH[-1]) > 0.7
    assert last != [*tapetum.track(video, TRUTH[0])][-1]
    assert "is the input" in in_process(
        "train", "tracker", video, "--out", out, "--start-from", out, "--force"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--shares", "1,2"], "for each of the 1 DATA"),
        (["--shares", "nan"], "above 0"),
        (["--memory", "nan"], "--memory is above 0"),
        (["--batch", "1000000"], "--batch is from 1 to 4096"),
        (["--seed", 2**64], "64 bits"),
        (["--steps", "0"], "--steps is from 1"),
        (["--new", "--start-from", "run"], "cannot go with it"),
        (["--start-from", "nowhere"], "there is no file nowhere"),
        ([], "found no data set"),
    ],
)
def test_the_command_names_a_mistake(tmp_path, options, message):
    assert message in in_process("train", "tracker", tmp_path, "--out", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()


def test_a_refused_run_leaves_the_last_checkpoint_even_with_force(tmp_path):
    video, checkpoint = encode(tmp_path / "walk.mp4", FRAMES), tmp_path / "checkpoint.safetensors"
    np.savetxt(tmp_path / "walk.txt", TRUTH, delimiter=",")
    checkpoint.write_text("hours of work")
    for option, value, message in (
        ("--device", "tpu", "no device"),
        ("--memory", 0.001, "more than --memory"),
    ):
        assert message in in_process("train", "tracker", video, "--out", tmp_path, "--force", option, value)
    assert checkpoint.read_text() == "hours of work"


def test_kept_weights_carry_a_format_and_open_without_one(tmp_path):
    network, path = start.trained(SHIPPED), tmp_path / start.WEIGHTS_FILE
    start.keep(network, tmp_path)
    with safe_open(path, "pt") as file:
        assert json.loads(file.metadata()["tapetum"])["format"] == 1
    torch.testing.assert_close(start.trained(tmp_path).state_dict(), network.state_dict())
    save_file(network.state_dict(), path)
    torch.testing.assert_close(start.trained(tmp_path).state_dict(), network.state_dict())
    save_file(network.state_dict(), path, {"tapetum": '{"format": 2}'})
    with pytest.raises(InputError, match="needs a newer tapetum"):
        start.trained(tmp_path)


def test_a_folder_with_other_weights_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no file .*fast-template\.onnx"):
        tapetum.create_tracker("fast", weights=tmp_path)
    model = onnx.load(SHIPPED / matcher.TEMPLATE_FILE)
    for properties, message in (({}, "not a network of"), ({matcher.FORMAT_KEY: "2"}, "newer tapetum")):
        onnx.helper.set_model_props(model, properties)
        onnx.save(model, tmp_path / matcher.TEMPLATE_FILE)
        with pytest.raises(InputError, match=message):
            tapetum.create_tracker("fast", weights=tmp_path)
