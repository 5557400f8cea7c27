"""Robot files, and what the doctor makes of the robots in them."""

from pathlib import Path

import numpy as np
import pytest

from scout.core.errors import InputError
from scout.robot.checkup import examine_senses
from scout.robot.senses import Picture, Senses
from scout.robot.settings import RobotSettings, load_robot, robot_file

CAMERA = "camera: {topic: a, info_topic: b}\n"


@pytest.mark.parametrize("name", ["mock", "Stretch", "usb_base"])
def test_the_examples_load_even_as_windows_saves_them(tmp_path, name):
    text = robot_file(name).read_text().replace("\n", "\r\n\r\n")
    (path := tmp_path / "robot.yaml").write_bytes(text.encode("utf-8-sig"))
    mine, example = load_robot(str(path)), load_robot(name)
    assert mine.model_copy(update={"camera": example.camera}) == example
    assert Path(mine.camera.calibration or path).is_relative_to(tmp_path)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (CAMERA + "base: {max_sped_m_s: 1}", "did you mean 'base.max_speed_m_s'"),
        (CAMERA + "base: {max_speed_m_s: 9}", "base.max_speed_m_s: .* less than or equal to 1"),
        (CAMERA + "safety: {clear_radius_m: .nan}", "finite"),
        (CAMERA + "head: {joint: neck}", "either topic or action"),
        (CAMERA + "base: {rate_hz: 10}\nbase: {stamped: true}", "duplicate key"),
        ("camera: {topic: a}", "info_topic or calibration"),
        ("- a", "expected keys"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, why):
    (path := tmp_path / "robot.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"robot\.yaml: .*{why}"):
        load_robot(str(path))


def test_every_key_is_described_and_documented():
    page = (Path(__file__).parents[2] / "docs/hardware.md").read_text()
    for name, field in RobotSettings.leaves():
        assert field.description
        assert name.partition(".")[2] in page


def faults(**overrides):
    robot = load_robot("usb_base", overrides)
    senses = Senses(robot)
    senses.transforms.add("odom", "base_link", 7, (5, 5, 0, 0, 0, 0, 1))
    senses.add_picture(Picture(7, "eye", lambda: np.zeros((480, 640, 3), np.uint8)))
    return {it.name: it.detail for it in examine_senses(senses, robot, 7) if it.verdict != "ok"}


def test_the_doctor_flags_a_blind_zone_beyond_the_clear_radius():
    assert faults() == {}
    assert "only 0.4 m is declared clear" in faults(**{"safety.clear_radius_m": 0.4})["blind zone"]
    assert "sees no floor" in faults(**{"camera.mount.tilt_rad": -0.5})["blind zone"]
    assert "1.0 to 1.7 m up" in faults(**{"camera.mount.z_m": 0.3})["view"]
