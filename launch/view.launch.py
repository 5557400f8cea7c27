"""RViz, a recording or both, for a graph that is already running."""

from scout.ros.launching import describe


def generate_launch_description():
    return describe((), lambda _: {})
