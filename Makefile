BIN := .venv/bin

.PHONY: demo test lint format setup clean
.NOTPARALLEL:

demo: setup
	$(BIN)/scout up --once --video runs/demo.mp4

test: lint
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PYTHONPATH=.venv/typing $(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

setup:
	@scripts/install_system.sh
	@scripts/install_python.sh
	@scripts/build_workspace.sh

clean:
	rm -rf .venv ros2_ws/build ros2_ws/install ros2_ws/log
