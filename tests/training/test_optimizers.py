import pytest
import torch

from scout.training.optimizers import Muon


@pytest.mark.parametrize("shape", [(32, 48), (96, 32), (64, 8, 3, 3)])
def test_muon_steps_downhill_about_equally_in_every_direction(shape):
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.zeros(shape))
    gradient = torch.randn(shape) * torch.logspace(0, -1, shape[0]).view(-1, *[1] * len(shape[1:]))
    weight.grad = gradient.clone()
    Muon([{"params": [weight], "lr": 1.0}]).step()
    before, after = (torch.linalg.svdvals(it.detach().flatten(1)) for it in (gradient, weight))
    assert (weight * gradient).sum() < 0
    assert after[0] / after[-1] < 3 < before[0] / before[-1]
    assert weight.detach().square().mean().sqrt() == pytest.approx(0.2, rel=0.3)
