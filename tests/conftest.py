"""The data that some tests need and that the repository doesn't hold."""

import os
from pathlib import Path

import pytest
import timm  # noqa: F401  # before any simulator: its Triton crashes if it follows Mesa


def _folder(variable: str, holds: str) -> Path:
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {holds}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def alfred() -> Path:
    return _folder("SCOUT_ALFRED", "an ALFRED checkout")


@pytest.fixture(scope="session")
def rooms() -> Path:
    return _folder("SCOUT_ROOMS", "the folder of iTHOR rooms")
