"""Stand-ins for the things that stand on a counter.

`scout.worlds.looks` redraws laptops, pots and bread, and needs only their outlines and paints.
"""

import numpy as np

from scout.datasets.items import span
from scout.datasets.stand_ins.easel import BLACK, Easel, cubes, placements, stretched
from scout.worlds.generated.shapes import ball, box, cushion, cylinder, joined, lathe
from scout.worlds.looks.meshes import block

_LEAVES = 32
_GOLDEN_ANGLE_DEG = 137.5


def toaster(easel: Easel) -> None:
    low, high = span(easel.spans(easel.body.colliders))
    depth, width, height = high - low
    x, y, _ = (low + high) / 2
    slot = box(BLACK, 0.65 * depth, 0.028, 0.011).up(height - 0.01)
    offsets = (0.175,) if width < 0.75 * depth else (0.1, 0.3)
    trim = easel.paint("Secondary")
    details = joined(slot.paired(y=width * it) for it in offsets) + box(trim, depth, width, 0.02)
    details += box(trim, 0.04, 0.044, 0.016).at(depth / 2, 0, 0.7 * height)
    case = stretched(cushion(easel.paint("Primary"), 1, 1, 1), low, high)
    easel.draw(case + details.at(x, y, low[2]))


def laptop(easel: Easel) -> None:
    """The colliders of the base and of the lid each enclose the whole closed laptop."""
    for body in (it for it in easel.item.bodies if it.colliders):
        bottom, top = (-0.9, 0.3) if body is easel.body else (0.2, 0.85)
        shape = block(easel.paint("Primary"), (-1, -1, bottom), (1, 1, top))
        largest = placements(body.colliders)[body.colliders.halves.prod(1).argmax()]
        easel.draw(shape.moved(easel.from_body(body) @ largest), body)


def pot(easel: Easel) -> None:
    colliders = easel.body.colliders.moved(easel.from_body(easel.body))
    spans = easel.spans(easel.body.colliders)
    bottom, top = span(spans)[:, 2]
    tall = np.ptp(spans[..., 2], axis=1) > 0.4 * (top - bottom)
    walls = spans[tall & (spans[:, 0, 2] < (bottom + top) / 2)]
    low, high = span(walls if len(walls) else spans)
    radius, rim = (high - low)[:2].min() / 2 - 0.003, high[2]
    corners = np.array([(-radius, -radius, bottom), (radius, radius, rim)])
    outside = stretched(cylinder(easel.paint("Primary"), 1, 1), *corners)
    inside = stretched(cylinder(easel.paint("Secondary"), 1, 1), *corners + ((0.002,), (-0.002,)))
    handles = colliders[np.linalg.norm(colliders.centres[:, :2], axis=1) > radius + 0.008]
    easel.draw(outside + inside + cubes(easel.paint("Detail"), handles))


def loaf(easel: Easel) -> None:
    easel.frame = np.eye(4)
    corners = (span(easel.spans(easel.body.colliders)) + easel.outline()) / 2
    easel.draw(stretched(ball(easel.paints[0].flat, 1), *corners))


def slice_of_bread(easel: Easel) -> None:
    easel.frame = np.eye(4)
    disc = cylinder(easel.paints[0].flat, 1, 1).turned("y", 90)
    easel.draw(stretched(disc, *span(easel.spans(easel.body.colliders))))


def houseplant(easel: Easel) -> None:
    low, high = easel.outline()
    foot, top = span(easel.spans(easel.body.colliders or easel.item.outline))
    radius = np.clip((top - foot)[:2].min() / 2, 0.04, 0.14)
    soil = min(top[2], foot[2] + 0.45 * (high - low)[2])
    planter = lathe(easel.paint("Pot_Primary"), (0.7 * radius, foot[2]), (radius, soil))
    leaf = lathe(easel.paint("Leaves"), (0.1, 0), (1, 0.65), (0.05, 0.92)).scaled(0.01, 0.1, 1)
    crown = joined(
        leaf.turned("y", lean_deg).turned("z", index * _GOLDEN_ANGLE_DEG)
        for index, lean_deg in enumerate(np.linspace(8, 80, _LEAVES))
    )
    reach = *(high - low)[:2] / 2, max(high[2] - soil, 0.01)
    easel.draw(planter + crown.scaled(*reach).up(soil - 0.015))


def knob(easel: Easel) -> None:
    """A disc with a grip, in the knob's first collider and across its thinnest side."""
    turning = next(it for it in easel.item.bodies if it.gaps)
    for solid in [it for it in easel.item.bodies if it.colliders][:1]:
        thin = int(solid.colliders.halves[0].argmin())
        axes = placements(solid.colliders)[0][:, [(thin + 1) % 3, (thin + 2) % 3, thin, 3]]
        disc = cylinder(easel.paints[0].flat, 0.8, 1).up(-0.5)
        grip = block(easel.paints[-1].flat, *np.outer((-1, 1), (0.15, 0.75, 0.9)))
        easel.frame = solid.rest @ axes
        easel.draw(disc + grip, turning)
