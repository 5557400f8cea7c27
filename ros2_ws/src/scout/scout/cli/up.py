"""`scout up`: the five nodes, where `ros2 launch` isn't installed."""

from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Room, Rooms, ThorExecutable, ThorTimeout, World
from scout.worlds.thor.settings import DEFAULT_TIMEOUT_S, WorldName, thor_settings


def up(
    once: Annotated[
        bool, typer.Option("--once", help="Do one task; exit with its result.")
    ] = False,
    task: Annotated[
        str, typer.Option(help="A sentence to do, by default in a generated room.")
    ] = "",
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Seed of the room.")] = 0,
    room: Room = None,
    split: Annotated[str, typer.Option(help="Take the task from this ALFRED split.")] = "",
    episode: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Index in the split.")] = 0,
    alfred: Alfred = None,
    rooms: Rooms = None,
    world: World = WorldName.BUILT_IN,
    thor_executable: ThorExecutable = None,
    thor_timeout: ThorTimeout = DEFAULT_TIMEOUT_S,
    video: Annotated[Path | None, typer.Option(help="Save camera, mask and map as MP4.")] = None,
    namespace: Annotated[
        str | None, typer.Option(help="By default `scout`, or with --once a unique one.")
    ] = None,
    params_file: Annotated[Path | None, typer.Option(help="The nodes' parameters.")] = None,
) -> None:
    """Start the five ROS 2 nodes on a simulator, and serve tasks until Ctrl-C.

    With no --task or --split, the room is the seeded demo task's, which only --once starts.
    """
    from scout.ros import signals, table

    start = once or bool(task or split)
    if video and not start:
        raise typer.BadParameter("--video needs a task: add --once, --task or --split")
    if namespace is None and not once:
        namespace = table.NAMESPACE
    if thor := thor_settings(world, thor_executable, thor_timeout):
        thor.check()

    signals.interrupt_once()
    with signals.deferred():
        from scout.rollout.tasks import TaskSpec
        from scout.ros.demo import present_task
        from scout.ros.link import Link
        from scout.ros.processes import NodeProcesses

    spec = TaskSpec(seed, task, alfred, rooms, split, episode, room)
    with (
        NodeProcesses(namespace=namespace, params_file=params_file, thor=thor) as nodes,
        Link("task_sender", nodes.namespace, watch=nodes.check) as link,
    ):
        typer.echo(f"Starting {', '.join(table.NODES)} in {nodes.namespace}")
        done = present_task(link, spec, video, start=start, thor=thor)
        if once:
            raise typer.Exit(0 if done else 1)
        typer.echo(f"Serving {link.node.resolve_service_name('execute_task')} until Ctrl-C")
        link.spin()
