"""SCOUT's five nodes on a simulator, and a sixth that gives them a task."""

from ament_index_python import get_package_share_path
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from scout.ros import table


def generate_launch_description():
    params_file = get_package_share_path("scout") / "config" / table.PARAMS_FILE
    arguments = (
        *table.TASK_ARGUMENTS,
        *table.WORLD_ARGUMENTS,
        table.Argument("once", False, "Stop after the task, with its result as the exit status."),
        table.Argument("namespace", table.NAMESPACE, "The robot's namespace."),
        table.Argument("params_file", str(params_file), "The nodes' parameters."),
    )
    world, shared = _values(table.WORLD_ARGUMENTS), LaunchConfiguration("params_file")
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=str(default), description=description)
                for name, default, description in arguments
            ),
            *(
                _node(name, [shared, world] if name == "bridge" else [shared], _stop)
                for name in table.NODES
            ),
            _node("task_sender", [_values(table.TASK_ARGUMENTS), world], _stop_if_once),
        ]
    )


def _values(arguments):
    return {
        name: ParameterValue(LaunchConfiguration(name), value_type=type(default))
        for name, default, _ in arguments
    }


def _node(executable, parameters, on_exit):
    return Node(
        package="scout",
        executable=executable,
        namespace=LaunchConfiguration("namespace"),
        parameters=parameters,
        output="screen",
        on_exit=on_exit,
    )


def _stop(event, context):
    if context.is_shutdown:
        return None
    if event.returncode:
        # An exception is the only way to make `ros2 launch` exit with a failure.
        raise RuntimeError(f"{event.process_name} exited with status {event.returncode}")
    return Shutdown(reason=f"{event.process_name} has finished")


def _stop_if_once(event, context):
    once = IfCondition(LaunchConfiguration("once")).evaluate(context)
    return _stop(event, context) if once else None
