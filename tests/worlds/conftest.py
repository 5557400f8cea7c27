import numpy as np
import pytest

from scout.alfred.conditions import goal_conditions
from scout.alfred.conventions import MAX_STEPS
from scout.core.geometry import Pose2D, Viewpoint
from scout.worlds.boxes import Boxes
from scout.worlds.generated.solver import solve
from scout.worlds.looks import meshes
from scout.worlds.room import Material, Model, Part, Placement, Room, Scenario
from scout.worlds.rules import perform
from scout.worlds.simulator import Simulator


@pytest.fixture
def assert_solvable():
    """Replays the solver's plan from the start. Any refusal raises."""

    def check(scenario, goal):
        sim = Simulator()
        plan = solve(sim, scenario, goal)
        sim.reset(scenario)
        assert not all(goal_conditions(goal, sim.world_state()))
        for action in plan:
            perform(sim, action)
        assert all(goal_conditions(goal, sim.world_state()))
        assert len(plan) <= MAX_STEPS

    return check


@pytest.fixture(scope="session")
def block():
    """Makes a solid box between two corners. It is a receptacle if it `holds` things that tall."""

    def make(category, low, high, *properties, holds=0.0):
        half = np.subtract(high, low) / 2
        own_low, own_high = half * (-1, -1, 0), half * (1, 1, 2)
        part = Part(
            meshes.block(Material((0.7, 0.5, 0.3)), own_low, own_high).primitives(),
            Boxes.between(own_low, own_high),
            Boxes.between(own_high * (-1, -1, 1), own_high + (0, 0, holds)) if holds else Boxes(),
            own_high * [(0, 0, 1), *((x, y, 1) for x in (-0.9, 0.9) for y in (-0.9, 0.9))],
        )
        model = Model(
            category, (part,), frozenset(properties) | ({"receptacle"} if holds else set())
        )
        return Placement(category, model, Pose2D(*(low + half)[:2]).matrix(low[2]))

    return make


@pytest.fixture(scope="session")
def stage(block):
    """Starts the simulator among some blocks. The robot is at the origin, and may take one step."""
    sim, floor = Simulator(), block("Floor", (-4, -4, -0.1), (4, 4, 0))

    def start(*placements):
        loose = tuple(it for it in placements if "pickupable" in it.model.properties)
        fixed = tuple(it for it in placements if it not in loose)
        room = Room("blocks", (floor, *fixed), frozenset({(0, 0), (1, 0)}), (), ((1, 1, 1),) * 3)
        sim.reset(Scenario(room, loose, Viewpoint(Pose2D(), np.radians(30), 1.576)))
        return sim

    return start
