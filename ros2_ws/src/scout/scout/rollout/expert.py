"""Replays an expert's plan, with Unity's masks and with the world's own: a check on the world."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from scout.core.action import Action, Result, TaskReport
from scout.core.arrays import Mask
from scout.rollout.session import Rollout, Session
from scout.rollout.tasks import TaskSpec, load_episode
from scout.worlds.thor.settings import ThorSettings
from scout.worlds.world import TrueView

_ANOTHER = "the mask does not select the target"
_UNMET = "Every action worked, but a goal condition is unmet"
_OUT_OF_VIEW = "the target is not in view"
_COORDINATE = re.compile(r"[+-]\d+\.\d+")


@dataclass(frozen=True)
class ExpertReplay:
    rollout: Rollout
    cause: str  # the first thing that went wrong, in words that can be counted
    ious: tuple[tuple[str, float], ...]  # each interaction's verb, and our mask against Unity's
    strayed: bool  # a mask selected something other than what the plan names


class ExpertRunner:
    def __init__(self, thor: ThorSettings | None = None) -> None:
        self.session = Session(thor=thor)

    def run(self, spec: TaskSpec, goal_only: bool = False) -> Rollout:
        return self.replay(spec, own_masks=False).rollout

    def compare(self, spec: TaskSpec) -> tuple[ExpertReplay, ExpertReplay]:
        """With Unity's masks, and with ours. Where they select alike, one replay is both."""
        recorded = self.replay(spec, own_masks=False)
        return recorded, self.replay(spec, own_masks=True) if recorded.strayed else recorded

    def views(self, spec: TaskSpec) -> Iterator[TrueView]:
        """Each frame along the plan, acting with the world's own masks."""
        session, plan = self.session, load_episode(spec).expert_plan()
        session.load(spec)
        session.lift_the_list()
        aliases: dict[str, str] = {}
        for action, target in plan:
            yield (view := session.world.view())
            if action.mask is not None:
                action = Action(action.verb, _own_mask(target, view, aliases))
            session.step(action)
            if session.over:
                break
        yield session.world.view()

    def replay(self, spec: TaskSpec, own_masks: bool) -> ExpertReplay:
        session, plan = self.session, load_episode(spec).expert_plan()
        session.load(spec)
        session.lift_the_list()
        aliases: dict[str, str] = {}
        ious, faults, strayed = [], [], False
        for number, (action, target) in enumerate(plan):
            if action.mask is not None:
                ours = _own_mask(target, session.world.view(), aliases)
                ious.append((action.verb.value, _iou(ours, action.mask)))
                action = Action(action.verb, ours) if own_masks else action
            if session.over:
                continue
            failures = len(session.refusals)
            session.step(action)
            reasons = [refusal.split(": ", 2)[-1] for refusal in session.refusals[failures:]]
            if action.mask is not None and session.targets[-1] != (aliases[target] or None):
                strayed, reasons = True, [_ANOTHER if ours.any() else _OUT_OF_VIEW]
            faults += [(f"{action.verb}: {it}", f"step {number} {target}") for it in reasons]
        report, cause = TaskReport(Result.SUCCEEDED, "every action worked"), _UNMET
        if faults:
            cause, place = faults[0]
            report = TaskReport(Result.INTERACTION_FAILED, f"{cause}, at {place.strip()}")
        return ExpertReplay(session.rollout(report), cause, tuple(ious), strayed)


def _own_mask(target: str, view: TrueView, aliases: dict[str, str]) -> Mask:
    """Once an id of the plan has been matched to one of ours, `aliases` keeps to it."""
    aliases[target] = aliases.get(target) or _counterpart(target, view)
    return view.mask_of(aliases[target])


def _counterpart(id_: str, view: TrueView) -> str:
    """The id itself if the room has it. Else the nearest, then largest, of its kind in view."""
    if any(it.id == id_ for it in view.instances):
        return id_
    # Basins and slices add their category to their parent's id.
    category = re.findall(r"(?:^|\|)([A-Za-z]+)", id_)[-1:]
    last = id_.rpartition("|")[2]  # which slice
    alike = [
        (_gap_m(id_, it.id), not it.id.endswith(last), -area, it.id)
        for it, area in zip(view.instances, view.areas().tolist(), strict=True)
        if area and it.category in category and it not in view.carried
    ]
    return min(alike)[-1] if alike else ""


def _gap_m(one: str, other: str) -> float:
    """Between the positions that two ids hold."""
    here, there = ([float(it) for it in _COORDINATE.findall(id_)] for id_ in (one, other))
    return math.dist(here, there) if len(here) == len(there) == 3 else math.inf


def _iou(one: Mask, other: Mask) -> float:
    return round(int((one & other).sum()) / max(int((one | other).sum()), 1), 4)
