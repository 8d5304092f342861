"""SCT in front of a pysot tracker: SiamRPN++, SiamAPN++ or HiFT.

pysot's `get_subwindow` gives `model.backbone` float patches in BGR order, from 0 to 255.

    model = ModelBuilder()
    model.load_state_dict(...)       # first, since the backbone's weights get new names
    tracker = build_tracker(add_enhancer(model))
"""

from torch import nn

from tapetum.enhancers.torch_input import EnhanceInput


def add_enhancer(model, enhancer="sct"):
    model.backbone = nn.Sequential(EnhanceInput(enhancer, order="bgr"), model.backbone)
    return model
