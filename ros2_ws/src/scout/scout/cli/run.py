"""`scout run`"""

from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import (
    BackendOption,
    ExploreOption,
    PolicyOption,
    PrecisionOption,
    Room,
    Weights,
)
from scout.core.action import Observation, Progress
from scout.policy.tactics import DEFAULT_TACTICS, Tactics
from scout.runtime.compute import Backend, Compute, Precision


def run(
    text: Annotated[str, typer.Argument(help='Such as "put an apple in the fridge".')],
    seed: Annotated[int, typer.Option(min=0, help="Chooses the generated room.")] = 0,
    room: Room = None,
    video: Annotated[Path, typer.Option(help="Camera, mask and map.")] = Path("scout-run.mp4"),
    tasks: Annotated[
        Path | None, typer.Option(help="A Python file of your own skills and tasks.")
    ] = None,
    explore: ExploreOption = DEFAULT_TACTICS.explore,
    policy: PolicyOption = DEFAULT_TACTICS.policy,
    weights: Weights = None,
    backend: BackendOption = Backend.AUTO,
    precision: PrecisionOption = Precision.AUTO,
) -> None:
    """Do one task in one process. The exit status is 0 if it is done."""
    from scout.core.goal import Instruction
    from scout.rollout.runner import LocalRunner
    from scout.rollout.tasks import TaskSpec, understood
    from scout.rollout.video import TaskVideo

    understood(Instruction(text), tasks)  # refuses at once, before any engine loads
    caption = text

    def announce(progress: Progress) -> None:
        nonlocal caption
        caption = str(progress)
        typer.echo(caption)

    def film(frame: Observation) -> None:
        grid = runner.scene.state(frame.stamp_ns).grid
        recording.add(frame.rgb, grid, frame.viewpoint, runner.session.last_mask, caption)

    with TaskVideo(video) as recording:
        compute, tactics = Compute(backend, precision), Tactics(explore, policy, tasks=tasks)
        runner = LocalRunner(weights=weights, compute=compute, tactics=tactics)
        spec = TaskSpec(seed, text, room=room, tasks=tasks)
        rollout = runner.run(spec, on_progress=announce, on_frame=film)
    score, report = rollout.score, rollout.report
    typer.echo(f"{report.result}: {report.message}")
    met = f"{score.conditions_met} of {score.conditions} goal conditions met in "
    typer.echo(f"{met if score.conditions else ''}{score.steps} steps")
    typer.echo(f"video: {video}")
    raise typer.Exit(0 if rollout.done else 1)
