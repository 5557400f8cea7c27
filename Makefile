BIN := .venv/bin
# Not $(BIN)/TOOL: on a system ROS, a tool may come from the system and have no script here.
RUN := $(BIN)/python -m
# A sourced ROS 2 works only with the system's Python.
PREFERRED := $(if $(ROS_DISTRO),,$(shell command -v python$(file < .python-version)))
export PYTHON ?= $(or $(PREFERRED),python3)

.PHONY: demo test lint format setup clean
.NOTPARALLEL:

demo: setup
	$(BIN)/scout up --once --seed 3 --video runs/demo.mp4

test: lint
	$(RUN) pytest

lint: setup
	$(RUN) ruff check
	$(RUN) ruff format --check
	PYTHONPATH=.venv/typing $(RUN) mypy
	$(BIN)/lint-imports

format: setup
	$(RUN) ruff check --fix-only
	$(RUN) ruff format

setup:
	@scripts/install_system.sh
	@scripts/install_python.sh
	@scripts/build_workspace.sh

clean:
	rm -rf .venv ros2_ws/build ros2_ws/install ros2_ws/log
