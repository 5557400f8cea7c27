"""Brings masks from the dense heads' stride to the image's own pixels."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.networks.config import PIXEL_STRIDE

NEIGHBOURS = 9  # a block of pixels and the eight around it, in row order
_HIDDEN = 48


class OutlineNetwork(nn.Module):
    """Says which nearby blocks show the same object as each pixel. It knows no categories."""

    def __init__(self, pixel_channels: int) -> None:
        super().__init__()
        self.colours = nn.Conv2d(3, _HIDDEN, 2 * PIXEL_STRIDE, PIXEL_STRIDE)
        self.features = nn.Conv2d(pixel_channels, _HIDDEN, 3)
        self.head = nn.Sequential(
            nn.Linear(_HIDDEN, 2 * _HIDDEN),
            nn.ReLU(),
            nn.Linear(2 * _HIDDEN, PIXEL_STRIDE**2 * NEIGHBOURS),
        )

    def forward(self, rgb: Tensor, pixels: Tensor, blocks: Tensor) -> Tensor:
        """(n, pixels of a block, neighbours) logits, for (n, 3) frames, rows and columns.

        `rgb` and `pixels` are (batch, height, width, channels). Few blocks lie on an outline, so
        the convolutions run on just those.
        """
        colours = _convolved_at(self.colours, rgb, blocks, scale=1 / 32, shift=-3.6)
        logits: Tensor = self.head((colours + _convolved_at(self.features, pixels, blocks)).relu())
        own_block = torch.arange(NEIGHBOURS, device=rgb.device) == NEIGHBOURS // 2
        return torch.unflatten(logits.float(), -1, (-1, NEIGHBOURS)) + 3 * own_block


def _convolved_at(
    layer: nn.Conv2d, planes: Tensor, blocks: Tensor, scale: float = 1, shift: float = 0
) -> Tensor:
    """With zeros past the edges, and the kernel centred on each block."""
    (_, height, width, _), side, stride = planes.shape, layer.kernel_size[0], layer.stride[0]
    steps = torch.arange(side, device=planes.device) - (side - stride) // 2
    frames, rows, columns = blocks[:, :, None, None].unbind(1)
    rows, columns = stride * rows + steps[:, None], stride * columns + steps
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    index = ((frames * height + rows) * width + columns) * inside
    values = (
        planes.flatten(0, 2).index_select(0, index.flatten()).view(*index.shape, planes.shape[3])
    )
    values = (values * scale + shift) * inside[..., None]
    return functional.linear(values.flatten(1), layer.weight.movedim(1, -1).flatten(1), layer.bias)


class OutlineStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = ("rgb", "pixels", "blocks")
    OUTPUTS = ("shares",)

    def __init__(self, network: OutlineNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: Tensor, pixels: Tensor, blocks: Tensor) -> tuple[Tensor]:
        """`blocks` is (n, 2) rows and columns."""
        in_batch = functional.pad(blocks, (1, 0))
        return (self.network(rgb[None].float(), pixels[None], in_batch).softmax(-1),)
