"""Brings masks from the dense heads' stride to the image's own pixels."""

import torch
from torch import Tensor, nn

from scout.networks.config import PIXEL_STRIDE

NEIGHBOURS = 9  # a block of pixels and the eight around it, in row order
_HIDDEN = 48


class OutlineNetwork(nn.Module):
    """Says which nearby blocks show the same object as each pixel. It knows no categories."""

    def __init__(self, pixel_channels: int) -> None:
        super().__init__()
        self.colours = nn.Conv2d(3, _HIDDEN, 2 * PIXEL_STRIDE, PIXEL_STRIDE, PIXEL_STRIDE // 2)
        self.features = nn.Conv2d(pixel_channels, _HIDDEN, 3, padding=1)
        self.head = nn.Sequential(
            nn.Linear(_HIDDEN, 2 * _HIDDEN),
            nn.ReLU(),
            nn.Linear(2 * _HIDDEN, PIXEL_STRIDE**2 * NEIGHBOURS),
        )

    def forward(self, rgb: Tensor, pixels: Tensor, blocks: Tensor | None = None) -> Tensor:
        """(batch, height, width, pixels of a block, neighbours) logits.

        Given a (batch, height, width) mask of `blocks`, the first three dimensions are those.
        """
        hidden = (self.colours(rgb / 32 - 3.6) + self.features(pixels)).relu().permute(0, 2, 3, 1)
        logits: Tensor = self.head(hidden if blocks is None else hidden[blocks])
        own_block = torch.arange(NEIGHBOURS, device=rgb.device) == NEIGHBOURS // 2
        return torch.unflatten(logits.float(), -1, (-1, NEIGHBOURS)) + 3 * own_block


class OutlineStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = ("rgb", "pixels")
    OUTPUTS = ("shares",)

    def __init__(self, network: OutlineNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: Tensor, pixels: Tensor) -> tuple[Tensor]:
        planes = (it.permute(2, 0, 1)[None].float() for it in (rgb, pixels))
        return (self.network(*planes)[0].softmax(-1),)
