#!/usr/bin/env bash
# Fills .venv with SCOUT and its pinned dependencies, on the sourced ROS 2 or else on ROS wheels.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
    echo "$1" >&2
    exit 1
}

# .venv/ros-source holds "wheels", or the prefix of the system ROS 2 that the venv was made for.
previous=$(cat .venv/ros-source 2>/dev/null || true)
python=${PYTHON:-python3}
if [[ -n ${ROS_DISTRO:-} && -n ${AMENT_PREFIX_PATH:-} ]]; then
    ros=$("$python" -c 'import rclpy, ament_index_python as a; print(a.get_package_prefix("rclpy"))') ||
        fail "ROS 2 $ROS_DISTRO is sourced, but $python can't import rclpy. Set PYTHON to ROS's Python."
else
    ros=${previous:-wheels}
fi

if [[ $ros == wheels ]]; then
    [[ $(uname -sm) == "Linux x86_64" ]] ||
        fail "The ROS wheels are for Linux x86-64 only. Source ROS 2 Jazzy, then run make again."
    lock=requirements/ros-wheels.txt extras=data,ray,tensorrt,thor,dev,colcon,ros-wheels options=()
else
    lock=requirements/ros-system.txt extras=data,ray,tensorrt,thor,dev,colcon options=(--system-site-packages)
fi

supported() {
    "$1" -c 'import sys; sys.exit(not (3, 12) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null
}

if [[ ! -x .venv/bin/pip || ${previous:-$ros} != "$ros" ]] || ! supported .venv/bin/python; then
    supported "$python" ||
        fail "The pinned packages need Python 3.12 to 3.14. Name one: make PYTHON=python3.14"
    echo "Creating .venv (ROS 2: $ros)"
    "$python" -m venv --clear "${options[@]}" .venv
    rm -rf ros2_ws/build ros2_ws/install
fi
echo "$ros" >.venv/ros-source

wanted=$(cat pyproject.toml requirements/*.txt scripts/{install_python.sh,ros_env.py} | cksum)
[[ $wanted != "$(cat .venv/installed 2>/dev/null)" ]] || exit 0

echo "Installing Python packages"
.venv/bin/pip install --quiet -c requirements/common.txt -c "$lock" -e ".[$extras]"
# OpenVINO reports each import to its makers, unless this package is absent.
.venv/bin/pip uninstall --quiet --yes openvino-telemetry 2>/dev/null
if [[ $ros == wheels ]]; then
    # The wheels' CMake exports name include paths of the machine that built them.
    sed -i -E 's#"/opt/python/[^"]*"#""#' .venv/share/*/cmake/export_*__rosidl_generator_pyExport.cmake
    AMENT_PREFIX_PATH=$PWD/.venv CMAKE_PREFIX_PATH=$PWD/.venv LD_LIBRARY_PATH='' PYTHONPATH='' \
        .venv/bin/python scripts/ros_env.py
else
    # For mypy alone: no code satisfies the annotations of both numpy 1 and numpy 2.
    .venv/bin/pip install --quiet --no-deps --upgrade --target .venv/typing \
        -c requirements/ros-wheels.txt numpy opencv-python-headless
    [[ -z ${ROS_DISTRO:-} ]] || .venv/bin/python scripts/ros_env.py
fi
echo "$wanted" >.venv/installed
