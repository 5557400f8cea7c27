"""`scout eval`"""

import json
from collections.abc import Iterable
from contextlib import ExitStack, closing
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scout.cli import options
from scout.core.errors import InputError
from scout.evaluation.searches.kinds import Benchmark
from scout.policy.tactics import DEFAULT_TACTICS, Tactics
from scout.runtime.compute import Backend, Compute, Precision
from scout.worlds.thor.settings import DEFAULT_TIMEOUT_S, WorldName, thor_settings


class Via(StrEnum):
    PROCESS = "process"
    ROS = "ros"


def evaluate(
    split: Annotated[
        str,
        typer.Option(
            help="train, valid_seen, valid_unseen, tests_seen or tests_unseen; commas join them."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="A rerun into this folder resumes. [default: a new one in runs/]"),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Run this many episodes of each split, not all.")
    ] = None,
    seed: Annotated[
        list[str] | None,
        typer.Option(
            "--seed",
            "--seeds",
            help="Chooses the sample and seeds --agent. Several, with commas, give mean and "
            "spread. [default: 0]",
        ),
    ] = None,
    benchmark: Annotated[
        Benchmark,
        typer.Option(case_sensitive=False, help="ALFRED's tasks, or searches in its rooms."),
    ] = Benchmark.ALFRED,
    explore: options.ExploreOption = DEFAULT_TACTICS.explore,
    policy: options.PolicyOption = DEFAULT_TACTICS.policy,
    reasoner: Annotated[
        Path | None, typer.Option(help="The reasoner's weights; by default the shipped ones.")
    ] = None,
    goal_only: Annotated[
        bool, typer.Option("--goal-only", help="Withhold the step-by-step text.")
    ] = False,
    oracle: Annotated[
        str, typer.Option(help="For diagnosis: perception, masks or language, with commas.")
    ] = "",
    expert: Annotated[
        bool, typer.Option("--expert", help="Replay the expert's plan, not the agent.")
    ] = False,
    agent: Annotated[
        str | None, typer.Option(metavar="MODULE:CLASS", help="Score an agent of your own.")
    ] = None,
    via: Annotated[
        Via, typer.Option(help="In one process a core, or through the five nodes.")
    ] = Via.PROCESS,
    world: options.World = WorldName.BUILT_IN,
    thor_executable: options.ThorExecutable = None,
    thor_timeout: options.ThorTimeout = DEFAULT_TIMEOUT_S,
    replay: Annotated[
        list[str] | None,
        typer.Option(help="Episodes to replay in the report: ids or indices, with commas."),
    ] = None,
    replay_failures: Annotated[
        int, typer.Option(min=0, help="Failed episodes to replay as well.")
    ] = 3,
    alfred: options.Alfred = None,
    rooms: options.Rooms = None,
    weights: options.Weights = None,
    backend: options.BackendOption = Backend.AUTO,
    precision: options.PrecisionOption = Precision.AUTO,
    workers: options.Workers = 0,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Score ALFRED's episodes, in the built-in simulator or in AI2-THOR."""
    from scout.evaluation.replays import ReplayChoice
    from scout.evaluation.settings import EvalSettings
    from scout.evaluation.split import evaluate as score_splits
    from scout.evaluation.terminal import described
    from scout.rollout.cluster import open_pool
    from scout.rollout.oracle import oracles_named
    from scout.rollout.own_agent import AgentName
    from scout.rollout.tasks import alfred_folder

    settings = EvalSettings(
        oracles=oracles_named(oracle),
        alfred=alfred_folder(alfred),
        rooms=rooms and rooms.absolute(),
        splits=tuple(sorted(_listed([split.lower()]))),
        sample=sample,
        seeds=_seeds(_listed(seed or ["0"])),
        goal_only=goal_only,
        weights=weights and weights.absolute(),
        expert=expert,
        agent=None if agent is None else AgentName(agent, Path.cwd()),
        thor=thor_settings(world, thor_executable, thor_timeout),
        compute=Compute(backend, precision),
        tactics=Tactics(explore, policy, reasoner and reasoner.absolute()),
    )
    if via is Via.ROS and (settings.oracles or weights or expert or agent or ray):
        raise InputError(
            "--via ros runs the shipped agent here: "
            "drop --oracle, --weights, --expert, --agent and --ray"
        )
    if via is Via.ROS and benchmark is not Benchmark.ALFRED:
        raise InputError(f"--benchmark {benchmark} runs in one process: drop --via")
    if settings.agent:
        settings.agent.resolve()
    if settings.thor and not ray:  # a cluster's nodes check for themselves
        settings.thor.check()
    out = out or Path("runs") / f"{'+'.join(settings.splits)}-{datetime.now():%Y%m%d-%H%M%S}"
    with ExitStack() as stack:
        pool, run = stack.enter_context(closing(open_pool(ray, workers))), None
        if benchmark is not Benchmark.ALFRED:
            from scout.evaluation.searches import run as searches

            found = searches.score_searches(settings, benchmark, out, pool)
            typer.echo(json.dumps(found) if as_json else "\n".join(searches.described(found, out)))
            return
        if via is Via.ROS:
            from scout.ros.runner import RosRunner

            graph = RosRunner(
                thor=settings.thor, compute=settings.compute, tactics=settings.tactics
            )
            run = stack.enter_context(graph).run
        replays = ReplayChoice(_listed(replay or []), replay_failures)
        summary = score_splits(settings, out, pool, run, replays)
    typer.echo(json.dumps(summary) if as_json else "\n".join(described(summary, out)))


def _listed(values: Iterable[str]) -> tuple[str, ...]:
    words = (word.strip() for value in values for word in value.split(","))
    return tuple(dict.fromkeys(filter(None, words)))


def _seeds(words: tuple[str, ...]) -> tuple[int, ...]:
    if bad := [word for word in words if not word.isdecimal() or len(word) > 40]:
        raise InputError(f"--seed {bad[0]}: a seed is a whole number, 0 or more")
    return tuple(sorted(set(map(int, words))))
