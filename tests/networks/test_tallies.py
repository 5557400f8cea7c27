import torch
from torch import nn

from scout.core.categories import CATEGORIES
from scout.networks.tallies import Tallies

SHAPE = (1, 3, 3, len(CATEGORIES))


def look(tallies, state, votes, quality, in_view=1.0):
    nn.init.constant_(tallies.common.bias[1:2], quality)
    planes = torch.full(SHAPE, votes), torch.full((1, 3, 3, 1), in_view)
    return tallies(torch.zeros(1, 3, 3, 4), *planes, state)[1]


@torch.no_grad()
def test_a_good_look_outlasts_poor_ones_and_yields_to_another():
    tallies = Tallies(4)
    state = seen = look(tallies, torch.zeros(*SHAPE[:3], 2 * SHAPE[3]), votes=1.0, quality=5)
    assert torch.equal(look(tallies, seen, votes=0.0, quality=5, in_view=0.0), seen)
    for _ in range(30):
        state = look(tallies, state, votes=0.0, quality=-4)
    assert state[0, 1, 1, 0] > 0.7
    assert look(tallies, state, votes=0.0, quality=5)[0, 1, 1, 0] < 0.2
