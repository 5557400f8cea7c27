"""`scout collect`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import (
    Alfred,
    Preset,
    Ray,
    Rooms,
    ThorExecutable,
    ThorTimeout,
    Weights,
    Workers,
    World,
)
from scout.worlds.thor.settings import DEFAULT_TIMEOUT_S, WorldName, thor_settings


def collect(
    out: Annotated[Path, typer.Option(help="The folder for the frames. A rerun resumes.")],
    alfred: Alfred = None,
    rooms: Rooms = None,
    config: Preset = "compact",
    world: World = WorldName.BUILT_IN,
    thor_executable: ThorExecutable = None,
    thor_timeout: ThorTimeout = DEFAULT_TIMEOUT_S,
    workers: Workers = 0,
    ray: Ray = None,
    weights: Weights = None,
    coco: Annotated[
        Path | None, typer.Option(help="Take your own pictures, with this COCO file's masks.")
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="The folder of those pictures; by default the file's.")
    ] = None,
) -> None:
    """Gather frames from the train rooms or your pictures, for `scout train perception`."""
    if coco:
        from scout.runtime import weights as perception
        from scout.training.pictures import collect_pictures

        collect_pictures(coco, images or coco.parent, perception.Weights.load(weights), out)
        return
    from scout.rollout.cluster import open_pool
    from scout.rollout.tasks import alfred_folder, rooms_folder
    from scout.training.collect import Sources
    from scout.training.collect import collect as collect_frames
    from scout.training.config import PerceptionConfig

    settings = PerceptionConfig.named(config)
    source = thor_settings(world, thor_executable, thor_timeout) or rooms_folder(rooms)
    with closing(open_pool(ray, workers)) as pool:
        collect_frames(settings, Sources(alfred_folder(alfred), source, weights), out, pool)
