"""The first stages of ImageNet networks from the model hub, with the layer names of their weight files."""

from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn import functional

from tapetum.errors import InputError, TapetumError
from tapetum.training.tensor_files import load_weights, read_tensors


def _named(**layers: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(layers))


def _conv(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)


class _ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = _conv(inputs, outputs, 3, stride), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = _conv(outputs, outputs, 3), nn.BatchNorm2d(outputs)
        shortcut = [_conv(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)] if stride > 1 else []
        self.downsample = nn.Sequential(*shortcut)

    def forward(self, features: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))
        return torch.relu(self.downsample(features) + change)


def resnet18() -> nn.Sequential:
    def stage(inputs: int, outputs: int) -> nn.Module:
        return nn.Sequential(_ResidualBlock(inputs, outputs), _ResidualBlock(outputs, outputs))

    return _named(
        conv1=_conv(3, 64, 7, 2),
        bn1=nn.BatchNorm2d(64),
        act1=nn.ReLU(),
        maxpool=nn.MaxPool2d(3, 2, 1),
        layer1=stage(64, 64),
        layer2=stage(64, 128),
        layer3=stage(128, 256),
        layer4=stage(256, 512),
    )


class InvertedBottleneck(nn.Module):
    """MobileNetV4's block. `start` and `middle` are the sizes of its depthwise filters, 0 for none."""

    def __init__(self, inputs: int, hidden: int, outputs: int, start: int, middle: int, stride: int = 1):
        super().__init__()

        def unit(conv: nn.Conv2d, *, linear: bool = False) -> nn.Module:
            return _named(
                conv=conv, bn=nn.BatchNorm2d(conv.out_channels), act=nn.Identity() if linear else nn.ReLU()
            )

        self.dw_start = unit(_conv(inputs, inputs, start, 1, inputs), linear=True) if start else nn.Identity()
        self.pw_exp = unit(_conv(inputs, hidden, 1))
        self.dw_mid = unit(_conv(hidden, hidden, middle, stride, hidden)) if middle else nn.Identity()
        self.pw_proj = unit(_conv(hidden, outputs, 1), linear=True)
        self.residual = inputs == outputs and stride == 1

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.pw_proj(self.dw_mid(self.pw_exp(self.dw_start(features))))
        return features + change if self.residual else change


def mobilenetv4() -> nn.Sequential:
    """MobileNetV4-Conv-S, as far as stride 16."""

    def unit(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
        return _named(conv=_conv(inputs, outputs, size, stride), bn1=nn.BatchNorm2d(outputs), act=nn.ReLU())

    return _named(
        conv_stem=_conv(3, 32, 3, 2),
        bn1=nn.BatchNorm2d(32),
        act1=nn.ReLU(),
        blocks=nn.Sequential(
            nn.Sequential(unit(32, 32, 3, 2), unit(32, 32, 1, 1)),
            nn.Sequential(unit(32, 96, 3, 2), unit(96, 64, 1, 1)),
            nn.Sequential(
                InvertedBottleneck(64, 192, 96, start=5, middle=5, stride=2),
                *(InvertedBottleneck(96, 192, 96, start=0, middle=3) for _ in range(4)),
                InvertedBottleneck(96, 384, 96, start=3, middle=0),
            ),
        ),
    )


_BACKBONES: dict[str, tuple[Callable[[], nn.Sequential], str]] = {
    "resnet18": (resnet18, "timm/resnet18.a1_in1k"),
    "mobilenetv4": (mobilenetv4, "timm/mobilenetv4_conv_small.e2400_r224_in1k"),
}


def load_backbone(name: str, weights: Path | None = None) -> nn.Sequential:
    """A network for images that `normalised` has prepared. Without `weights`, the hub's are downloaded."""
    if name not in _BACKBONES:
        raise InputError(f"there is no backbone {name!r}; choose from {', '.join(_BACKBONES)}")
    build, repository = _BACKBONES[name]
    if weights is None:
        try:
            weights = Path(hf_hub_download(repository, "model.safetensors"))
        except OSError as error:
            raise TapetumError(
                f"cannot download {repository} ({error}); name a copy with --backbone-weights"
            ) from error
    backbone, (stored, _) = build(), read_tensors(weights)
    load_weights(backbone, {key: stored[key] for key in stored.keys() & backbone.state_dict()}, weights)
    return backbone


def doubled(features: Tensor) -> Tensor:
    """Features at half their stride, each cell repeated."""
    repeated: Tensor = functional.interpolate(features, scale_factor=2, mode="nearest")
    return repeated


def normalised(images: Tensor) -> Tensor:
    """RGB from 0 to 1, as networks trained on ImageNet expect it."""
    mean = images.new_tensor([0.485, 0.456, 0.406])[:, None, None]
    deviation = images.new_tensor([0.229, 0.224, 0.225])[:, None, None]
    return (images - mean) / deviation
