#!/usr/bin/env bash
# Runs a command with ROS 2, the workspace and `scout` on its paths.
set -e
# shellcheck source=/dev/null
source /opt/scout/ros2_ws/install/setup.bash
export PATH=$PATH:/opt/scout/.venv/bin
exec "$@"
