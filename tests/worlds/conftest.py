import pytest

from scout.alfred.conditions import goal_conditions
from scout.alfred.conventions import MAX_STEPS
from scout.worlds.generated.solver import solve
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
