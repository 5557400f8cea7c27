"""A stage's progress on disk: its weights, its optimiser, and what they were trained as."""

import json
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import nn
from torch.optim import AdamW, Optimizer

from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.tensor_files import format_header, read_tensors
from scout.runtime.weights import layered

_FORMAT, _VERSION = "scout-training-state", 2
Settings = Mapping[str, Any]


def save(
    path: Path, model: nn.Module, optimizers: Sequence[Optimizer], step: int, settings: Settings
) -> None:
    tensors = dict(model.state_dict())
    for (name, parameter), optimizer in product(model.named_parameters(), optimizers):
        tensors |= {f"{name}:{key}": it for key, it in optimizer.state.get(parameter, {}).items()}
    header = format_header(_FORMAT, _VERSION) | {"step": str(step), "config": json.dumps(settings)}
    with reading(path), atomic_path(path) as scratch:
        save_file({name: it.cpu().contiguous() for name, it in tensors.items()}, scratch, header)


def restore(
    path: Path, model: nn.Module, optimizers: Sequence[Optimizer], settings: Settings
) -> int:
    """Loads a checkpoint that was made with the same settings, and returns its step."""
    arrays, metadata = read_tensors(path, _FORMAT, _VERSION, oldest=1)
    if metadata["version"] == "1":  # which has no settings, and numbers the map stage's modules
        arrays = {layered(_named_module(name)): it for name, it in arrays.items()}
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    with reading(path):
        if differing := differences(json.loads(metadata.get("config", "{}")), settings):
            raise InputError(f"{path}: {differing}. Restore that, or name another folder")
        model.load_state_dict({name: tensors[name] for name in model.state_dict()})
    owners = {p: it for it in optimizers for group in it.param_groups for p in group["params"]}
    for name, parameter in model.named_parameters():
        moments = {
            key.partition(":")[2]: it for key, it in tensors.items() if key.startswith(f"{name}:")
        }
        owner = owners.get(parameter)
        if owner and ("exp_avg" if isinstance(owner, AdamW) else "momentum") in moments:
            # The fused optimiser needs its moments laid out in memory as the parameter is.
            owner.state[parameter] = {
                key: torch.empty_like(parameter).copy_(it) if it.dim() else it.to(parameter.device)
                for key, it in moments.items()
            }
    return int(metadata["step"])


def differences(stored: Settings, wanted: Settings) -> str:
    """Names each stored setting that isn't the wanted one."""
    wanted = json.loads(json.dumps(wanted))
    return "; ".join(
        f"its {key} is {_brief(value)}, not {_brief(wanted[key])}"
        for key, value in stored.items()
        if wanted.get(key, value) != value
    )


def _brief(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) < 80 else f"...{text[-60:]}"


def _named_module(name: str) -> str:
    number, _, rest = name.partition(".")
    return {"0": f"map.{rest}", "1": f"short_term.{rest}"}.get(number, name)
