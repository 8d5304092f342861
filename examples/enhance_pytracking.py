"""SCT in front of a pytracking tracker: DiMP or PrDiMP.

pytracking reads frames as RGB, and gives `NetWithBackbone.extract_backbone` float patches from 0 to 255.
That method normalises them, so the enhancer goes before it. In a parameter file:

    params.net = add_enhancer(NetWithBackbone(net_path="dimp50.pth", use_gpu=params.use_gpu))
"""

from tapetum.enhancers.torch_input import EnhanceInput


def add_enhancer(net, enhancer="sct"):
    enhance, extract = EnhanceInput(enhancer, order="rgb"), net.extract_backbone
    net.extract_backbone = lambda patches: extract(enhance(patches))
    return net
