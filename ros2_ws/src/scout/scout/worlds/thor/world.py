"""ALFRED's actions and state changes, as calls to AI2-THOR."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from scout.alfred.conditions import WorldState
from scout.alfred.conventions import viewpoint_to_unity
from scout.alfred.schema import Scene
from scout.core.action import Verb
from scout.core.arrays import Bytes, Mask
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.grid import STEP_M, cell_of
from scout.worlds.rules import RefusalError
from scout.worlds.simulator import ALFRED_CAMERA
from scout.worlds.thor.settings import ThorSettings, WorldCrashError
from scout.worlds.thor.snapshot import Snapshot, ThorObject
from scout.worlds.world import ApiCall, TrueView

if TYPE_CHECKING:
    from scout.worlds.thor.client import Client

_INITIALIZE = {
    "action": "Initialize",
    "gridSize": STEP_M,
    "cameraY": 0.75,
    "makeAgentsVisible": False,
    "visibility_distance": 1.5,  # ALFRED's spelling, which Unity ignores
    "renderImage": True,
    "renderDepthImage": True,
    "renderClassImage": True,
    "renderObjectImage": True,
}
_LOOKS_DEG = {Verb.LOOK_UP: -15, Verb.LOOK_DOWN: 15}
_PARAMETERS: dict[Verb, ApiCall] = {
    Verb.OPEN: {"moveMagnitude": 1.0},
    Verb.CLOSE: {"forceAction": True},
    Verb.PUT: {"forceAction": True, "placeStationary": True},
}


@dataclass(frozen=True)
class ThorScene:
    scene: Scene
    free_cells: frozenset[tuple[int, int]] = frozenset()  # only labels need them


class ThorWorld:
    """Unity starts at the first reset, and again at the one after a crash."""

    camera = ALFRED_CAMERA

    def __init__(self, settings: ThorSettings) -> None:
        self._settings = settings
        self._client: Client | None = None

    @property
    def image(self) -> Bytes:
        return np.ascontiguousarray(self.latest.event.frame)

    @property
    def viewpoint(self) -> Viewpoint:
        return self.latest.viewpoint

    def reset(self, setting: ThorScene) -> None:
        """As in ALFRED, no step's success is checked."""
        if self._client is None:
            self._settings.check()
            from scout.worlds.thor.client import Client

            self._client = Client(self._settings)
        scene, self.free_cells = setting.scene.model_dump(), setting.free_cells
        self._treated: dict[str, set[str]] = {"heated": set(), "cooled": set(), "cleaned": set()}
        self._ask(lambda client: client.reset(f"FloorPlan{scene['scene_num']}"))
        self.send(_INITIALIZE)
        self.send(_INITIALIZE)
        if scene["object_toggles"]:
            self.send({"action": "SetObjectToggles", "objectToggles": scene["object_toggles"]})
        if scene["dirty_and_empty"]:
            for change, to in (("CanBeDirty", True), ("CanBeFilled", False)):
                self.send(
                    {"action": "SetStateOfAllObjects", "StateChange": change, "forceAction": to}
                )
        self.send({"action": "SetObjectPoses", "objectPoses": scene["object_poses"]})
        self.send(scene["init_action"])

    def selected_by(self, mask: Mask) -> ThorObject | None:
        return self.latest.selected_by(mask)

    def perform(self, verb: Verb, target: ThorObject | None, calls: list[ApiCall]) -> None:
        call = self._call_for(verb, target)
        try:
            worked = self.send(self._look(verb) if verb in _LOOKS_DEG else call)
        except ValueError as invalid:  # the client's word for an action that Unity doesn't know
            raise RefusalError(str(invalid)) from invalid
        if worked and target:
            self._treat(verb, target)  # if this raises, ALFRED records no call
        calls.append(call)
        if not worked:
            reached = self._client and self._client.reached_unity
            raise RefusalError(
                self.latest.metadata["errorMessage"] if reached else "already in that state"
            )

    def state(self) -> WorldState:
        latest = self.latest
        lit = latest.having("toggleable", "isToggled", "visible")
        return WorldState(
            pickupable=frozenset(it.id for it in latest.having("pickupable")),
            contents={it.id: frozenset(it.contents) for it in latest.having("receptacle")},
            held=latest.held.id if latest.held else None,
            lit_and_visible=frozenset(it.id for it in lit),
            **{name: frozenset(ids) for name, ids in self._treated.items()},
        )

    def view(self) -> TrueView:
        return self.latest.view(self.camera, self.free_cells)

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    def send(self, call: ApiCall) -> bool:
        """Whether it worked. Numbers must be Python's own: numpy's make the client hang."""
        self._ask(lambda client: client.step(call))
        return bool(self.latest.metadata["lastActionSuccess"])

    def teleport(self, viewpoint: Viewpoint) -> None:
        """For training frames: whatever is in the way. The camera keeps its height."""
        self.send(self._teleport_call() | viewpoint_to_unity(viewpoint) | {"forceAction": True})

    def can_stand(self, pose: Pose2D) -> bool:
        return cell_of(pose) in self.free_cells

    def _ask(self, request: Callable[[Any], Any]) -> None:
        if self._client is None:
            raise WorldCrashError("AI2-THOR is not running")
        try:
            self.latest = Snapshot(request(self._client))
        except (WorldCrashError, KeyboardInterrupt):
            self.close()
            raise

    def _call_for(self, verb: Verb, target: ThorObject | None) -> ApiCall:
        if target is None:
            return {"action": verb.value, "forceAction": True}
        call = {"action": verb.value, "objectId": target.id, **_PARAMETERS.get(verb, {})}
        held = self.latest.held
        if verb is Verb.SLICE and not (held and "Knife" in held.category):
            raise RefusalError("no knife is held")
        if verb is Verb.PUT:
            if held is None:
                raise RefusalError("the hand is empty")
            call |= {"objectId": held.id, "receptacleObjectId": target.id}
        return call

    def _teleport_call(self) -> ApiCall:
        agent = self.latest.metadata["agent"]
        rotation = round(agent["rotation"]["y"], 4)
        return {"action": "TeleportFull", **agent["position"], "rotation": rotation}

    def _look(self, verb: Verb) -> ApiCall:
        """AI2-THOR's own looks move twice as far."""
        horizon = self.latest.metadata["agent"]["cameraHorizon"] + _LOOKS_DEG[verb]
        return self._teleport_call() | {"horizon": round(horizon, 3), "renderImage": True}

    def _treat(self, verb: Verb, target: ThorObject) -> None:
        for trigger, category, name in (
            (Verb.TOGGLE_ON, "Microwave", "heated"),
            (Verb.CLOSE, "Fridge", "cooled"),
        ):
            if verb is trigger and category in target.id:
                self._add(name, next(it for it in self.latest.objects if it.category == category))
        if verb is Verb.TOGGLE_ON and "Faucet" in target.id:
            self._add("cleaned", self._basin_at(target))
            self.send({"action": "Pass"})  # the water's own effect shows a frame later
            inside = self._basin_at(target).contents
            for dirty in self.latest.having("dirtyable", "isDirty"):
                if dirty.id in inside:
                    self.send({"action": "CleanObject", "objectId": dirty.id})

    def _add(self, name: str, receptacle: ThorObject) -> None:
        if receptacle.metadata["receptacleObjectIds"] is None:
            self._treated[name].clear()  # a quirk of ALFRED's
        self._treated[name].update(receptacle.contents)

    def _basin_at(self, faucet: ThorObject) -> ThorObject:
        basins = [it for it in self.latest.having("visible") if it.category == "SinkBasin"]
        if not basins:
            raise RefusalError("no basin is visible")  # the water runs all the same
        return min(basins, key=lambda it: float(np.linalg.norm(it.position - faucet.position)))
