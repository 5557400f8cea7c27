import json

import pytest

from scout.alfred.episodes import Episode, load_free_cells, load_split
from scout.core.errors import InputError


def test_valid_unseen_has_821_episodes_in_four_rooms(alfred):
    episodes = load_split(alfred, "valid_unseen")
    assert len({episode.id for episode in episodes}) == 821
    assert {it.room_name for it in episodes} == {f"FloorPlan{n}" for n in (10, 219, 308, 424)}


def test_an_unknown_split_is_refused(tmp_path):
    with pytest.raises(InputError, match="unknown split"):
        load_split(tmp_path, "validation")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("", "EOF"),
        ('{"task', "EOF while parsing"),
        ("{}", "scene is missing"),
        ("[]", "should be an object"),
        ('{"a":' * 10_000, "recursion limit"),
    ],
    ids=range(6),
)
def test_a_bad_episode_names_the_file_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "traj_data.json"
    if text is not None:
        path.write_text(text)
    with pytest.raises(InputError, match=f"traj_data.json.*{cause}"):
        Episode(path, 0).setup()


def read_whole(episode):
    return episode.instruction, episode.goal, episode.scene(), len(episode.expert_plan())


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ('"horizon": 30', '"horizon": NaN', "init_action.horizon"),
        ('"object_poses"', '"poses"', "scene.object_poses is missing"),
        ('"task_type": "', '"task_type": "x', "task_type"),
        ('"anns": [', '"anns": [], "x": [', "annotation 0 is missing"),
        ('"task_desc": ', '"task_desc": 5, "x": ', "task_desc"),
        ('"mask": [', '"mask": [[89999, 2], ', "runs past the image"),
        ('"mask": ', '"mark": ', "has no mask"),
        ('"MoveAhead_25"', '"Fly"', "discrete_action.action"),
    ],
)
def test_a_malformed_field_is_named_in_one_line(alfred, tmp_path, before, after, cause):
    text = json.dumps(json.loads(load_split(alfred, "valid_seen")[0].path.read_text()))
    path = tmp_path / "traj_data.json"
    path.write_text(text.replace(before, after))
    with pytest.raises(InputError, match=f"^{path}: .*{cause}.*$"):
        read_whole(Episode(path, 0))


def test_an_episode_saved_on_windows_reads_the_same(alfred, tmp_path):
    original, path = load_split(alfred, "valid_seen")[0], tmp_path / "traj_data.json"
    text = json.dumps(json.loads(original.path.read_text()), indent=1)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_whole(Episode(path, original.annotation)) == read_whole(original)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"train": [', "EOF"),
        ("{}", "'train' is missing"),
        ('{"train": [{"task": "a"}]}', "train.0.repeat_idx is missing"),
        ('{"train": [{"task": "a", "repeat_idx": -1}]}', "train.0.repeat_idx"),
    ],
)
def test_a_bad_split_names_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "data/splits").mkdir(parents=True)
    (tmp_path / "data/splits/oct21.json").write_text(text)
    with pytest.raises(InputError, match=f"oct21.json: .*{cause}"):
        load_split(tmp_path, "train")


@pytest.mark.parametrize("kept", [0, 50, 200])
def test_truncated_reachable_points_are_refused_by_name(alfred, tmp_path, kept):
    name = "gen/layouts/FloorPlan1-layout.npy"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_bytes((alfred / name).read_bytes()[:kept])
    with pytest.raises(InputError, match=name):
        load_free_cells(tmp_path, "FloorPlan1", 0.25)
