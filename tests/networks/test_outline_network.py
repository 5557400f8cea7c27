import torch
from torch.nn import functional

from scout.networks.outlines import OutlineNetwork


def test_chosen_blocks_get_what_whole_convolutions_would_give():
    torch.manual_seed(0)
    network, rgb, pixels = OutlineNetwork(5), 255 * torch.rand(2, 3, 12, 16), torch.rand(2, 5, 3, 4)
    hidden = network.colours(functional.pad(rgb / 32 - 3.6, [2] * 4))
    hidden = hidden + network.features(functional.pad(pixels, [1] * 4))
    whole = network.head(hidden.relu().movedim(1, -1)).view(-1, 16, 9)
    chosen = network(rgb.movedim(1, -1), pixels.movedim(1, -1), torch.ones(2, 3, 4).nonzero())
    assert torch.allclose(chosen, whole + 3 * torch.eye(9)[4], atol=1e-4)
