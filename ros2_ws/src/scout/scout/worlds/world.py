"""What a session needs of a simulator, and the built-in one in that shape."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from scout.alfred.conditions import WorldState
from scout.core.action import Action, Verb
from scout.core.arrays import Array, Bytes, Mask
from scout.core.geometry import Camera, Viewpoint
from scout.worlds import rules
from scout.worlds.room import Scenario
from scout.worlds.simulator import Simulator

ApiCall = dict[str, Any]  # one action of AI2-THOR's API


class Instance(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def category(self) -> str: ...


@dataclass(frozen=True, eq=False)
class TrueView:
    """The truth about the latest frame, for scoring, labels and oracles. Never for an agent."""

    rgb: Bytes
    pixels: Array  # an index into `instances`, or -1 where nothing is drawn
    depth_m: Array
    instances: Sequence[Instance]
    carried: Collection[Instance]  # the held object, and what lies in it
    in_reach: Callable[[int], bool]  # whether that instance is visible by ALFRED's rule
    camera: Camera
    viewpoint: Viewpoint  # in the room's frame
    free_cells: frozenset[tuple[int, int]]
    # The low and high corner of an instance in the room's frame, in a world that knows them.
    corners: Callable[[int], Array] = lambda _: np.full((2, 3), np.nan)

    @classmethod
    def of(cls, sim: Simulator) -> "TrueView":
        sight, frame, things = sim.sight, sim.frame, tuple(sim.things)
        return cls(
            frame.rgb,
            frame.things,
            frame.depth_m,
            things,
            tuple(sim.carried),
            lambda index: sight.visible(things[index]),
            sim.camera,
            sim.viewpoint,
            sim.free_cells,
            lambda index: things[index].shape.corners,
        )

    def areas(self) -> Array:
        """The number of pixels of each instance."""
        return np.bincount(self.pixels.ravel() + 1, minlength=len(self.instances) + 1)[1:]

    def mask_of(self, id_: str) -> Mask:
        """Empty if there is no such object, or it is out of view."""
        return np.isin(self.pixels, [n for n, it in enumerate(self.instances) if it.id == id_])


class World(Protocol):
    @property
    def camera(self) -> Camera: ...

    @property
    def image(self) -> Bytes: ...

    def reset(self, setting: Any) -> None:
        """Takes what `load_task` loaded for this kind of world."""

    def selected_by(self, mask: Mask) -> Instance | None: ...

    def perform(self, verb: Verb, target: Any, calls: list[ApiCall]) -> None:
        """Acts on what `selected_by` gave, or moves. Raises RefusalError for a failure.

        Adds to `calls` what the leaderboard records of the attempt, if anything.
        """

    def state(self) -> WorldState: ...

    def view(self) -> TrueView: ...

    def close(self) -> None: ...


class BuiltInWorld:
    def __init__(self, camera: Camera) -> None:
        self.simulator, self.camera = Simulator(camera), camera

    @property
    def image(self) -> Bytes:
        return self.simulator.frame.rgb

    def reset(self, setting: Scenario) -> None:
        self.simulator.reset(setting)

    def selected_by(self, mask: Mask) -> Instance | None:
        return self.simulator.sight.selected_by(mask, self.simulator.carried[:1])

    def perform(self, verb: Verb, target: Any, calls: list[ApiCall]) -> None:
        if target is None:
            rules.perform(self.simulator, Action(verb))
        else:
            rules.interact(self.simulator, verb, target)

    def state(self) -> WorldState:
        return self.simulator.world_state()

    def view(self) -> TrueView:
        return TrueView.of(self.simulator)

    def close(self) -> None:
        pass
