"""Makes batches ahead of a GPU, which takes them faster than one core can."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence

import cv2
import torch
from torch.utils.data import DataLoader, Dataset


class _Calls[Made](Dataset[Made]):
    def __init__(self, make: Callable[[int], Made]) -> None:
        self._make = make

    def __getitem__(self, index: int) -> Made:
        return self._make(index)


def made_ahead[Made](
    make: Callable[[int], Made], indices: Sequence[int], workers: int
) -> Iterator[Made]:
    """As `map`. The workers are forked, so they share the frames but can't use the GPU."""
    if not workers:
        return map(make, indices)
    cv2.setNumThreads(0)  # its threads don't survive a fork
    loader = DataLoader(
        _Calls(make),
        batch_size=None,
        sampler=indices,
        num_workers=workers,
        collate_fn=lambda it: it,
        pin_memory=torch.cuda.is_available(),
        worker_init_fn=_start_worker,
        multiprocessing_context="fork",
    )
    return iter(loader)


def _start_worker(_worker: int) -> None:
    gc.freeze()  # freeing an inherited GPU tensor would fail
    os.nice(10)  # the GPU waits whenever the training process does
