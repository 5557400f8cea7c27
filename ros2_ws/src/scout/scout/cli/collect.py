"""`scout collect`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import (
    Alfred,
    Config,
    Ray,
    Rooms,
    ThorExecutable,
    ThorTimeout,
    Workers,
    World,
)
from scout.core.files import shipped
from scout.worlds.thor.settings import DEFAULT_TIMEOUT_S, WorldName, thor_settings


def collect(
    out: Annotated[Path, typer.Option(help="The folder for the frames. A rerun resumes.")],
    alfred: Alfred = None,
    rooms: Rooms = None,
    config: Config = None,
    world: World = WorldName.BUILT_IN,
    thor_executable: ThorExecutable = None,
    thor_timeout: ThorTimeout = DEFAULT_TIMEOUT_S,
    workers: Workers = 0,
    ray: Ray = None,
) -> None:
    """Gather labelled frames from the train rooms, for `scout train perception`."""
    from scout.rollout.cluster import open_pool
    from scout.rollout.tasks import alfred_folder, rooms_folder
    from scout.training.collect import collect as collect_frames
    from scout.training.config import PerceptionConfig

    settings = PerceptionConfig.read(config or shipped("config") / "perception.yaml")
    source = thor_settings(world, thor_executable, thor_timeout) or rooms_folder(rooms)
    with closing(open_pool(ray, workers)) as pool:
        collect_frames(settings, alfred_folder(alfred), source, out, pool)
