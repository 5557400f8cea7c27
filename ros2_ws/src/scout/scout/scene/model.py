"""The scene model: folds each frame into the map and the object memory."""

from collections.abc import Sequence
from pathlib import Path

from scout.core.action import Observation
from scout.core.arrays import Mask
from scout.core.categories import CHANGED, HELD
from scout.core.change import changed_blocks
from scout.core.errors import InputError
from scout.core.scene import Detection, SceneState
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.weights import Weights
from scout.scene.departures import without_departed
from scout.scene.instances import changes, detections, held_object
from scout.scene.map_file import read_map, write_map
from scout.scene.memory.bank import MemoryBank
from scout.scene.memory.sightings import sightings_in
from scout.scene.parallax import Keyframes
from scout.scene.percept import Percept, Perception
from scout.scene.perception import NeuralPerception
from scout.scene.semantic_map import SemanticMap
from scout.scene.window import Window


class NeuralSceneModel:
    def __init__(self, perception: Perception) -> None:
        self.perception = perception
        self.reset()

    @classmethod
    def load(
        cls, threads: int = 1, weights: Path | None = None, compute: Compute = AUTOMATIC
    ) -> "NeuralSceneModel":
        return cls(NeuralPerception(Weights.load(weights), threads, compute))

    def reset(self) -> None:
        self._map, self._memory = self._blank()
        self._state: SceneState | None = None
        self._frames: list[tuple[Observation, Percept]] = []  # the last two
        self._keyframes = Keyframes()

    def save_map(self, path: Path) -> None:
        if self._state is None:
            raise InputError("there is no map to save until a frame has come")
        write_map(path, self._map, self._memory, self.perception.digest)

    def load_map(self, path: Path) -> None:
        """In place of the map so far, which a bad file leaves alone. The next frame shows it."""
        blank = self._blank()
        read_map(path, *blank, self.perception.digest)
        self._map, self._memory = blank

    def update(self, observation: Observation) -> None:
        window = Window(self.perception.config, observation.camera, observation.viewpoint)
        previous, pair = self._map.features(window), self._keyframes.add(observation)
        percept = self.perception.perceive(observation, window, previous, pair)
        self._frames = [*self._frames[-1:], (observation, percept)]
        missed = self._memory.update(seen := sightings_in(percept), percept.view, self._changes)
        if self.perception.config.tallies:
            percept = without_departed(percept, missed, seen, window, self.perception.config)
            self._frames[-1] = observation, percept
        self._map.write(window, percept)
        self._state = SceneState(
            observation.stamp_ns, self._map.grid(), self._memory.objects(), percept.planner_features
        )

    def state(self, stamp_ns: int) -> SceneState:
        if self._state is None or self._state.stamp_ns != stamp_ns:
            raise InputError(f"the frame stamped {stamp_ns} is not the scene model's latest")
        return self._state

    def query_mask(self, stamp_ns: int, categories: Sequence[str]) -> tuple[Detection, ...]:
        self.state(stamp_ns)
        (_, earlier), (latest, percept) = self._frames[0], self._frames[-1]
        if list(categories) == [CHANGED]:
            if (changed := self._changes()) is None:
                return ()
            return changes(earlier.view, percept.view, changed, latest.camera)
        known = self.perception.config.categories
        if unknown := [name for name in categories if name not in known]:
            raise InputError(f"no such category: {', '.join(map(repr, unknown))}")
        asked = {name: known.index(name) for name in categories}
        if HELD in asked and len(asked) > 1:
            return held_object(percept, asked, latest.camera)
        return detections(percept, asked, latest.camera) if asked else ()

    @property
    def stamp_ns(self) -> int:
        """Of the latest frame."""
        return self._frames[-1][0].stamp_ns

    @property
    def percept(self) -> Percept:
        """Of the latest frame."""
        return self._frames[-1][1]

    def _blank(self) -> tuple[SemanticMap, MemoryBank]:
        config = self.perception.config
        channels = config.object_channels if config.object_queries else 0
        return SemanticMap(config.cell_m, config.state_channels), MemoryBank(channels)

    def _changes(self) -> Mask | None:
        """Between the last two frames, unless the camera has moved."""
        before, latest = self._frames[0][0], self._frames[-1][0]
        still = (before.viewpoint, before.camera) == (latest.viewpoint, latest.camera)
        return changed_blocks(before.rgb, latest.rgb) if still else None
