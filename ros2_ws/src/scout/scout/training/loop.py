"""A training loop that resumes after a kill."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from torch import Tensor, nn
from tqdm import tqdm

from scout.core.files import atomic_path
from scout.core.tensor_files import format_header, read_tensors
from scout.training.config import LoopConfig

Losses = dict[str, Tensor]

_FORMAT, _VERSION = "scout-training-state", 1
_SAVE_EVERY_S = 120
_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.5
_BACKBONE_RATE = 0.2  # pretrained layers learn more slowly


def fit(
    model: nn.Module,
    losses_of: Callable[[Generator], Losses],
    config: LoopConfig,
    checkpoint: Path,
    seed: int,
) -> None:
    """Minimises the sum of the losses. Each step draws its batch from a seed of its own."""
    trained = {name: it for name, it in model.named_parameters() if it.requires_grad}
    groups = [
        {
            "params": [it for name, it in trained.items() if ("backbone" in name) == slow],
            "rate": rate,
        }
        for slow, rate in ((True, _BACKBONE_RATE), (False, 1.0))
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.03, fused=True)
    done = restore(model, checkpoint, optimizer) if checkpoint.exists() else 0
    recent: Counter[str] = Counter()
    saved_at, saved_step = time.monotonic(), done
    for step in tqdm(
        range(done + 1, config.steps + 1),
        checkpoint.stem,
        config.steps,
        initial=done,
        mininterval=5,
    ):
        remaining = (config.steps - step + 1) / (_DECAY_SHARE * config.steps)
        for group in optimizer.param_groups:
            group["lr"] = (
                config.learning_rate * group["rate"] * min(step / _WARM_UP_STEPS, remaining, 1)
            )
        losses = losses_of(np.random.default_rng([seed, step]))
        optimizer.zero_grad()
        torch.autograd.backward(list(losses.values()))
        nn.utils.clip_grad_norm_(trained.values(), 5.0, error_if_nonfinite=True, foreach=True)
        optimizer.step()
        recent.update({name: loss.item() for name, loss in losses.items()})
        if step == config.steps or time.monotonic() - saved_at > _SAVE_EVERY_S:
            _save(model, optimizer, step, checkpoint)
            means = (f"{name} {total / (step - saved_step):.3f}" for name, total in recent.items())
            tqdm.write(f"step {step}: {', '.join(means)}")
            recent, saved_at, saved_step = Counter(), time.monotonic(), step


def restore(
    model: nn.Module, checkpoint: Path, optimizer: torch.optim.Optimizer | None = None
) -> int:
    """Loads a checkpoint, and returns its step."""
    arrays, metadata = read_tensors(checkpoint, _FORMAT, _VERSION)
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    model.load_state_dict({name: tensors[name] for name in model.state_dict()})
    for name, parameter in model.named_parameters():
        moments = {
            key.partition(":")[2]: it for key, it in tensors.items() if key.startswith(f"{name}:")
        }
        if optimizer and moments:
            # The fused optimiser needs its moments laid out in memory as the parameter is.
            optimizer.state[parameter] = {
                key: torch.empty_like(parameter).copy_(it) if it.dim() else it
                for key, it in moments.items()
            }
    return int(metadata["step"])


def _save(model: nn.Module, optimizer: torch.optim.Optimizer, step: int, path: Path) -> None:
    tensors = dict(model.state_dict())
    for name, parameter in model.named_parameters():
        tensors |= {f"{name}:{key}": it for key, it in optimizer.state.get(parameter, {}).items()}
    header = format_header(_FORMAT, _VERSION) | {"step": str(step)}
    with atomic_path(path) as scratch:
        save_file({name: it.contiguous() for name, it in tensors.items()}, scratch, header)
