"""SCOUT on a simulator or the mock robot, with a node that gives it a task."""

from scout.ros import table
from scout.ros.launching import chosen, describe


def generate_launch_description():
    once = table.Argument("once", False, "Stop after the task, with its result as the exit status.")
    return describe((*table.TASK_ARGUMENTS, *table.WORLD_ARGUMENTS, once), _graph)


def _graph(values):
    world = chosen(values, table.WORLD_ARGUMENTS)
    task = chosen(values, table.TASK_ARGUMENTS) | world | {"record": values["record"]}
    return table.simulation(world, real_time=values["rviz"]) | {"task_sender": task}
