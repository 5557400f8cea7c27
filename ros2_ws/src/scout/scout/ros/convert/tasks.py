"""The simulator's tasks and scores."""

import json
from pathlib import Path

from scout_interfaces.srv import GetScore, LoadTask

from scout.alfred.metrics import EpisodeScore
from scout.rollout.session import Trace
from scout.rollout.tasks import TaskSpec

_COUNTS = ("conditions_met", "conditions", "steps", "failures", "expert_length")
_LISTS = ("actions", "targets", "refusals", "not_found")


def spec_to_msg(spec: TaskSpec) -> LoadTask.Request:
    return LoadTask.Request(
        seed=int(spec.seed),
        text=spec.text,
        alfred=str(spec.alfred.absolute()) if spec.alfred else "",
        rooms=str(spec.rooms.absolute()) if spec.rooms else "",
        split=spec.split,
        episode=int(spec.episode),
        room=str(spec.room.absolute()) if spec.room else "",
    )


def spec_from_msg(request: LoadTask.Request) -> TaskSpec:
    return TaskSpec(
        seed=request.seed,
        text=request.text,
        alfred=Path(request.alfred) if request.alfred else None,
        rooms=Path(request.rooms) if request.rooms else None,
        split=request.split,
        episode=request.episode,
        room=Path(request.room) if request.room else None,
    )


def score_to_msg(score: EpisodeScore, trace: Trace) -> GetScore.Response:
    counts = {name: int(getattr(score, name)) for name in _COUNTS}
    lists = {name: list(getattr(trace, name)) for name in _LISTS}
    calls = [json.dumps(call) for call in trace.calls]
    return GetScore.Response(success=bool(score.success), calls=calls, **counts, **lists)


def score_from_msg(reply: GetScore.Response) -> EpisodeScore:
    return EpisodeScore(success=reply.success, **{name: getattr(reply, name) for name in _COUNTS})


def trace_from_msg(reply: GetScore.Response) -> Trace:
    lists = {name: tuple(getattr(reply, name)) for name in _LISTS}
    return Trace(calls=tuple(map(json.loads, reply.calls)), **lists)
