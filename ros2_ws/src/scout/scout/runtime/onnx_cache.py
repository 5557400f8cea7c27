"""Keeps exported networks, so that only the first run needs torch."""

import fcntl
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from scout import networks
from scout.core.errors import SetupError
from scout.core.files import cache_dir
from scout.runtime.weights import Weights


def onnx_folder(weights: Weights) -> Path:
    """Keyed by the weights and by the code that gives them meaning."""
    key = hashlib.sha256(weights.digest().encode())
    sources = [
        *sorted(Path(networks.__file__).parent.glob("*.py")),
        Path(__file__).with_name("export.py"),
    ]
    for source in sources:
        key.update(source.read_bytes())
    folder = cache_dir() / f"onnx-{key.hexdigest()[:16]}"
    with (cache_dir() / "export.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # nodes start together, and one export serves them all
        if not (folder / "short_term.onnx").exists():  # written last
            _export(weights, folder)
    return folder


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
