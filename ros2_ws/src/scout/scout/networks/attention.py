"""Deformable attention, which SCOUT uses both spatially and temporally."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


class DeformableAttention(nn.Module):
    """Each head reads a few learned offsets around each reference point, in each value map."""

    def __init__(
        self, channels: int, value_channels: Sequence[int], heads: int, references: int, points: int
    ) -> None:
        super().__init__()
        self._layout = (heads, len(value_channels), references, points)
        samples = heads * len(value_channels) * references * points
        self.values = nn.ModuleList(nn.Conv2d(it, channels, 1) for it in value_channels)
        self.offsets = nn.Linear(channels, 2 * samples)
        self.weights = nn.Linear(channels, samples)
        self.output = nn.Linear(channels, channels)
        nn.init.zeros_(self.offsets.weight)
        nn.init.uniform_(self.offsets.bias, -1.0, 1.0)
        nn.init.zeros_(self.weights.weight)

    def forward(
        self, queries: Tensor, references: Tensor, valid: Tensor, maps: Sequence[Tensor]
    ) -> Tensor:
        """`queries` is (batch, n, channels), and so is the result.

        `references` is (batch, n, references, 2), from -1 to 1 across a map, with `valid` 0 or 1
        for each. `maps` are (batch, channels, height, width).
        """
        batch, count, _ = queries.shape
        heads, levels = self._layout[:2]
        offsets = self.offsets(queries).view(batch, count, *self._layout, 2)
        logits = self.weights(queries).view(batch, count, *self._layout)
        logits = logits + 20 * (valid[:, :, None, None, :, None] - 1)
        weights = logits.flatten(3).softmax(-1).view(batch, count, heads, levels, -1)
        gathered = []
        for level, (project, plane) in enumerate(zip(self.values, maps, strict=True)):
            height, width = plane.shape[-2:]
            values = project(plane).reshape(batch * heads, -1, height, width)
            # Filled on the device, as a CUDA graph can't copy from the host.
            step = torch.cat([queries.new_full((1,), 2 / it) for it in (width, height)])
            where = references[:, :, None, :, None] + offsets[:, :, :, level] * step
            grid = where.transpose(1, 2).reshape(batch * heads, count, -1, 2)
            samples = functional.grid_sample(values, grid, align_corners=False)
            shares = weights[:, :, :, level].transpose(1, 2).reshape(batch * heads, 1, count, -1)
            gathered.append((samples * shares).sum(-1))
        summed = torch.stack(gathered).sum(0).view(batch, -1, count)
        output: Tensor = self.output(summed.transpose(1, 2))
        return output
