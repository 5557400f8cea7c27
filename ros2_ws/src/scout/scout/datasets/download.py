"""Gets ALFRED's episodes and layouts with git, which checks each file against the commit."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from scout.alfred.episodes import TEST_SPLITS
from scout.alfred.schema import read_as
from scout.core.errors import InputError, SetupError
from scout.core.files import reading, write_json
from scout.datasets.selection import TEST_ROOMS

COMMIT = "f91f4c0c96c7a29f33d0557f86b0a21035379b3b"

_STAMP = "scout-data.json"
_INDEX = "data/splits/oct21.json"
_NEEDED = ("LICENSE", _INDEX, "data/json_2.1.0", "gen/layouts/FloorPlan*")
_FOR_TESTS = (
    *(f"data/json_2.1.0/{split}" for split in TEST_SPLITS),
    *(f"gen/layouts/FloorPlan{room}-*" for room in sorted(TEST_ROOMS)),
)
_SETTINGS = (
    "core.autocrlf=false",
    "core.hooksPath=/dev/null",
    "core.sparseCheckout=true",
    "core.sparseCheckoutCone=false",
    "core.symlinks=false",
    "advice.detachedHead=false",
    "http.lowSpeedLimit=1",  # with the next: give up after a minute of silence
    "http.lowSpeedTime=60",
    "maintenance.auto=false",
)
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE")


class _Stamp(BaseModel):
    version: Literal[1] = 1
    commit: str
    test_splits: bool


def download_alfred(folder: Path, source: str, test_splits: bool, commit: str = COMMIT) -> None:
    """The folder appears whole or not at all. A later call can only add the test splits to it."""
    with reading(folder), _locked(folder.parent) as lock:
        stamp = _read_stamp(folder, commit)
        if stamp and (stamp.test_splits or not test_splits):
            return
        patterns = [f"/{it}" for it in _NEEDED]
        patterns += [] if test_splits else [f"!/{it}" for it in _FOR_TESTS]
        with _staging(folder) as staging:
            files = _check_out(staging, source, commit, patterns, lock)
            new_stamp = _Stamp(commit=commit, test_splits=test_splits).model_dump()
            if stamp is None:
                write_json(files / _STAMP, new_stamp)
                files.rename(folder)
                return
            for path in (path for it in _FOR_TESTS for path in list(files.glob(it))):
                if not (target := folder / path.relative_to(files)).exists():
                    path.rename(target)
            write_json(folder / _STAMP, new_stamp)


def check_alfred(folder: Path) -> None:
    if not (folder / _INDEX).is_file():
        raise InputError(f"{folder} is not an ALFRED checkout: it has no {_INDEX}")


def _read_stamp(folder: Path, commit: str) -> _Stamp | None:
    if not folder.exists() or not any(folder.iterdir()):
        return None
    stamp = read_as(_Stamp, folder / _STAMP) if (folder / _STAMP).exists() else None
    if stamp is None or stamp.commit != commit:
        raise InputError(
            f"{folder} holds other files than `scout data` would download:"
            " use them with --alfred, or choose another --out"
        )
    return stamp


@contextmanager
def _locked(parent: Path) -> Iterator[int]:
    parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(parent, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another download into {parent} is still running") from None
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staging = folder.with_name(f".{folder.name}.scout-partial")
    shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _check_out(staging: Path, source: str, commit: str, patterns: list[str], lock: int) -> Path:
    """Fetches one commit without its files, and then only the files that match."""
    if not shutil.which("git"):
        raise SetupError("downloading ALFRED needs git: install it, or pass --alfred")
    files = staging / "files"
    files.mkdir()
    environment = {key: it for key, it in os.environ.items() if key not in _OF_ANOTHER_REPOSITORY}
    options = [word for setting in _SETTINGS for word in ("-c", setting)]

    def git(*arguments: str) -> None:
        command = ["git", *options, "--git-dir=../git", "--work-tree=.", *arguments]
        # git shares the lock, so that it stays held if git outlives this process.
        done = subprocess.run(
            command, cwd=files, env=environment | {"GIT_TERMINAL_PROMPT": "0"}, pass_fds=[lock]
        )
        if done.returncode:
            raise InputError(f"git could not get ALFRED's commit {commit[:12]}: check --source")

    git("init", "--quiet", "--template=")
    (staging / "git" / "info").mkdir(exist_ok=True)
    (staging / "git" / "info" / "sparse-checkout").write_text("\n".join(patterns))
    address = str(Path(source).resolve()) if Path(source).exists() else source
    git("remote", "add", "--", "origin", address)
    git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "--no-tags", "origin", commit)
    git("checkout", "--quiet", "--detach", commit)
    check_alfred(files)
    return files
