import pytest
import torch
from torch import nn

from tapetum.errors import InputError
from tapetum.training.backbones import load_backbone, mobilenetv4, resnet18
from tapetum.training.sct.loss import TaskLoss
from tests.training.folders import write_backbone


def test_the_loss_is_equation_7_on_any_backbone_and_layers():
    torch.manual_seed(0)
    backbone = nn.Sequential(
        nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.Conv2d(4, 5, 3, 2), nn.Tanh()
    )
    backbone[1].running_var.fill_(0.3)
    enhanced, normal = torch.rand(2, 2, 3, 16, 16)
    loss = TaskLoss(backbone, ["2", "3"], prepare=lambda images: 2 * images)(enhanced, normal)
    assert backbone.training, "the caller's module is left alone"
    backbone.eval()
    differences = [backbone[:depth](2 * enhanced) - backbone[:depth](2 * normal) for depth in (3, 4)]
    torch.testing.assert_close(loss, sum(part.square().sum() / part.numel() for part in differences))


def test_a_layer_is_read_before_what_follows_it_even_in_place():
    torch.manual_seed(0)
    backbone = nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(inplace=True)).eval()
    backbone[1].running_var.fill_(0.3)
    enhanced, normal = torch.rand(2, 1, 3, 8, 8)
    loss = TaskLoss(backbone, ["0", "1", "2"], prepare=torch.clone)(enhanced, normal)
    expected = sum(
        (backbone[:depth](enhanced) - backbone[:depth](normal)).square().mean() for depth in (1, 2, 3)
    )
    torch.testing.assert_close(loss, expected)


@pytest.mark.parametrize(("build", "layer"), [(resnet18, "layer2"), (mobilenetv4, "blocks.2.1")])
def test_gradients_reach_the_image_and_not_the_backbone(build, layer):
    loss, enhanced = TaskLoss(build(), [layer]), torch.rand(1, 3, 32, 32, requires_grad=True)
    loss(enhanced, torch.rand(1, 3, 32, 32)).backward()
    assert enhanced.grad.any()
    assert all(parameter.grad is None for parameter in loss.parameters())


def test_an_unknown_layer_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no layers 'layer9'.*layer2\.1"):
        TaskLoss(resnet18(), ["layer9"])


def test_weights_of_another_network_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"resnet\.safetensors holds another network"):
        load_backbone("mobilenetv4", write_backbone(tmp_path / "resnet.safetensors"))
