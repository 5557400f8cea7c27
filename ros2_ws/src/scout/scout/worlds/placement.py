"""Where a held object lands in a receptacle: AI2-THOR's search, spot by spot and turn by turn."""

import numpy as np
from scipy.spatial.transform import Rotation

from scout.alfred.conventions import FROM_UNITY
from scout.core.arrays import Array, Mask
from scout.worlds.boxes import Boxes
from scout.worlds.simulator import Simulator
from scout.worlds.solids import Solids
from scout.worlds.spots import offered_spots
from scout.worlds.thing import Thing

ENCLOSING = frozenset({"Box", "Cabinet", "Drawer", "Fridge", "LaundryHamper", "Microwave"})
_KEPT_UPRIGHT = frozenset(
    """AlarmClock Book Bowl Box Bread CD Candle CreditCard Cup EggCracked Glassbottle Kettle
    KeyChain Laptop Mug Pan PepperShaker Plate Pot RemoteControl SaltShaker SoapBottle SprayBottle
    Statue Vase""".split()
)
_TIPPED_ONLY_IN_VESSELS = frozenset({"Fork", "Spoon"})  # as the experts' masks show
_BOX_MARGIN_M = 0.004  # Unity's bounding boxes are drawn this far outside their objects
_HOVER_M = 0.005
_FLOOR_ERROR_M = 0.01  # decimated floors and turntables are this uneven
_SQUEEZE_M = 0.012  # given only if nothing fits without: our shapes aren't quite Unity's
_SPOTS_AT_A_TIME = 12


def _turn(axis: str, quarters: int) -> Array:
    in_unity = Rotation.from_euler(axis, 90 * quarters, degrees=True).as_matrix()
    turn: Array = FROM_UNITY @ in_unity @ FROM_UNITY.T
    return turn.round()


_UPRIGHT = [_turn("y", quarters) for quarters in range(4)]
_TIPPED = [yaw @ _turn(axis, n) for yaw in _UPRIGHT[:3] for axis in "xz" for n in (1, 2, 3)]


def find_place(sim: Simulator, receptacle: Thing) -> Array | None:
    """A pose for the held object at the first spot where it fits."""
    if not receptacle.shape.receptacles:
        return None
    search = _Search(sim, receptacle)
    for squeeze_m in (0, _SQUEEZE_M):
        for start in range(0, len(search.spots), _SPOTS_AT_A_TIME):
            pose = search.first_fit(slice(start, start + _SPOTS_AT_A_TIME), squeeze_m)
            if pose is not None:
                return pose
    return None


class _Search:
    def __init__(self, sim: Simulator, receptacle: Thing) -> None:
        held, self._receptacle = sim.carried[0], receptacle
        self._box = _bounding_box(held)
        upright = held.category in _KEPT_UPRIGHT
        upright |= held.category in _TIPPED_ONLY_IN_VESSELS and not receptacle.pickupable
        self._turns = np.array(_UPRIGHT if upright else _UPRIGHT + _TIPPED)
        corners = receptacle.shape.receptacles.corners().reshape(-1, 3)
        reach_m = 2 * self._box.halves.max()
        span = corners.min(0) - 0.1, corners.max(0) + (0.1, 0.1, reach_m)
        others = [it for it in sim.things if it not in sim.carried and it is not receptacle]
        self._own = Solids([receptacle], *span)
        self._fixed = Solids([it for it in others if not it.pickupable], *span)
        self._loose = Solids([it for it in others if it.pickupable], *span)
        self.spots, self._volume_of = offered_spots(sim, receptacle, self._own, self._fixed)

    def first_fit(self, some: slice, squeeze_m: float) -> Array | None:
        """Tries every turn at some of the spots. The box is aligned with the spot's volume."""
        volumes = self._receptacle.shape.receptacles[self._volume_of[some]]
        halves = np.abs(self._turns) @ self._box.halves[0]
        offsets = self._turns @ self._box.centres[0]
        offsets[:, 2] = halves[:, 2] + _HOVER_M
        centres = self.spots[some, None] + offsets @ volumes.axes.transpose(0, 2, 1)
        local = (centres - volumes.centres[:, None]) @ volumes.axes
        reach = np.abs(local) + halves
        axes = 3 if self._receptacle.category in ENCLOSING else 2
        within = (reach < volumes.halves[:, None] + squeeze_m)[..., :axes].all(-1)
        if not within.any():
            return None
        tried = Boxes(
            centres.reshape(-1, 3),
            np.tile(halves, (len(volumes), 1)),
            np.repeat(volumes.axes, len(self._turns), axis=0),
        )
        clear = ~self._blocked(tried, squeeze_m).reshape(within.shape)
        for volume, side, wall_m in () if squeeze_m else self._receptacle.model.walls_m:
            axis, sign = side % 2, 1 if side < 2 else -1
            gaps_m = volumes.halves[:, None, axis] + sign * local[..., axis] - halves[:, axis]
            clear &= (gaps_m > wall_m) | (self._volume_of[some, None] != volume)
        # Unity gives only a spot's first clear turn a chance, even if a later one stays within.
        chosen = (clear & within if squeeze_m else clear).argmax(1)
        for spot, turn in enumerate(chosen):
            if clear[spot, turn] and within[spot, turn]:
                pose = np.eye(4)
                pose[:3, :3] = volumes.axes[spot] @ self._turns[turn]
                pose[:3, 3] = centres[spot, turn] - pose[:3, :3] @ self._box.centres[0]
                return pose
        return None

    def _blocked(self, boxes: Boxes, squeeze_m: float) -> Mask:
        boxes = boxes.grown(-squeeze_m)
        lift = np.array([0, 0, _FLOOR_ERROR_M / 2])
        trimmed = Boxes(boxes.centres + boxes.axes @ lift, boxes.halves - lift, boxes.axes).grown(0)
        blocked = self._own.touch(trimmed) | self._loose.touch(boxes)
        if squeeze_m and self._receptacle.pickupable:
            return blocked  # experts stand forks in mugs that have no headroom
        return blocked | self._fixed.touch(trimmed)


def _bounding_box(thing: Thing) -> Boxes:
    """In its own frame, around its meshes and colliders as they are now posed."""
    to_own = np.linalg.inv(thing.pose)
    boxes = Boxes.joined(
        group.moved(to_own @ pose)
        for part, pose in thing.shape.parts
        for group in (part.bounds, part.colliders)
    )
    corners = boxes.corners().reshape(-1, 3)
    box = Boxes.between(corners.min(0), corners.max(0)).grown(_BOX_MARGIN_M)
    if thing.model.footprint_m:
        box.halves[0, :2] = np.divide(thing.model.footprint_m, 2)
    return box
