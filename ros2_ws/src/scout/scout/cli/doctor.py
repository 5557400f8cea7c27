"""`scout doctor`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Json, Namespace, Robot, Rooms, Weights
from scout.core.errors import SetupError
from scout.core.findings import Finding, Verdict, examine


def doctor(
    robot: Robot = "",
    namespace: Namespace = "scout",
    use_sim_time: Annotated[
        bool, typer.Option("--use-sim-time", help="The robot's stamps follow /clock.")
    ] = False,
    wait: Annotated[
        float, typer.Option(min=0.1, max=600, help="Seconds for the robot's topics to appear.")
    ] = 5.0,
    weights: Weights = None,
    alfred: Alfred = None,
    rooms: Rooms = None,
    as_json: Json = False,
) -> None:
    """Say what is installed and what is missing; with --robot, check its live topics too.

    It sends the robot nothing. The exit status is 1 if it finds a fault.
    """
    cure = "Restore it from the repository's models/ folder."
    findings = [
        examine("perception model", lambda: _perception(weights), cure="" if weights else cure),
        examine("GPU", _gpu, optional=True, cure="The networks run on the CPU."),
        examine("TensorRT", _tensorrt, optional=True),
        examine("language model", _language, cure=cure),
        examine("simulator", _simulator, optional=bool(robot)),
        examine("ALFRED", lambda: _folder(alfred, "SCOUT_ALFRED"), optional=True),
        examine("rooms", lambda: _folder(rooms, "SCOUT_ROOMS"), optional=True),
        ros := examine("ROS 2", _ros, optional=not robot),
    ]
    if ros.verdict is Verdict.OK:
        findings += _ros_findings(robot, namespace, use_sim_time, wait)
    if as_json:
        typer.echo(json.dumps([asdict(it) for it in findings]))
    else:
        for it in findings:
            typer.echo(f"{it.verdict:<8}{it.name:<18}{it.detail}")
    raise typer.Exit(any(it.verdict is Verdict.FAULT for it in findings))


def _perception(path: Path | None) -> str:
    from scout.runtime.weights import Weights

    weights = Weights.load(path)
    return f"{weights.config.backbone}, with{'' if weights.ranges else 'out'} INT8 ranges"


def _gpu() -> str:
    from scout.runtime.gpu import cuda_device

    device = cuda_device()
    from scout.runtime.cuda import Gpu

    return "{0.name}, SM {0.sm}".format(Gpu(device))


def _tensorrt() -> str:
    from scout.runtime.tensorrt.library import installed

    return installed().version


def _language() -> str:
    from scout.language.parser import GoalParser

    GoalParser.load()
    return "loads"


def _simulator() -> str:
    from scout.worlds.simulator import Simulator

    Simulator()
    return "OpenGL works through EGL"


def _folder(path: Path | None, variable: str) -> str:
    if not (path and path.is_dir()):
        raise SetupError(f"{variable} names no folder; `scout data` makes one")
    return str(path)


def _ros() -> str:
    import os

    import scout.ros.link  # noqa: F401

    return f"discovery range {os.environ.get('SCOUT_DISCOVERY_RANGE', 'LOCALHOST')}"


def _ros_findings(robot: str, namespace: str, use_sim_time: bool, wait_s: float) -> list[Finding]:
    from scout.ros import signals
    from scout.ros.hardware.checkup import examine_robot
    from scout.ros.programs import has_ros2_bag, rviz2

    signals.interrupt_once()
    recorder = "ros2 bag" if has_ros2_bag() else "SCOUT's own, as `ros2 bag` is not installed"
    findings = [examine("RViz", rviz2, optional=True), Finding("recorder", Verdict.OK, recorder)]
    return findings + (examine_robot(robot, namespace, use_sim_time, wait_s) if robot else [])
