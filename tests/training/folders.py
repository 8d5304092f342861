import cv2
import torch
from safetensors.torch import save_file

from tapetum.training.backbones import resnet18
from tests.enhancers.pictures import darkened, daylight


def write_pairs(folder, count=4):
    for name in ("low", "high"):
        (folder / name).mkdir(parents=True)
    for index in range(count):
        day = daylight(64, 48, index)
        cv2.imwrite(str(folder / "high" / f"{index}.png"), day)
        cv2.imwrite(str(folder / "low" / f"{index}.png"), darkened(day))
    return folder


def write_backbone(path):
    """Random features, so that training needs no download."""
    torch.manual_seed(0)
    save_file(resnet18().state_dict(), path)
    return path
