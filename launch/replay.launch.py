"""Builds the map from a bag. Another stack's bag needs a robot file that names its topics."""

from scout.ros import table
from scout.ros.launching import chosen, describe

_ARGUMENTS = (table.BAG_ARGUMENT, table.ROBOT_ARGUMENT)


def generate_launch_description():
    return describe(_ARGUMENTS, _graph)


def _graph(values):
    player = chosen(values, _ARGUMENTS) | {"record": values["record"]}
    return table.replay() | {"bag_player": player}
