import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file

import tapetum
from tapetum import InputError, MissingDependencyError
from tapetum.trackers.accurate.checkpoint import fastest_type, source_of


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingDependencyError, match=r"transformers.*\[accurate\].*pip install"):
        tapetum.create_tracker("accurate")


def test_a_larger_checkpoint_goes_by_its_name():
    assert source_of(Path("facebook/sam2.1-hiera-large")) == "facebook/sam2.1-hiera-large"


def test_a_mistyped_folder_is_not_sought_on_the_hub():
    with pytest.raises(InputError, match="there is no folder models"):
        tapetum.create_tracker("accurate", weights="models/sam")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.safetensors").unlink(), "it has no model.safetensors"),
        (
            lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"),
            "cannot load the checkpoint",
        ),
        (lambda folder: (folder / "config.json").write_text("{"), "cannot load the checkpoint"),
        (lambda folder: (folder / "config.json").write_text(json.dumps({"model_type": "vit"})), "but 'vit'"),
        (lambda folder: None, r"lacks \d+ of SAM 2.1's weights"),
    ],
)
def test_a_bad_folder_names_the_cause(checkpoint, tmp_path, damage, message):
    (tmp_path / "config.json").write_bytes((checkpoint / "config.json").read_bytes())
    save_file({"no_object_pointer": torch.zeros(1, 256)}, tmp_path / "model.safetensors")
    damage(tmp_path)
    with pytest.raises(InputError, match=message):
        tapetum.create_tracker("accurate", weights=tmp_path)


@pytest.mark.parametrize(("native", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bfloat16_is_only_for_processors_that_have_it(monkeypatch, native, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": native})
    assert fastest_type(torch.device("cpu")) == expected
    assert fastest_type(torch.device("mps")) == torch.float32


def test_offline_a_cached_model_tracks_without_changing_settings_and_another_says_what_to_do(checkpoint):
    program = """
import sys, numpy as np, tapetum
tapetum.create_tracker("fast")
assert "torch" not in sys.modules
import torch, transformers.utils.logging as logging
def settings():
    return (torch.get_num_threads(), torch.is_grad_enabled(), torch.get_default_dtype(),
            torch.get_rng_state().tolist(), logging.get_verbosity(), logging.is_progress_bar_enabled())
before = settings()
tapetum.create_tracker("accurate").init(np.zeros((50, 50), np.uint8), (5, 5, 9, 9))
assert settings() == before
try:
    tapetum.create_tracker("accurate", weights="facebook/never-downloaded")
except tapetum.TapetumError as error:
    print(error)
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", program], env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "hf download facebook/never-downloaded" in done.stdout
