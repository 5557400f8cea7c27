"""`scout up`: the graph, where `ros2 launch` isn't installed."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import (
    Alfred,
    BackendOption,
    GraphWorld,
    GraphWorldName,
    PrecisionOption,
    Robot,
    Room,
    Rooms,
    ThorExecutable,
    ThorTimeout,
)
from scout.runtime.compute import Backend, Compute, Precision
from scout.worlds.thor.settings import DEFAULT_TIMEOUT_S, thor_settings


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
    world: GraphWorld = GraphWorldName.BUILT_IN,
    thor_executable: ThorExecutable = None,
    thor_timeout: ThorTimeout = DEFAULT_TIMEOUT_S,
    robot: Robot = "",
    use_sim_time: Annotated[
        bool, typer.Option("--use-sim-time", help="With --robot, take the time from /clock.")
    ] = False,
    bag: Annotated[
        Path | None,
        typer.Option(help="Build the map from this bag; with --robot, another stack's."),
    ] = None,
    record: Annotated[Path | None, typer.Option(help="A new folder to record a bag in.")] = None,
    rviz: Annotated[bool, typer.Option("--rviz", help="Open RViz.")] = False,
    video: Annotated[Path | None, typer.Option(help="Save camera, mask and map as MP4.")] = None,
    namespace: Annotated[
        str | None, typer.Option(help="By default `scout`, or with --once a unique one.")
    ] = None,
    params_file: Annotated[Path | None, typer.Option(help="The nodes' parameters.")] = None,
    backend: BackendOption = Backend.AUTO,
    precision: PrecisionOption = Precision.AUTO,
) -> None:
    """Start the ROS 2 nodes on a simulator, a robot or a bag, and serve tasks until Ctrl-C.

    With no --task or --split, the room is the seeded demo task's, which only --once starts.
    """
    from scout.ros import signals, table

    start = once or bool(task or split)
    if (robot or bag) and (task or split or room or video or world is not GraphWorldName.BUILT_IN):
        raise typer.BadParameter("--robot and --bag take no task, room, world or video")
    if once and robot and not bag:
        raise typer.BadParameter(
            "a robot must be armed first: leave out --once, and use scout send"
        )
    if use_sim_time and not robot:
        raise typer.BadParameter("--use-sim-time needs --robot")
    if video and not start:
        raise typer.BadParameter("--video needs a task: add --once, --task or --split")
    if namespace is None and not once:
        namespace = table.NAMESPACE
    compute = Compute(backend, precision)
    mock = world is GraphWorldName.MOCK_ROBOT
    if thor := None if mock else thor_settings(world, thor_executable, thor_timeout):
        thor.check()

    signals.interrupt_once()
    with signals.deferred():
        from scout.robot.settings import load_robot
        from scout.rollout.tasks import TaskSpec
        from scout.ros.bags.format import new_bag_folder
        from scout.ros.bags.replay import replay_bag
        from scout.ros.demo import present_task
        from scout.ros.link import Link
        from scout.ros.peers import wait_for_nodes
        from scout.ros.processes import NodeProcesses
        from scout.ros.programs import rviz2
        from scout.ros.world import world_values

    if rviz:
        rviz2()
    settings = load_robot(robot) if robot else None
    if bag:
        graph = table.replay()
    elif robot:
        graph = table.hardware(robot, use_sim_time)
    else:
        graph = table.simulation({"world": world} if mock else world_values(thor), real_time=rviz)
    graph = table.computing(graph, compute.backend, compute.precision)
    graph |= table.views(rviz, str(new_bag_folder(record)) if record else "")
    with (
        NodeProcesses(graph, namespace, params_file) as nodes,
        Link("task_sender", nodes.namespace, watch=nodes.check) as link,
        ExitStack() as first,
    ):
        first.callback(signals.limit_exit)
        first.callback(nodes.terminate)  # a moving base can't wait for the link to close
        typer.echo(f"Starting {', '.join(graph)} in {nodes.namespace}")
        done = True
        if bag:
            replay_bag(link, bag, settings, bool(record))
        elif robot:
            wait_for_nodes(link, table.hardware(robot))
            typer.echo("Disarmed. When the floor around the robot is clear: scout send arm")
        else:
            spec = TaskSpec(seed, task, alfred, rooms, split, episode, room)
            done = present_task(link, spec, video, start=start, thor=thor, recorded=bool(record))
        if once:
            raise typer.Exit(0 if done else 1)
        offer = "semantic_map" if bag else "execute_task"
        typer.echo(f"Serving {link.node.resolve_service_name(offer)} until Ctrl-C")
        link.spin()
