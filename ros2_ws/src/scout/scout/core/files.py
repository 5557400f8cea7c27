"""Where SCOUT's files live, and how they are read and written."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from scout.core.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(folder: str) -> Path:
    """`models`, `config` or `launch`: inside an installed package, or at the top of a checkout."""
    installed = _PACKAGE / "share" / folder
    return installed if installed.is_dir() else _PACKAGE.parents[3] / folder


def cache_dir() -> Path:
    return platformdirs.user_cache_path("scout", ensure_exists=True)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yields a scratch path with the same suffix, which replaces `path` if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the errors of parsing a missing or malformed file into one that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}") from error
    except KeyError as error:
        raise InputError(f"{path}: {error} is missing") from error
    except (ValueError, TypeError, IndexError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {error}") from error


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_bytes())


def read_yaml(path: Path) -> Any:
    with reading(path):
        return yaml.safe_load(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(value, indent=2) + "\n")
