"""Keeps exported networks, so that only the first run needs torch."""

import fcntl
import hashlib
from pathlib import Path

from scout import networks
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
            from scout.runtime.export import export_onnx

            export_onnx(weights, folder)
    return folder
