"""Safetensors files that say which format and version they hold."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import reading


def format_header(name: str, version: int) -> dict[str, str]:
    return {"format": name, "version": str(version)}


def read_tensors(
    path: Path, name: str, version: int, oldest: int | None = None
) -> tuple[dict[str, Array], dict[str, str]]:
    """(tensors, metadata), if the file is of this format, and this version or one from `oldest`."""
    versions = [str(it) for it in range(oldest or version, version + 1)]
    try:
        with reading(path), safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            for key, wanted in {"format": [name], "version": versions}.items():
                if (found := metadata.get(key)) not in wanted:
                    raise InputError(f"{path}: its {key} is {found}, not {' or '.join(wanted)}")
            return file.get_tensors(), metadata
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole safetensors file ({error})") from error
