import itertools

import numpy as np
import pytest
import torch
from torch.nn import functional

from tapetum.enhancers import create_enhancer
from tapetum.training.sct.attention import ChannelAttention, WindowAttention
from tapetum.training.sct.export import export
from tapetum.training.sct.network import Sct
from tapetum.training.sct.recipe import Recipe, Switches
from tapetum.training.sct.run import build_network
from tests.enhancers.pictures import darkened, daylight


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def with_random_head(recipe):
    network = build_network(recipe).eval()
    torch.manual_seed(0)
    torch.nn.init.normal_(network.head.weight, std=0.1)
    torch.nn.init.constant_(network.head.bias[:3], 1.0)
    return network


def in_pytorch(network, image):
    with torch.no_grad():
        rgb = network(torch.from_numpy(image[..., ::-1].copy()).permute(2, 0, 1)[None] / 255)
    return 255 * rgb[0].permute(1, 2, 0).numpy()[..., ::-1]


def test_the_network_is_as_large_as_the_authors():
    assert round(size(Sct(Switches())) / 1e6, 2) == 7.91


def test_each_switch_of_table_1_removes_its_part():
    def parts(**switches):
        return " ".join(
            f"{name} {type(part).__name__}" for name, part in Sct(Switches(**switches)).named_modules()
        )

    whole = parts()
    for switch, part in [
        ("spatial_attention", "SpatialAttention"),
        ("channel_attention", "ChannelAttention"),
        ("res_ffn", ".local"),
    ]:
        assert part in whole
        assert part not in parts(**{switch: False})
    assert "Attention" not in parts(spatial_attention=False, channel_attention=False)


@pytest.mark.parametrize("denoise", [True, False])
def test_the_noise_map_is_zero_only_when_switched_off(denoise):
    maps = with_random_head(Recipe(switches=Switches(denoise=denoise))).maps(torch.rand(1, 3, 112, 112))
    assert maps[:, :3].any()
    assert maps[:, 3:].any() == denoise


def test_window_attention_is_equation_3_within_each_window():
    torch.manual_seed(0)
    attention, tokens = WindowAttention(8), torch.randn(2, 8, 8, 8)
    torch.nn.init.normal_(attention.bias)
    cells = list(itertools.product(range(4), repeat=2))
    table = attention.bias.view(4, 7, 7)
    bias = torch.stack([table[:, y - v + 3, x - u + 3] for y, x in cells for v, u in cells], 1).view(
        4, 16, 16
    )
    attended = attention(tokens)
    for image, top, left in itertools.product(range(2), (0, 4), (0, 4)):
        window = image, slice(top, top + 4), slice(left, left + 4)
        q, k, v = (part.view(16, 4, 2).transpose(0, 1) for part in attention.qkv(tokens[window]).chunk(3, -1))
        heads = functional.scaled_dot_product_attention(q, k, v, bias)
        torch.testing.assert_close(attended[window], attention.merge(heads.transpose(0, 1).reshape(4, 4, 8)))


def test_channel_attention_mixes_the_channels_of_one_window():
    torch.manual_seed(0)
    layer, features = ChannelAttention(4, res_ffn=False), torch.randn(1, 64, 2, 2)
    nudged = features.clone()
    nudged[0, 0, 0, 0] += 1
    changed = (layer(nudged) != layer(features))[0].flatten(1).any(1).view(8, 8)
    assert changed[:4, :4].all()
    assert changed.sum() == 16


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(),
        Recipe(
            metering=True, switches=Switches(spatial_attention=False, channel_attention=False, denoise=False)
        ),
        Recipe("sct-lite", metering=True),
    ],
)
def test_onnx_runtime_agrees_with_pytorch_to_one_grey_level(recipe, tmp_path):
    network = with_random_head(recipe)
    export(network, tmp_path / "model.onnx")
    enhancer = create_enhancer(tmp_path / "model.onnx")
    for width, height in [(287, 287), (50, 31), (640, 360)]:
        night = darkened(daylight(width, height), noise=2)
        expected = in_pytorch(network, night)
        assert np.abs(enhancer(night) - expected).max() < 1
        swapped = in_pytorch(network, night[..., ::-1])[..., ::-1]
        assert np.abs(swapped - expected).max() > 5, "the comparison must be able to tell BGR from RGB"


def test_the_integer_model_is_small_and_close(tmp_path):
    network = with_random_head(Recipe(metering=True))
    nights = [darkened(daylight(seed=seed), noise=1) for seed in range(5)]
    export(network, tmp_path / "model.onnx", nights[1:])
    assert (tmp_path / "model.onnx").stat().st_size < 1.1 * size(network)
    assert (
        np.abs(create_enhancer(tmp_path / "model.onnx")(nights[0]) - in_pytorch(network, nights[0])).mean()
        < 3
    )
