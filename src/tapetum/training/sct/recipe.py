"""Everything that decides what a training run learns. It imports no PyTorch, so `--help` can show it."""

import math
from dataclasses import dataclass
from typing import Literal

from tapetum.training.rules import check_rules

_MIN_CROP = 32


@dataclass(frozen=True)
class Switches:
    """The columns of table I."""

    spatial_attention: bool = True
    channel_attention: bool = True
    res_ffn: bool = True
    denoise: bool = True


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's (section V-A), but for the backbone."""

    network: Literal["sct", "sct-lite"] = "sct"
    switches: Switches = Switches()
    metering: bool = False
    """Ours: the network sees a thumbnail of even exposure, and corrects an automatic gain."""
    epochs: float = 100
    """Each is as many crops as there are photographed pairs. The first twentieth is the warm-up."""
    batch: int = 32
    crop: int = 256
    """Pixels a side."""
    learning_rate: float = 8e-4
    weight_decay: float = 0.02
    backbone: str = "resnet18"
    layers: tuple[str, ...] = ("layer1.1", "layer2.0", "layer2.1")
    """Three blocks in a row that end at stride 8, as layers 3 to 5 of the paper's AlexNet do."""
    pixel_weight: float = 0.0
    """Of the mean absolute difference from the normal image, added to equation 7."""
    simulated_share: float = 0.9
    """Of the crops, when there are daylight pictures for the camera model."""
    teacher_weight: float = 5.0
    """Of the mean absolute difference from the teacher's image, when there is a teacher."""
    seed: int = 0

    def __post_init__(self) -> None:
        weights = self.weight_decay, self.pixel_weight, self.teacher_weight
        rules = {
            "--epochs is above 0 and at most a million": 0 < self.epochs <= 1e6,
            f"--crop is {_MIN_CROP} or more": self.crop >= _MIN_CROP,
            "--simulated-share is from 0 to 1": 0 <= self.simulated_share <= 1,
            "weights are finite, and 0 or more": all(0 <= weight < math.inf for weight in weights),
            "sct-lite has none of the parts in table I": self.network == "sct" or self.switches == Switches(),
        }
        check_rules(rules, batch=self.batch, learning_rate=self.learning_rate, seed=self.seed)
