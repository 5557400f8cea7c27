"""AdamW, with Muon for the weight matrices where a config asks for it."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from scout.training.config import LoopConfig

_WEIGHT_DECAY = 0.03
_MOMENTUM = 0.95
_BLOCK_ROWS = 128  # whole matrices would cost a CPU as much as the batch does
_LEAST_SIDE = 32  # of a matrix for Muon. Thinner ones are inputs and heads
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(Optimizer):
    """Momentum with its singular values levelled, at the size of AdamW's steps.

    torch.optim.Muon takes no convolutions.
    """

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in (it for it in group["params"] if it.grad is not None):
                state = self.state[weight]
                if not state:
                    state["momentum"] = torch.zeros_like(weight)
                momentum = state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
                ahead = weight.grad.lerp_(momentum, _MOMENTUM).movedim(1, -1)  # as in memory
                update = _levelled(ahead.flatten(1).bfloat16()).reshape(ahead.shape)
                weight.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                weight.add_(update.movedim(-1, 1), alpha=-group["lr"])


def _levelled(matrix: Tensor) -> Tensor:
    rows, columns = matrix.shape
    blocks = matrix.reshape(-1, rows if rows % _BLOCK_ROWS else _BLOCK_ROWS, columns)
    tall = blocks.shape[1] > columns
    blocks = blocks.mT if tall else blocks
    blocks = blocks / (blocks.norm(dim=(1, 2), keepdim=True) + 1e-7)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = blocks @ blocks.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        blocks = torch.baddbmm(blocks, polynomial, blocks, beta=a)
    return 0.2 * math.sqrt(blocks.shape[2]) * (blocks.mT if tall else blocks)


def optimizers_for(trained: Mapping[str, nn.Parameter], config: LoopConfig) -> list[Optimizer]:
    """Each group's `peak` is its highest learning rate."""

    def by_muon(weight: nn.Parameter) -> bool:
        sides = len(weight), weight.numel() // len(weight)
        return config.optimizer == "muon" and min(sides) >= _LEAST_SIDE

    def groups(muon: bool) -> list[dict[str, Any]]:
        return [
            {
                "params": [
                    it
                    for name, it in trained.items()
                    if ("backbone" in name) == slow and by_muon(it) == muon
                ],
                "peak": config.learning_rate * (config.backbone_rate if slow else 1),
            }
            for slow in (True, False)
        ]

    return [AdamW(groups(False), weight_decay=_WEIGHT_DECAY, fused=True), Muon(groups(True))]
