import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from tapetum.enhancers import create_enhancer
from tapetum.enhancers.torch_input import EnhanceInput
from tapetum.errors import InputError
from tests.enhancers.pictures import darkened, daylight

NIGHTS = [darkened(daylight(seed=seed)) for seed in range(2)]


def batch(images, order):
    planes = np.stack(images).transpose(0, 3, 1, 2)
    return torch.from_numpy(np.ascontiguousarray(planes if order == "bgr" else planes[:, ::-1], np.float32))


def expected(order):
    return batch([*map(create_enhancer("sct-lite"), NIGHTS)], order)


def example(name):
    return runpy.run_path(Path(__file__).parents[2] / "examples" / name)["add_enhancer"]


def test_a_pysot_backbone_gets_enhanced_bgr_from_0_to_255():
    model = torch.nn.ModuleDict({"backbone": torch.nn.Identity()})
    model = example("enhance_pysot.py")(model, "sct-lite")
    assert torch.equal(model.backbone(batch(NIGHTS, "bgr")), expected("bgr"))


def test_a_pytracking_network_gets_enhanced_rgb_before_it_normalises():
    net = SimpleNamespace(extract_backbone=lambda patches: patches / 255 - 0.5)
    net = example("enhance_pytracking.py")(net, "sct-lite")
    assert torch.equal(net.extract_backbone(batch(NIGHTS, "rgb")), expected("rgb") / 255 - 0.5)


def test_range_and_type_are_kept():
    enhanced = EnhanceInput("sct-lite", order="rgb", white=1)(batch(NIGHTS, "rgb").double() / 255)
    torch.testing.assert_close(enhanced, expected("rgb").double() / 255, atol=1e-6, rtol=0)


@pytest.mark.parametrize(
    ("patches", "message"),
    [
        (torch.full((1, 3, 8, 8), -2.0), "before any normalisation"),
        (torch.zeros(8, 8, 3), r"not \(8, 8, 3\)"),
    ],
)
def test_patches_in_another_convention_are_refused(patches, message):
    with pytest.raises(InputError, match=message):
        EnhanceInput("gamma", order="rgb")(patches)
