import json
from dataclasses import replace

import cv2
import pytest
import torch
from safetensors.torch import save_file

from tapetum.enhancers import create_enhancer
from tapetum.errors import InputError
from tapetum.training.checkpoint import Checkpoint
from tapetum.training.loop import Schedule
from tapetum.training.sct.recipe import Recipe
from tapetum.training.sct.run import Run
from tests.enhancers.pictures import darkened, daylight
from tests.training.folders import write_backbone, write_pairs

SHORT = Recipe("sct-lite", epochs=3, batch=2, crop=32, learning_rate=0.002)


@pytest.fixture
def start(tmp_path):
    data, backbone = write_pairs(tmp_path / "data"), write_backbone(tmp_path / "backbone.safetensors")
    return lambda name, recipe=SHORT, **options: Run(
        data, tmp_path / name, recipe, backbone_weights=backbone, **{"bf16": False} | options
    )


def finished(run):
    list(run.steps())
    return run


def test_the_default_recipe_is_the_papers():
    recipe = Recipe()
    assert (recipe.epochs, recipe.batch, recipe.crop) == (100, 32, 256)
    assert (recipe.learning_rate, recipe.weight_decay) == (0.0008, 0.02)
    assert not recipe.metering and not recipe.pixel_weight


def test_the_rate_warms_up_and_then_follows_a_cosine():
    schedule = Schedule(105, 5, 8e-4)
    assert [*map(schedule.rate, (0, 4, 55, 105))] == pytest.approx([1.6e-4, 8e-4, 4.005e-4, 1e-6])


def test_the_task_loss_alone_teaches_the_network_to_brighten(start):
    run = finished(start("run", replace(SHORT, epochs=25)))
    (model,), day = run.finish(), daylight(48, 48, seed=99)
    assert (
        cv2.absdiff(create_enhancer(model)(darkened(day)), day).mean()
        < cv2.absdiff(darkened(day), day).mean() / 3
    )


def test_a_student_moves_toward_its_teacher(start):
    recipe = replace(SHORT, epochs=15, metering=True, teacher_weight=100)
    (model,), night = finished(start("run", recipe, teacher="none")).finish(), darkened(daylight())
    assert create_enhancer(model)(night).mean() < 2 * night.mean()


@pytest.mark.parametrize("bf16", [False, True])
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(start, tmp_path, bf16):
    options = {"bf16": bf16, "daylight": [tmp_path / "data/high"]}
    recipe = replace(SHORT, simulated_share=0.5)
    unbroken = finished(start("unbroken", recipe, **options))
    assert next(start("broken", recipe, **options).steps())
    resumed = start("broken", recipe, **options)
    assert len(resumed.loop.losses) == 1
    assert finished(resumed).loop.losses == unbroken.loop.losses
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), atol=0, rtol=0)


def test_another_seed_gives_another_run(start):
    assert finished(start("a")).loop.losses != finished(start("b", replace(SHORT, seed=1))).loop.losses


def test_another_recipe_replaces_a_run_only_by_force(start):
    finished(start("run"))
    with pytest.raises(InputError, match=r"batch was 2 and is now 3.*--force"):
        start("run", replace(SHORT, batch=3))
    assert len(start("run").loop.losses) == 6
    assert start("run", replace(SHORT, batch=3), force=True).loop.losses == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-9] + b"overwrite",
        lambda data: data.replace(b"loss", b"l0ss"),
    ],
)
def test_a_damaged_checkpoint_is_named_and_replaced_only_by_force(start, tmp_path, damage):
    next(start("run").steps())
    checkpoint = tmp_path / "run/checkpoint.safetensors"
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    with pytest.raises(InputError, match=r"checkpoint\.safetensors is damaged.*--force"):
        start("run")
    assert start("run", force=True).loop.losses == []


def test_other_files_in_the_folder_are_not_replaced(start, tmp_path):
    (tmp_path / "model.onnx").write_text("mine")
    with pytest.raises(InputError, match=r"model\.onnx exists"):
        start(".")


def test_fine_tuning_starts_from_the_other_runs_weights_and_never_replaces_them(start, tmp_path):
    first, checkpoint = finished(start("first")), tmp_path / "first/checkpoint.safetensors"
    torch.testing.assert_close(
        start("second", start_from=checkpoint).network.state_dict(), first.network.state_dict()
    )
    with pytest.raises(InputError, match="is the input"):
        start("first", start_from=checkpoint, force=True)
    with pytest.raises(InputError, match="holds another network"):
        start("third", replace(SHORT, network="sct"), start_from=checkpoint)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_trains_as_the_cpu_does(start):
    gpu = finished(start("gpu", device="cuda"))
    assert gpu.loop.losses == pytest.approx(finished(start("cpu")).loop.losses, rel=0.05)
    assert gpu.finish()[0].is_file()


def test_format_1_checkpoints_open_and_later_ones_are_refused(tmp_path):
    def load(version):
        header = json.dumps({"format": version, "settings": {"seed": 0}, "losses": [0.5]})
        tensors = {"network/head.bias": torch.ones(2), "optimiser/0/step": torch.ones(())}
        save_file(tensors, tmp_path / f"{version}.safetensors", {"tapetum": header})
        return Checkpoint.load(tmp_path / f"{version}.safetensors")

    first = load(1)
    assert (first.losses, first.network["head.bias"].tolist(), first.optimiser[0]["step"]) == (
        [0.5],
        [1, 1],
        1,
    )
    with pytest.raises(InputError, match="needs a newer tapetum"):
        load(2)
