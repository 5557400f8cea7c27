"""Safetensors files that say which format and version they hold."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import reading


def format_header(name: str, version: int) -> dict[str, str]:
    return {"format": name, "version": str(version)}


def read_tensors(path: Path, name: str, version: int) -> tuple[dict[str, Array], dict[str, str]]:
    """(tensors, metadata), if the file is of this format and version."""
    try:
        with reading(path), safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            for key, wanted in format_header(name, version).items():
                if metadata.get(key) != wanted:
                    raise InputError(f"{path}: its {key} is {metadata.get(key)}, not {wanted}")
            return file.get_tensors(), metadata
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole safetensors file ({error})") from error
