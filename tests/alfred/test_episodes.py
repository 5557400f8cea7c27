import pytest

from scout.alfred.episodes import Episode, load_split
from scout.core.errors import InputError


def test_valid_unseen_has_821_episodes_in_four_rooms(alfred):
    episodes = load_split(alfred, "valid_unseen")
    assert len({episode.id for episode in episodes}) == 821
    assert {it.room_name for it in episodes} == {f"FloorPlan{n}" for n in (10, 219, 308, 424)}


def test_the_test_splits_are_not_offered(tmp_path):
    with pytest.raises(InputError, match="unknown split"):
        load_split(tmp_path, "tests_unseen")


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "No such file"), ('{"task', "Unterminated"), ("{}", "is missing")]
)
def test_a_bad_episode_names_the_file_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "traj_data.json"
    if text:
        path.write_text(text)
    with pytest.raises(InputError, match=f"traj_data.json.*{cause}"):
        Episode(path, 0).setup()
