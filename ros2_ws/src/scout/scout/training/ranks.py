"""Where training runs: a CPU or a GPU, alone or as one of the processes that torchrun started."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from scout.core.errors import InputError

_MOST_WORKERS = 15


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    count: int = 1
    workers: int = 0  # processes that make this one's batches

    @property
    def leads(self) -> bool:
        """Only the leader writes files and shows progress."""
        return self.rank == 0

    def moved(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        return {name: it.to(self.device, non_blocking=True) for name, it in batch.items()}

    def average(self, tensors: list[Tensor]) -> None:
        """In place, over the processes."""
        if self.count > 1:
            flat = torch.cat([it.reshape(-1) for it in tensors])
            distributed.all_reduce(flat)
            for tensor, part in zip(
                tensors, torch.split(flat, [it.numel() for it in tensors]), strict=True
            ):
                tensor.copy_(part.view(tensor.shape) / self.count)

    def follow_the_leader(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors if self.count > 1 else ():
            shared = tensor.contiguous()
            distributed.broadcast(shared, 0)
            tensor.copy_(shared)

    def require_agreement(self, number: int, otherwise: str) -> None:
        extremes = torch.tensor([number, -number], device=self.device)
        if self.count > 1:
            distributed.all_reduce(extremes, distributed.ReduceOp.MAX)
        if extremes.sum():
            raise InputError(otherwise)


@contextmanager
def joined(device: str | None) -> Iterator[Ranks]:
    """`device` is `cpu` or `cuda`; by default the second if there is a GPU."""
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda: PyTorch finds no GPU")
    where, workers = torch.device("cpu"), 0
    if device != "cpu" and torch.cuda.is_available():
        where = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(where)
        torch.backends.cudnn.benchmark = True  # batches have just a few shapes
        cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        workers = min(max(cores - 1, 0), _MOST_WORKERS)
    if not distributed.is_torchelastic_launched():
        yield Ranks(where, workers=workers)
        return
    distributed.init_process_group(distributed.get_default_backend_for_device(where))
    try:
        yield Ranks(where, distributed.get_rank(), distributed.get_world_size(), workers)
    finally:
        distributed.destroy_process_group()
