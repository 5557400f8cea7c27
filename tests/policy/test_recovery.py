"""Perception and the world are true, but for one fault in each test."""

from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Result, Verb
from scout.core.categories import CHANGED, HELD
from scout.core.geometry import Point
from scout.core.goal import Skill, Subgoal
from scout.core.grid import cell_of, heading_of
from scout.core.scene import Detection, RememberedObject
from scout.policy import nearby
from scout.policy.agenda import Agenda
from scout.policy.body import Body
from scout.policy.paper import PaperFinder
from scout.policy.skills import Skills
from scout.policy.switch_policy import SwitchPolicy
from scout.robot import grid_robot
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import TaskSpec
from scout.worlds import rules


@pytest.fixture(scope="module")
def runner():
    return LocalRunner(oracles=["perception"])


def attempt(runner, text, best_guess=True, arrange=lambda sim: None):
    task, parts = runner.begin(TaskSpec(text=text))
    arrange(runner.session.simulator)
    policy = SwitchPolicy(*parts, runner.parser)
    return runner.session.rollout(policy.execute(task.instruction, best_guess=best_guess))


def deeds(rollout, verb):
    """The ids that a verb was tried on."""
    verbs = [it.split()[0] for it in rollout.actions if " " in it]
    return [id_ for it, id_ in zip(verbs, rollout.trace.targets, strict=True) if it == verb]


def score_the_hand(monkeypatch, score):
    def see(body, categories):
        seen = truth(body, categories)
        return tuple(replace(it, score=score) for it in seen) if HELD in categories else seen

    truth = Body.see
    monkeypatch.setattr(Body, "see", see)


def leave_no_room(monkeypatch, is_full):
    fit = rules.find_place
    monkeypatch.setattr(
        rules, "find_place", lambda sim, it: None if is_full(sim, it) else fit(sim, it)
    )


@pytest.mark.parametrize("best_guess", [True, False])
def test_only_a_benchmark_overrules_a_hand_that_rejects_everything(runner, monkeypatch, best_guess):
    score_the_hand(monkeypatch, 0.0)
    rollout = attempt(runner, "put a pillow on the desk", best_guess)
    assert (rollout.report.result is Result.SUCCEEDED) == best_guess
    assert rollout.score.success or not best_guess


@pytest.mark.parametrize("best_guess", [True, False])
def test_only_a_benchmark_takes_a_look_alike_and_claims_nothing(runner, monkeypatch, best_guess):
    def see(body, categories):
        names = [it for it in categories if it != "Pencil"] + ["Pencil"] * ("Pen" in categories)
        return true_sight(body, categories if HELD in categories else names)

    def remembered(body):
        things = true_memory(body)
        return [replace(it, category="Pen") if it.category == "Pencil" else it for it in things]

    true_sight, true_memory = Body.see, Body.remembered
    monkeypatch.setattr(Body, "see", see)
    monkeypatch.setattr(Body, "remembered", remembered)
    monkeypatch.setattr(Agenda, "reconsider", lambda *_: None)
    rollout = attempt(runner, "put a pencil on the bed", best_guess)
    assert rollout.report.result is Result.OBJECT_NOT_FOUND
    assert rollout.score.success == bool(deeds(rollout, Verb.PICK_UP)) == best_guess


def test_a_slice_that_fits_no_bowl_is_swapped_for_another(runner, monkeypatch):
    def is_full(sim, receptacle):
        slices = (it for it in runner.session.targets if "Sliced" in it)
        return receptacle.pickupable and sim.carried[0].id == next(slices)

    leave_no_room(monkeypatch, is_full)
    assert attempt(runner, "put a bowl with a slice of apple in it on the counter").score.success


def test_a_doubtful_knife_that_fails_to_cut_is_put_down(runner, monkeypatch):
    def cut(sim, target):
        if len(runner.session.refusals) < 2:
            raise rules.RefusalError("no knife is held")
        rules.slice_up(sim, target)

    score_the_hand(monkeypatch, 0.4)
    monkeypatch.setitem(rules._INTERACTIONS, Verb.SLICE, cut)
    rollout = attempt(runner, "put a slice of apple on the dining table")
    verbs = [it.split()[0] for it in rollout.actions if " " in it]
    assert verbs[verbs.index(Verb.SLICE) :][:3] == [Verb.SLICE, Verb.SLICE, Verb.PUT]


def test_a_cut_that_barely_changes_the_picture_counts_if_slices_show(runner, monkeypatch):
    def changed(before, after):
        return not runner.session.actions[-1].startswith(Verb.SLICE) and truth(before, after)

    truth = grid_robot.anything_changed
    monkeypatch.setattr(grid_robot, "anything_changed", changed)
    assert attempt(runner, "put a slice of apple on the dining table").done


def test_a_drawer_with_no_room_gets_one_try_before_the_next(runner, monkeypatch):
    leave_no_room(monkeypatch, lambda sim, it: not runner.session.refusals)
    first, second = deeds(attempt(runner, "put a fork in the drawer"), Verb.PUT)
    assert first != second


def test_of_two_known_lamps_it_takes_the_kind_that_was_named(runner, monkeypatch):
    body = Body(runner.begin(TaskSpec(text="look at the book under the desk lamp"))[1], bool)
    ahead, aside = Point(1, 0, 1), Point(0, 1, 1)
    lamps = {"DeskLamp": ahead, "FloorLamp": aside}
    memory = [RememberedObject(n, *it, 0.1, 1.0) for n, it in enumerate(lamps.items())]
    seen = [Detection(name, np.ones((9, 9), bool), at, 1.0, 1.0) for name, at in lamps.items()]
    switched = []
    monkeypatch.setattr(body, "remembered", lambda: memory)
    monkeypatch.setattr(body, "see", lambda names: [it for it in seen if it.category in names])
    monkeypatch.setattr(body, "plan", lambda *_: (body.stance.pose,))
    monkeypatch.setattr(body, "act", lambda _, it: switched.append(it.category) or True)
    skills = Skills(body, PaperFinder(body), lambda *_: {})
    skills.switch_on(Subgoal(Skill.SWITCH_ON, ("FloorLamp", "DeskLamp")))
    assert switched == ["FloorLamp"]


def test_a_fridge_with_no_room_is_tried_at_once_from_other_stances(runner, monkeypatch):
    def is_full(sim, receptacle):
        if receptacle.category != "Fridge":
            return False
        stances.append((cell_of(sim.viewpoint.pose), heading_of(sim.viewpoint.pose)))
        steps.append(len(runner.session.actions))
        return len(stances) < 4

    stances, steps = [], []
    leave_no_room(monkeypatch, is_full)
    assert attempt(runner, "put an apple in the fridge").done
    assert len(set(stances)) == len(stances)
    assert max(np.diff(steps[:4])) < 30  # with no search in between


def test_what_shows_through_a_microwaves_glass_is_fetched_by_opening_it(runner, monkeypatch):
    def hide(sim):
        for it in [it for it in sim.things if it.category == "Apple"][1:]:
            sim.things.remove(it)
        apple, oven = (
            next(it for it in sim.things if it.category == name) for name in ("Apple", "Microwave")
        )
        sim.take(apple)
        pose = np.eye(4)
        pose[:3, 3] = oven.shape.receptacles.centres[0]
        sim.release(pose)

    def see(body, categories):
        sim = runner.session.simulator
        if "Apple" in categories and not any(it.is_open for it in sim.things):
            return tuple(
                replace(it, category="Apple")
                for it in true_sight(body, ["Microwave"])
                if not sim.carried
            )
        return true_sight(body, categories)

    def remembered(body):
        things = true_memory(body)
        ovens = (it for it in things if it.category == "Microwave")
        return [*things, *(replace(it, id=-1, category="Apple") for it in ovens)]

    true_sight, true_memory = Body.see, Body.remembered
    monkeypatch.setattr(Body, "see", see)
    monkeypatch.setattr(Body, "remembered", remembered)
    rollout = attempt(runner, "put an apple on the dining table", arrange=hide)
    assert [it.split("|")[0] for it in deeds(rollout, Verb.PICK_UP)] == ["Microwave", "Apple"]
    assert rollout.done


@pytest.mark.parametrize("still_shows", [True, False])
def test_what_looks_strange_when_taken_back_is_put_down_if_its_kind_still_shows(
    runner, monkeypatch, still_shows
):
    def see(body, categories):
        seen, picks = truth(body, categories), " ".join(runner.session.actions).count(Verb.PICK_UP)
        if picks == 1 and list(categories) == ["Mug"] and seen:
            inside[:] = seen
        if picks == 2 and list(categories) == ["Mug"] and still_shows:
            return tuple(inside)
        wrong = HELD in categories and picks == 2
        return tuple(replace(it, score=0.0) for it in seen) if wrong else seen

    truth, inside = Body.see, []
    monkeypatch.setattr(Body, "see", see)
    rollout = attempt(runner, "put a chilled mug in the cabinet")
    assert len(deeds(rollout, Verb.PUT)) == 2 + still_shows
    assert rollout.done


def test_a_thing_that_is_never_recognised_is_taken_back_by_what_changed(runner, monkeypatch):
    def see(body, categories):
        is_down = Verb.PUT in " ".join(runner.session.actions[-40:])
        if CHANGED in categories and runner.session.actions[-1].startswith(Verb.PUT):
            landed = truth(body, categories)
            corner = np.zeros_like(landed[0].mask)
            corner[-100:, :100] = True
            return (replace(landed[0], mask=corner, position=Point(9, 9, 0)), *landed)
        return () if is_down and "Mug" in categories else truth(body, categories)

    truth = Body.see
    monkeypatch.setattr(Body, "see", see)
    rollout = attempt(runner, "put a chilled mug in the cabinet")
    first, missed, taken = deeds(rollout, Verb.PICK_UP)
    assert first == taken != missed
    assert rollout.done


def test_a_tap_whose_water_was_out_of_sight_is_not_left_running(runner, monkeypatch):
    def changed(before, after):
        return not runner.session.actions[-1].startswith(Verb.TOGGLE_ON) and truth(before, after)

    truth = grid_robot.anything_changed
    monkeypatch.setattr(grid_robot, "anything_changed", changed)
    assert attempt(runner, "put a clean fork on the table").done
    assert not any(it.is_on for it in runner.session.simulator.things if it.category == "Faucet")


def test_the_tap_of_another_basin_is_passed_over(runner, monkeypatch):
    body = Body(runner.begin(TaskSpec(text="put a clean fork on the table"))[1], lambda: False)
    far, near = (
        Detection("Faucet", np.ones((2, 2), bool), Point(1, y, 1), 1.0, 1.0) for y in (1, 0.1)
    )
    monkeypatch.setattr(body, "see", lambda _: (far, near))
    assert next(nearby.taps(body, Point(0.8, 0, 0.9))) is near


@pytest.mark.parametrize("best_guess", [True, False])
def test_only_a_benchmark_steps_where_the_map_shows_a_wall(runner, monkeypatch, best_guess):
    def state(stamp_ns):
        true = truth(stamp_ns)
        rows, columns = np.indices(true.grid.fits.shape)
        away = np.maximum(abs(rows + true.grid.first_row), abs(columns + true.grid.first_column))
        fits = np.where(away == 1, 1, true.grid.fits).astype(np.uint8)
        return replace(true, grid=replace(true.grid, fits=fits))

    truth = runner.scene.state
    monkeypatch.setattr(runner.scene, "state", state)
    rollout = attempt(runner, "put an apple in the fridge", best_guess)
    assert (Verb.MOVE_AHEAD in rollout.actions) == rollout.done == best_guess
