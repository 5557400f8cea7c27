"""The graph: nodes, their clients, and conversions. The only package that imports ROS."""

from importlib.util import find_spec

from scout.core.errors import SetupError

if not (find_spec("rclpy") and find_spec("scout_interfaces")):
    raise SetupError(
        "this needs ROS 2 and the built package scout_interfaces. "
        "In a checkout, run `make setup`, then use .venv/bin/scout."
    )
