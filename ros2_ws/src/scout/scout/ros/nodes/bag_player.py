"""In place of a bridge: builds the map from a bag."""

from pathlib import Path

from scout.robot.settings import load_robot
from scout.ros.bags.replay import replay_bag
from scout.ros.link import Link
from scout.ros.parameters import read_settings


def run(link: Link) -> None:
    given = read_settings(link, "bag_player")
    robot = load_robot(given.robot) if given.robot else None
    replay_bag(link, Path(given.bag).expanduser(), robot, bool(given.record))
    link.spin()
