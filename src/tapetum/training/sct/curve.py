"""What `sct` and `sct-lite` share: maps estimated on a thumbnail, then the robust curve of equation 6."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tapetum.enhancers.curve import CEILING, FLOOR, STEPS

# Constant factors that the first and last weights could absorb. They even out the learning rate: the input
# is near black, and the curve magnifies the illumination map some 8 times and the noise map up to 500.
_INPUT_GAIN = 4.0
_ILLUMINATION_GAIN = 1 / 8
_NOISE_GAIN = 1 / 256

_BLACK = 1.5 / 255  # added to the measured level, so that an empty picture gets a finite gain
_MID_GREY = 0.45


def robust_curve(image: Tensor, illumination: Tensor, noise: Tensor) -> Tensor:
    """Equation 6, on values from 0 to 1."""
    for _ in range(STEPS):
        image = functional.hardtanh(image - noise, FLOOR, CEILING)
        image = torch.addcmul(image, illumination, image * (1 - image))
    return image.clamp(0, 1)


class CurveNetwork(nn.Module):
    """Enhances RGB images of shape (batch, 3, height, width), with values from 0 to 1."""

    side: int
    """The side of the square thumbnail that the maps are estimated on."""

    def __init__(self, *, metering: bool, denoise: bool = True) -> None:
        super().__init__()
        self.metering, self.denoise = metering, denoise

    def estimate(self, thumbnail: Tensor) -> Tensor:
        """Six unbounded channels: three for illumination, then three for noise."""
        raise NotImplementedError

    def maps(self, thumbnail: Tensor) -> Tensor:
        """The illumination map I in channels 0 to 2, and the noise map N in channels 3 to 5."""
        exposure: Tensor | float
        grain: Tensor | float
        if self.metering:
            level = thumbnail.mean((2, 3), keepdim=True).mean(1, keepdim=True) + _BLACK
            raw = self.estimate(_INPUT_GAIN * thumbnail / (thumbnail + level) - _INPUT_GAIN / 2)
            exposure, grain = torch.log(_MID_GREY / level) * (1.5 / STEPS), level / 16
        else:
            raw = self.estimate(_INPUT_GAIN * thumbnail)
            exposure, grain = 0.0, _NOISE_GAIN
        light, noise = raw.float().split(3, dim=1)
        return torch.cat(
            [_ILLUMINATION_GAIN * light + exposure, grain * float(self.denoise) * noise], dim=1
        ).tanh()

    def thumbnail(self, image: Tensor) -> Tensor:
        return functional.interpolate(image, (self.side, self.side), mode="bilinear", antialias=True)

    def forward(self, image: Tensor) -> Tensor:
        maps = self.maps(self.thumbnail(image)).contiguous()
        illumination, noise = functional.interpolate(maps, image.shape[2:], mode="bilinear").chunk(2, dim=1)
        return robust_curve(image, illumination, noise)

    def initialise(self, *heads: nn.Conv2d) -> None:
        """Weights that keep the signal's size through the layers, and `heads` that start at zero."""
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d) and layer.bias is not None:
                nn.init.kaiming_normal_(layer.weight, a=0.5)
                nn.init.zeros_(layer.bias)
        for head in heads:
            nn.init.zeros_(head.weight)
