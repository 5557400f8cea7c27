"""A training loop that resumes after a kill, on any number of processes."""

import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from tensorboardX import SummaryWriter
from torch import Tensor, nn
from tqdm import tqdm

from scout.training import checkpoints
from scout.training.config import LoopConfig
from scout.training.feeding import made_ahead
from scout.training.optimizers import optimizers_for
from scout.training.ranks import Ranks

Losses = dict[str, Tensor]

_SAVE_EVERY_S = 120
_CURVE_STEPS = 25
_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.8


@dataclass(frozen=True)
class Run:
    folder: Path  # for checkpoints, and TensorBoard's curves
    seed: int = 0
    settings: checkpoints.Settings = field(default_factory=dict)  # a resumed run must share them
    ranks: Ranks = field(default_factory=lambda: Ranks(torch.device("cpu")))


def fit[Batch](
    model: nn.Module,
    draw: Callable[[Generator, float], Batch],
    losses_of: Callable[[Batch], Losses],
    config: LoopConfig,
    run: Run,
    stage: str,
    workers: int = 0,
) -> None:
    """Minimises the sum of the losses.

    `draw` gets a generator with a seed of the step's own, and the share of steps done. It runs in
    `workers` other processes, if there are any.
    """
    trained = {name: it for name, it in model.named_parameters() if it.requires_grad}
    optimizers, ranks = optimizers_for(trained, config), run.ranks
    path, done = run.folder / f"{stage}.safetensors", 0
    if path.exists():
        done = checkpoints.restore(path, model, optimizers, run.settings)
    ranks.require_agreement(done, f"{path}: not every process sees it. Put it on a shared disk")
    log, saved_at = _Log(run, stage, done), time.monotonic()
    steps = range(done + 1, config.steps + 1)

    def batch_of(step: int) -> Batch:
        return draw(np.random.default_rng([run.seed, step, ranks.rank]), step / config.steps)

    shown = tqdm(steps, stage, config.steps, initial=done, mininterval=5, disable=not ranks.leads)
    for step, batch in zip(shown, made_ahead(batch_of, steps, workers), strict=True):
        remaining = (config.steps - step + 1) / (_DECAY_SHARE * config.steps)
        for group in (group for it in optimizers for group in it.param_groups):
            group["lr"] = group["peak"] * min(step / _WARM_UP_STEPS, remaining, 1)
        losses = losses_of(batch)
        model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        ranks.average([it.grad for it in trained.values() if it.grad is not None])
        norm = nn.utils.clip_grad_norm_(trained.values(), 5.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
        if not norm.isfinite():  # asked last, so that a GPU's queue stays full until now
            raise RuntimeError(f"{stage}: the gradient of step {step} is not finite")
        last = step == config.steps
        log.add(step, losses, last)
        if ranks.leads and (last or time.monotonic() - saved_at > _SAVE_EVERY_S):
            checkpoints.save(path, model, optimizers, step, run.settings)
            log.show(step)
            saved_at = time.monotonic()
    ranks.follow_the_leader(model.buffers())
    log.close()


class _Log:
    """Mean losses, for TensorBoard and the terminal."""

    def __init__(self, run: Run, stage: str, done: int) -> None:
        self._stage, self._curves = stage, None
        if run.ranks.leads:
            self._curves = SummaryWriter(str(run.folder / "curves" / stage), purge_step=done + 1)
        self._unplotted: list[dict[str, float]] = []
        self._unshown: list[dict[str, float]] = []

    def add(self, step: int, losses: Losses, last: bool) -> None:
        if self._curves is None:
            return
        values = {name: loss.item() for name, loss in losses.items()}
        self._unplotted.append(values)
        self._unshown.append(values)
        if last or step % _CURVE_STEPS == 0:
            for name, mean in _taken_means(self._unplotted).items():
                self._curves.add_scalar(f"{self._stage}/{name}", mean, step)

    def show(self, step: int) -> None:
        means = (f"{name} {mean:.3f}" for name, mean in _taken_means(self._unshown).items())
        tqdm.write(f"step {step}: {', '.join(means)}", sys.stderr)
        if self._curves:
            self._curves.flush()

    def close(self) -> None:
        if self._curves:
            self._curves.close()


def _taken_means(rows: list[dict[str, float]]) -> dict[str, float]:
    totals: Counter[str] = Counter()
    for row in rows:
        totals.update(row)
    means = {name: total / len(rows) for name, total in totals.items()}
    rows.clear()
    return means
