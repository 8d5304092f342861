"""SCT: a U-shaped network with a spatial-channel Transformer at its waist (section III-A)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tapetum.training.sct.attention import ChannelAttention, SpatialAttention
from tapetum.training.sct.curve import CurveNetwork
from tapetum.training.sct.recipe import Switches

_WIDTHS = (32, 64, 128, 256)
_MAP_SIDE = 128
_BORDER = 8  # mirrored around the thumbnail and cut from the maps, to keep zero padding out of the picture


def _convolutions(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.LeakyReLU(inplace=True),
        nn.Conv2d(outputs, outputs, 3, padding=1),
        nn.LeakyReLU(inplace=True),
    )


class Encoder(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.convolve = _convolutions(inputs, outputs)
        self.halve = nn.Conv2d(outputs, outputs, 4, stride=2, padding=1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        skip = self.convolve(features)
        return self.halve(skip), skip


class Decoder(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.double_size = nn.ConvTranspose2d(inputs, outputs, 2, stride=2)
        self.convolve = _convolutions(2 * outputs, outputs)

    def forward(self, features: Tensor, skip: Tensor) -> Tensor:
        merged: Tensor = self.convolve(torch.cat([self.double_size(features), skip], dim=1))
        return merged


def _waist(switches: Switches) -> nn.Module:
    channels, positions = _WIDTHS[-1], (_MAP_SIDE >> len(_WIDTHS)) ** 2
    layers: list[nn.Module] = []
    if switches.spatial_attention:
        layers.append(SpatialAttention(channels, res_ffn=switches.res_ffn))
    if switches.channel_attention:
        layers.append(ChannelAttention(positions, res_ffn=switches.res_ffn))
    if not layers:  # the plain U-Net in row 4 of table I
        return _convolutions(channels, channels)
    return nn.Sequential(*layers, nn.Conv2d(channels, channels, 3, padding=1))


class Sct(CurveNetwork):
    side = _MAP_SIDE - 2 * _BORDER

    def __init__(self, switches: Switches, *, metering: bool = False) -> None:
        super().__init__(metering=metering, denoise=switches.denoise)
        self.encoders = nn.ModuleList(map(Encoder, (3, *_WIDTHS), _WIDTHS))
        self.waist = _waist(switches)
        self.decoders = nn.ModuleList(map(Decoder, (_WIDTHS[-1], *_WIDTHS[::-1]), _WIDTHS[::-1]))
        self.head = nn.Conv2d(_WIDTHS[0], 6, 3, padding=1)
        self.initialise(self.head)

    def estimate(self, thumbnail: Tensor) -> Tensor:
        features = functional.pad(thumbnail, 4 * [_BORDER], mode="reflect")
        skips = []
        for encoder in self.encoders:
            features, skip = encoder(features)
            skips.append(skip)
        features = self.waist(features)
        for decoder in self.decoders:
            features = decoder(features, skips.pop())
        raw: Tensor = self.head(features)
        return raw[:, :, _BORDER:-_BORDER, _BORDER:-_BORDER]
