"""Turns the node table into a launch description. Only `ros2 launch` imports this.

It runs on ROS's own Python, so it imports none of SCOUT's other dependencies.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ament_index_python import get_package_share_path
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from scout.ros import table
from scout.ros.main import PARENT_VARIABLE

Values = dict[str, Any]
_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def describe(arguments: Iterable[table.Argument], graph: Callable[[Values], table.Graph]) -> Any:
    """`graph` gets the arguments' values. Those for the namespace, RViz and bags are added."""
    params_file = get_package_share_path("scout") / "config" / table.PARAMS_FILE
    arguments = (
        *arguments,
        *table.VIEW_ARGUMENTS,
        table.Argument("namespace", table.NAMESPACE, "SCOUT's namespace."),
        table.Argument("params_file", str(params_file), "The nodes' parameters."),
    )

    def start(context: Any) -> list[Any]:
        values = {it.name: _value(it, context) for it in arguments}
        nodes = graph(values) | table.views(values["rviz"], values["record"])
        return [_node(name, nodes, values) for name in nodes]

    declarations = [
        DeclareLaunchArgument(name, default_value=str(default), description=description)
        for name, default, description in arguments
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])


def chosen(values: Values, arguments: Iterable[table.Argument]) -> Values:
    return {it.name: values[it.name] for it in arguments}


def _value(argument: table.Argument, context: Any) -> Any:
    text, kind = LaunchConfiguration(argument.name).perform(context), type(argument.default)
    try:
        return _FLAGS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise RuntimeError(f"{argument.name} must be a {kind.__name__}, not '{text}'") from None


def _node(name: str, nodes: table.Graph, values: Values) -> Any:
    # Typed, or launch would read a sentence as YAML.
    typed = {key: ParameterValue(it, value_type=type(it)) for key, it in nodes[name].items()}
    essential = values["once"] if name == "task_sender" else name not in table.OPTIONAL
    return Node(
        package="scout",
        executable=name,
        namespace=values["namespace"],
        parameters=[values["params_file"], *([typed] if typed else [])],
        remappings=table.remappings(nodes),
        # A launcher that is killed must not leave an armed robot behind.
        additional_env={PARENT_VARIABLE: str(os.getpid())},
        output="screen",
        on_exit=partial(_on_exit, essential),
    )


def _on_exit(essential: bool, event: Any, context: Any) -> Any:
    if context.is_shutdown or not essential:
        return None
    if event.returncode:
        # An exception is the only way to make `ros2 launch` exit with a failure.
        raise RuntimeError(f"{event.process_name} exited with status {event.returncode}")
    return Shutdown(reason=f"{event.process_name} has finished")
