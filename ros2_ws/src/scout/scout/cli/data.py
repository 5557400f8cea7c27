"""`scout data`"""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from scout.cli.options import Workers
from scout.core.errors import InputError, SetupError

_ALFRED_URL = "https://github.com/askforalfred/alfred.git"


def data(
    thor: Annotated[
        Path | None, typer.Option(help="An AI2-THOR 2.4.1 checkout, to build the rooms from.")
    ] = None,
    out: Annotated[
        Path, typer.Option(help="The folder for `alfred` and `rooms`. A rerun resumes.")
    ] = platformdirs.user_data_path("scout"),  # noqa: B008
    source: Annotated[
        str, typer.Option(help="The git address or folder to download ALFRED from.")
    ] = _ALFRED_URL,
    alfred: Annotated[
        Path | None, typer.Option(help="An ALFRED checkout to use, in place of a download.")
    ] = None,
    room: Annotated[
        list[int] | None, typer.Option(help="Build only this room. May be repeated.")
    ] = None,
    test_splits: Annotated[
        bool, typer.Option("--test-splits", help="Also get the test episodes and their rooms.")
    ] = False,
    all_models: Annotated[
        bool, typer.Option("--all-models", help="Use real meshes where our scores had stand-ins.")
    ] = False,
    refit: Annotated[
        bool, typer.Option("--refit", help="Fit the furniture to ALFRED's train masks anew.")
    ] = False,
    workers: Workers = 0,
) -> None:
    """Download ALFRED, and build its rooms for the built-in simulator."""
    from scout.datasets.download import check_alfred, download_alfred
    from scout.datasets.selection import select_rooms
    from scout.datasets.unity.project import Project

    rooms, out = select_rooms(room or (), test_splits), out.resolve()
    if thor:
        Project(thor)  # refuses a wrong folder before the download
        if not all(map(find_spec, ("assimp_py", "meshoptimizer"))):
            raise SetupError(
                "--thor needs the extra: run `pip install '.[data]'` in SCOUT's checkout"
            )
    elif room or all_models or refit:
        raise InputError("--room, --all-models and --refit are for building rooms: add --thor")
    if alfred:
        check_alfred(alfred := alfred.resolve())
    else:
        print(f"Getting ALFRED into {(alfred := out / 'alfred')}", file=sys.stderr)
        download_alfred(alfred, source, test_splits)
    if thor:
        _build(thor.resolve(), alfred, out, rooms, all_models, refit, workers)
    else:
        print("No rooms were built: the built-in simulator needs --thor too.", file=sys.stderr)
    print(f"export SCOUT_ALFRED={shlex.quote(str(alfred))}")
    if thor:
        print(f"export SCOUT_ROOMS={shlex.quote(str(out / 'rooms'))}")


def _build(
    thor: Path,
    alfred: Path,
    out: Path,
    rooms: list[int],
    all_models: bool,
    refit: bool,
    workers: int,
) -> None:
    from scout.datasets.build import Builder, Sources
    from scout.datasets.fits import Fits
    from scout.datasets.fitting import fit_room, gathered
    from scout.datasets.selection import TRAIN_ROOMS

    sources, fits = Sources(thor, alfred, all_models), Fits.read()
    if refit:
        train = [it for it in rooms if it in TRAIN_ROOMS]
        fits = gathered(_each(partial(fit_room, sources), train, workers, "Fitting"))
        fits.write(out / "fits.json")
    builder = Builder(sources, fits, out / "rooms")
    if to_build := [it for it in rooms if not builder.is_built(it)]:
        list(_each(builder.build, to_build, workers, "Building"))


def _each[Answer](
    work: Callable[[int], Answer], rooms: list[int], workers: int, title: str
) -> Iterator[Answer]:
    from tqdm import tqdm

    from scout.rollout.workers import LocalPool, WorkerDiedError

    with closing(LocalPool(workers)) as pool:
        for room, answer in tqdm(pool.map(work, rooms), title, len(rooms), unit="room"):
            if isinstance(answer, WorkerDiedError):
                raise WorkerDiedError(f"room {room}: {answer}")
            yield answer
