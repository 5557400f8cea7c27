#!/usr/bin/env bash
# Builds ros2_ws with colcon, if a source has changed since the last build.
set -euo pipefail
cd "$(dirname "$0")/../ros2_ws"

venv=$(realpath ../.venv)
packages=(src)
[[ $(<"$venv/ros-source") != wheels ]] || packages+=(compat/tf2_msgs)

wanted=$(find "${packages[@]}" ../{config,launch,models} "$venv/installed" -name __pycache__ -prune \
    -o -type f -printf '%p %s %T@\n' | sort | cksum)
[[ $wanted != "$(cat install/built 2>/dev/null)" ]] || exit 0

echo "Building the ROS workspace"
rm -rf install/scout # an install never removes the files that have left the source
PATH=$venv/bin:$PATH python -m colcon --log-level error build --base-paths "${packages[@]}" \
    --cmake-args -Wno-dev --no-warn-unused-cli -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release \
    -DPython3_EXECUTABLE="$venv/bin/python"
echo "$wanted" >install/built
