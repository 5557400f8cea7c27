"""Turns episodes into records, in whichever process gets the job."""

import traceback
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from scout.alfred.conditions import WorldState, goal_conditions
from scout.alfred.episodes import Episode
from scout.alfred.metrics import EpisodeScore
from scout.core.errors import InputError, ScoutError
from scout.core.goal import Goal
from scout.evaluation.causes import RAISED, cause_of
from scout.evaluation.records import ERROR, Key, Record
from scout.evaluation.settings import EvalSettings
from scout.language.parser import GoalParser
from scout.rollout.expert import ExpertRunner
from scout.rollout.own_agent import AgentError, AgentRunner
from scout.rollout.session import Rollout
from scout.rollout.tasks import TaskSpec, load_episode
from scout.rollout.workers import once_more_after_a_crash
from scout.worlds.thor.settings import WorldCrashError

Run = Callable[[TaskSpec, bool], Rollout]
Fields = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """Records that one attempt may settle."""

    settings: EvalSettings
    keys: tuple[Key, ...]

    def episode(self, key: Key) -> Episode:
        return load_episode(self.settings.spec(key.split, key.episode))


def jobs_for(
    settings: EvalSettings, episodes: Iterable[tuple[Key, Episode]], share: bool = False
) -> list[Job]:
    """Annotations share an expert's plan, and only a user's own agent depends on the seed.

    With `share` they go to one of SCOUT's runners together, as it may act alike on them.
    """
    together = settings.expert or (share and settings.runs_scout and not settings.thor)
    groups = defaultdict(list)
    for key, episode in episodes:
        groups[episode.path if together else episode, key.seed if settings.agent else None].append(
            key
        )
    return [Job(settings, tuple(keys)) for keys in groups.values()]


def run_job(job: Job, run: Run | None = None) -> list[Record]:
    """`run` replaces the agent of this process."""
    attempts = defaultdict(list)
    for key in job.keys:
        attempts[None if job.settings.expert else key.episode].append(key)
    jobs = (replace(job, keys=tuple(keys)) for keys in attempts.values())
    return [record for it in jobs for record in _run_once(it, run)]


def _run_once(job: Job, run: Run | None) -> list[Record]:
    episode = job.episode(job.keys[0])
    attempt = _replay_expert if job.settings.expert else _attempt
    try:
        return _records(job, once_more_after_a_crash(lambda: attempt(job, run), episode.id))
    except WorldCrashError as crash:
        return failed(job, f"{crash}, on the retry too")
    except AgentError as error:
        return failed(job, str(error), error.__cause__)
    except ScoutError:
        raise  # bad data or set-up is no failure of the agent's, and the run can resume
    except Exception as error:  # a bug costs its episode
        return failed(job, repr(error), error)


def failed(job: Job, message: str, raised: BaseException | None = None) -> list[Record]:
    episode, score = job.episode(job.keys[0]), EpisodeScore(False, 0, 0, 0, 0, 0)
    if not job.settings.for_leaderboard:
        conditions = len(goal_conditions(episode.goal, WorldState(frozenset(), {})))
        score = replace(score, conditions=conditions, expert_length=episode.expert_length)
    details = "".join(traceback.format_exception(raised)) if raised else ""
    outcome = {"result": ERROR, "cause": RAISED}
    for name, text in (("message", message), ("traceback", details)):
        outcome[name] = text.encode(errors="replace").decode()  # a user's may not be UTF-8
    return _records(job, asdict(score) | outcome | {"actions": ()})


def _records(job: Job, outcome: Fields) -> list[Record]:
    records = []
    for key in job.keys:
        episode = job.episode(key)
        goal = None if job.settings.for_leaderboard else episode.goal
        about = {"id": episode.id, "room": episode.room_name, "goal": goal}
        about |= {"task_type": goal.task_type if goal else ""}
        records.append(Record.model_validate(key._asdict() | about | outcome))
    return records


def _attempt(job: Job, run: Run | None) -> Fields:
    settings, key = job.settings, job.keys[0]
    episode = job.episode(key)
    seed = zlib.crc32(f"{key.seed} {episode.id}".encode()) if settings.agent else 0
    spec = settings.spec(key.split, key.episode, seed)
    rollout = (run or _local_run(settings))(spec, settings.goal_only)
    outcome = _fields(rollout) | {"parsed_goal": _parsed_goal(settings, episode)}
    if settings.for_leaderboard:
        return outcome | {"calls": rollout.trace.calls}
    if not rollout.score.success:
        outcome["cause"] = cause_of(rollout, episode.goal, outcome["parsed_goal"])
    return outcome


def _replay_expert(job: Job, _: Run | None) -> Fields:
    recorded, own = _expert(job.settings).compare(job.settings.spec(*job.keys[0]))
    return _fields(recorded.rollout) | {
        "cause": "" if recorded.rollout.score.success else recorded.cause,
        "own_masks_success": own.rollout.score.success,
        "own_masks_cause": None if own.rollout.score.success else own.cause,
        "mask_ious": own.ious,
    }


def _fields(rollout: Rollout) -> Fields:
    return asdict(rollout.score) | asdict(rollout.report) | asdict(rollout.trace) | {"calls": None}


def _parsed_goal(settings: EvalSettings, episode: Episode) -> Goal | None:
    if settings.agent or "language" in settings.oracles:
        return None
    instruction = episode.instruction
    try:
        ranked = GoalParser.load().rank(
            replace(instruction, steps=()) if settings.goal_only else instruction
        )
    except InputError:  # the agent has said so too, as its result
        return None
    return ranked[0].goal


@cache
def _expert(settings: EvalSettings) -> ExpertRunner:
    return ExpertRunner(settings.thor)


@cache
def _local_run(settings: EvalSettings) -> Run:
    if settings.agent:
        return AgentRunner(settings.agent, settings.thor).run
    from scout.rollout.runner import LocalRunner  # only SCOUT's own agent needs its engines
    from scout.rollout.sharing import SharedAttempts

    runner = LocalRunner(
        oracles=settings.oracles,
        weights=settings.weights,
        thor=settings.thor,
        compute=settings.compute,
        tactics=settings.tactics,
    )
    return runner.run if settings.thor else SharedAttempts(runner).run
