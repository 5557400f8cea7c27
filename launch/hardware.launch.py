"""SCOUT on a robot, disarmed. Start the robot's own drivers yourself."""

from scout.ros import table
from scout.ros.launching import describe


def generate_launch_description():
    return describe(
        (table.ROBOT_ARGUMENT, table.SIM_TIME_ARGUMENT),
        lambda values: table.hardware(values["robot"], values["use_sim_time"]),
    )
