"""Keeps exported networks, so that only the first run needs torch."""

import hashlib
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from scout import networks
from scout.core.errors import InputError, SetupError
from scout.core.files import atomic_path, cache_dir
from scout.runtime.compute import Form
from scout.runtime.weights import Weights

_STAGES = "stages.txt"  # written last


def stages(weights: Weights) -> list[str]:
    return (onnx_folder(weights) / _STAGES).read_text().split()


def onnx_path(weights: Weights, stage: str, form: Form) -> Path:
    if stage not in stages(weights):
        raise InputError(f"these weights have no stage named '{stage}'")
    exported = onnx_folder(weights) / f"{stage}.onnx"
    ranges = weights.ranges_of(stage) if form in (Form.CPU_INT8, Form.CPU_INT7) else {}
    calibration = f"-{hashlib.sha256(repr(ranges).encode()).hexdigest()[:8]}" if ranges else ""
    if not (path := exported.with_suffix(f".{form}{calibration}.onnx")).exists():
        from scout.runtime.graphs.forms import write_form

        write_form(exported, form, ranges, path)
    return path


def onnx_folder(weights: Weights) -> Path:
    folder = cache_dir() / f"onnx-{_key(weights)}"
    if not (folder / _STAGES).exists():
        with FileLock(folder.with_suffix(".lock")):  # nodes start together: one export serves all
            if not (folder / _STAGES).exists():
                _export(weights, folder)
    return folder


@lru_cache(maxsize=1)
def _key(weights: Weights) -> str:
    """Of the weights, and of the code that gives them meaning."""
    key, here = hashlib.sha256(replace(weights, ranges={}).digest().encode()), Path(__file__).parent
    for package in (Path(networks.__file__).parent, here / "graphs"):
        for source in sorted(package.glob("*.py")):
            key.update(source.read_bytes())
    for name in ("export.py", "reference.py"):
        key.update((here / name).read_bytes())
    return key.hexdigest()[:16]


def _export(weights: Weights, folder: Path) -> None:
    """In a process of its own: torch's Triton crashes if it is imported after Mesa's LLVM."""
    print("Exporting the networks; later runs will reuse them", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "weights.safetensors"
        weights.save(path)
        command = [sys.executable, "-m", "scout.runtime.export", str(path), str(folder)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SetupError(f"exporting the networks to ONNX failed:\n{done.stderr[-2000:]}")
    with atomic_path(folder / _STAGES) as listing:
        listing.write_text(
            " ".join(it.stem for it in sorted(folder.glob("*.onnx")) if "." not in it.stem)
        )
