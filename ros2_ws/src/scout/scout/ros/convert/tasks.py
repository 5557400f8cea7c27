"""The simulator's tasks and scores."""

from collections.abc import Sequence
from pathlib import Path

from scout_interfaces.srv import GetScore, LoadTask

from scout.alfred.metrics import EpisodeScore
from scout.rollout.tasks import TaskSpec

_COUNTS = ("conditions_met", "conditions", "steps", "failures", "expert_length")


def spec_to_msg(spec: TaskSpec) -> LoadTask.Request:
    return LoadTask.Request(
        seed=int(spec.seed),
        text=spec.text,
        alfred=str(spec.alfred.absolute()) if spec.alfred else "",
        rooms=str(spec.rooms.absolute()) if spec.rooms else "",
        split=spec.split,
        episode=int(spec.episode),
    )


def spec_from_msg(request: LoadTask.Request) -> TaskSpec:
    return TaskSpec(
        seed=request.seed,
        text=request.text,
        alfred=Path(request.alfred) if request.alfred else None,
        rooms=Path(request.rooms) if request.rooms else None,
        split=request.split,
        episode=request.episode,
    )


def score_to_msg(score: EpisodeScore, actions: Sequence[str]) -> GetScore.Response:
    counts = {name: int(getattr(score, name)) for name in _COUNTS}
    return GetScore.Response(success=bool(score.success), actions=list(actions), **counts)


def score_from_msg(reply: GetScore.Response) -> EpisodeScore:
    return EpisodeScore(success=reply.success, **{name: getattr(reply, name) for name in _COUNTS})
