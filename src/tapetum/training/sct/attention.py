"""The spatial-channel Transformer between SCT's encoders and decoders (section III-A, figure 3)."""

import math

import torch
from torch import Tensor, nn

WINDOW = 4
HEADS = 4
HIDDEN_RATIO = 4


class WindowAttention(nn.Module):
    """W-MSA with relative position bias (equations 1 and 3), on tokens of shape (batch, side, side, dim)."""

    offsets: Tensor

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.qkv = nn.Linear(dim, 3 * dim)
        self.merge = nn.Linear(dim, dim)
        span = 2 * WINDOW - 1
        self.bias = nn.Parameter(0.02 * torch.randn(HEADS, span * span))
        cells = torch.arange(WINDOW * WINDOW)
        places = cells // WINDOW * span + cells % WINDOW
        self.register_buffer("offsets", places[:, None] - places + span * span // 2, persistent=False)

    def forward(self, tokens: Tensor) -> Tensor:
        _, side, _, dim = tokens.shape
        across, depth = side // WINDOW, dim // HEADS
        windows = tokens.reshape(-1, WINDOW, across, WINDOW, dim).transpose(1, 2)
        q, k, v = self.qkv(windows).reshape(-1, WINDOW * WINDOW, 3, HEADS, depth).permute(2, 0, 3, 1, 4)
        weights = torch.softmax(q @ k.transpose(2, 3) / math.sqrt(depth) + self.bias[:, self.offsets], dim=3)
        windows = (weights @ v).transpose(1, 2).reshape(-1, across, WINDOW, WINDOW, dim)
        merged: Tensor = self.merge(windows.transpose(1, 2).reshape(-1, side, side, dim))
        return merged


class FeedForward(nn.Module):
    """The MLP of equation 2, or with `local` the ResFFN of equation 4."""

    def __init__(self, dim: int, *, local: bool) -> None:
        super().__init__()
        hidden = HIDDEN_RATIO * dim
        self.widen = nn.Sequential(nn.Linear(dim, hidden), nn.GELU())
        self.local = _local_context(hidden) if local else None
        self.narrow = nn.Linear(hidden, dim)

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = self.widen(tokens)
        if self.local is not None:
            tokens = tokens + self.local(tokens.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        narrowed: Tensor = self.narrow(tokens)
        return narrowed


def _local_context(channels: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(channels, channels, 1, bias=False),
        nn.BatchNorm2d(channels),
        nn.GELU(),
        nn.Conv2d(channels, channels, 3, padding=1, groups=channels, bias=False),
        nn.BatchNorm2d(channels),
        nn.GELU(),
    )


class TransformerLayer(nn.Module):
    """Equation 4, on tokens of shape (batch, side, side, dim)."""

    def __init__(self, dim: int, *, res_ffn: bool) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(dim), WindowAttention(dim))
        self.feed = nn.Sequential(nn.LayerNorm(dim), FeedForward(dim, local=res_ffn))

    def forward(self, tokens: Tensor) -> Tensor:
        attended = tokens + self.attend(tokens)
        fed: Tensor = attended + self.feed(attended)
        return fed


class SpatialAttention(TransformerLayer):
    """A token is a position, described by its channels."""

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


class ChannelAttention(TransformerLayer):
    """A token is a channel, described by its positions. The channels are laid out as a square."""

    def forward(self, features: Tensor) -> Tensor:
        _, channels, height, width = features.shape
        side = math.isqrt(channels)
        tokens = super().forward(features.reshape(-1, side, side, height * width))
        return tokens.reshape(-1, channels, height, width)
