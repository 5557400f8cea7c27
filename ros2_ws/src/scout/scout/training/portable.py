"""PyTorch's side of the portable networks."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.core.arrays import Array
from scout.networks.portable.layers import NORM_EPSILON, Layers


class TrainedLayers(Layers):
    """Run the network once before training, so that `module` holds every weight."""

    def __init__(self, start: Mapping[str, Array], dropout: float) -> None:
        self.module, self._dropout = nn.ParameterDict(), dropout
        for name, array in start.items():
            self.module[_key(name)] = nn.Parameter(torch.tensor(array))

    def arrays(self) -> dict[str, Array]:
        return {key.replace("/", "."): it.detach().numpy() for key, it in self.module.items()}

    def weight(self, name: str, *shape: int) -> Tensor:
        if (key := _key(name)) not in self.module:
            if len(shape) == 1:
                first = torch.full(shape, float(name.endswith(".gain")))
            else:
                first = torch.randn(shape) / (3 * shape[-1]) ** 0.5
            self.module[key] = nn.Parameter(first)
        weight: Tensor = self.module[key]
        return weight

    def standardised(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], eps=NORM_EPSILON)

    def gelu(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def dropout(self, x: Tensor) -> Tensor:
        return functional.dropout(x, self._dropout, self.module.training)


def _key(name: str) -> str:
    return name.replace(".", "/")  # PyTorch keeps dots for submodules
