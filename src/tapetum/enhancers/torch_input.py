"""An enhancer as a module to put before a PyTorch tracker's backbone. Needs PyTorch."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from tapetum.enhancers import EnhancerChoice, create_enhancer
from tapetum.errors import InputError


class EnhanceInput(nn.Module):
    """Enhances patches of shape (batch, 3, height, width), and returns them in the same convention.

    `order` is that of the channels: pysot's is "bgr" and pytracking's is "rgb". `white` is the value of full
    brightness. Put it before any normalisation by mean and deviation. It has no parameters and passes no
    gradient, since ONNX Runtime does the work.
    """

    def __init__(
        self, enhancer: EnhancerChoice = "sct", *, order: Literal["bgr", "rgb"], white: float = 255
    ) -> None:
        super().__init__()
        if order not in ("bgr", "rgb"):
            raise InputError(f'order is "bgr" or "rgb", not {order!r}')
        self.enhancer = create_enhancer(enhancer)
        self._channels = [0, 1, 2] if order == "bgr" else [2, 1, 0]
        self._white = white

    def forward(self, patches: Tensor) -> Tensor:
        if patches.ndim != 4 or patches.shape[1] != 3:
            raise InputError(f"patches have shape (batch, 3, height, width), not {tuple(patches.shape)}")
        levels = (patches.detach().float() * (255 / self._white)).round()
        if levels.min() < 0 or levels.max() > 255:
            raise InputError(
                f"patches hold values from 0 to {self._white:g}, but these run from {patches.min():g} to "
                f"{patches.max():g}; set `white`, and enhance before any normalisation"
            )
        images = levels[:, self._channels].permute(0, 2, 3, 1).byte().cpu().numpy()
        enhanced = torch.from_numpy(np.stack([self.enhancer(image) for image in images]))
        return (
            (enhanced.permute(0, 3, 1, 2)[:, self._channels] * (self._white / 255)).to(patches).contiguous()
        )
