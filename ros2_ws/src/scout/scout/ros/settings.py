"""Every node's parameters."""

from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, create_model

from scout.alfred.conventions import MAX_STEPS
from scout.core.settings import Settings
from scout.policy.tactics import DEFAULT_TACTICS, Explore, Policy, Tactics
from scout.robot.settings import RobotSettings
from scout.ros import table
from scout.runtime.compute import Backend, Compute, Precision


def _with(base: type[Settings], *arguments: table.Argument) -> Any:
    """Launch arguments as further fields."""
    fields: dict[str, Any] = {
        it.name: (type(it.default), Field(default=it.default, description=it.description))
        for it in arguments
    }
    return create_model(base.__name__, __base__=base, **fields)


class ManagedSettings(Settings):
    autostart_node: bool = Field(
        default=True, description="Configure and activate without being told to."
    )


class _GridSettings(ManagedSettings):
    max_steps: int = Field(default=MAX_STEPS, ge=1, le=10**9, description="Attempts in an episode.")


class NetworkSettings(ManagedSettings):
    model_config = ConfigDict(use_enum_values=True, validate_default=True)  # ROS takes plain text

    weights: str = Field(default="", description="Perception weights. Empty is the shipped ones.")
    backend: Backend = Field(default=Backend.AUTO, description=f"One of {', '.join(Backend)}.")
    precision: Precision = Field(
        default=Precision.AUTO, description=f"One of {', '.join(Precision)}."
    )

    @property
    def compute(self) -> Compute:
        return Compute(Backend(self.backend), Precision(self.precision))

    @property
    def weights_path(self) -> Path | None:
        return Path(self.weights).expanduser() if self.weights else None


class SceneModelSettings(NetworkSettings):
    threads: int = Field(default=1, ge=1, le=1024, description="CPU threads for the network.")


class SwitchPolicySettings(ManagedSettings):
    model_config = NetworkSettings.model_config

    explore: Explore = Field(
        default=DEFAULT_TACTICS.explore, description=f"One of {', '.join(Explore)}."
    )
    policy: Policy = Field(
        default=DEFAULT_TACTICS.policy, description=f"One of {', '.join(Policy)}."
    )
    reasoner: str = Field(
        default="", description="The reasoner's weights. Empty is the shipped ones."
    )
    tasks: str = Field(default="", description="A Python file of your own skills and tasks.")
    peer_timeout_s: float = Field(
        default=30.0, ge=0.001, le=1e6, description="How long another node may be silent in a task."
    )

    @property
    def tactics(self) -> Tactics:
        reasoner, tasks = (
            Path(it).expanduser() if it else None for it in (self.reasoner, self.tasks)
        )
        return Tactics(Explore(self.explore), Policy(self.policy), reasoner, tasks)


class MockRobotSettings(ManagedSettings):
    real_time: bool = Field(default=False, description="Never run faster than the wall clock.")


_RECORD = table.VIEW_ARGUMENTS[1]
NODE_SETTINGS: dict[str, Any] = {
    "bridge": _with(_GridSettings, *table.WORLD_ARGUMENTS),
    "hardware_bridge": _with(ManagedSettings, table.ROBOT_ARGUMENT),
    "mock_robot": MockRobotSettings,
    "ask_person": ManagedSettings,
    "scene_model": SceneModelSettings,
    "long_term_planner": ManagedSettings,
    "short_term_planner": NetworkSettings,
    "switch_policy": SwitchPolicySettings,
    "visualizer": ManagedSettings,
    "task_sender": _with(Settings, *table.TASK_ARGUMENTS, *table.WORLD_ARGUMENTS, _RECORD),
    "bag_player": _with(Settings, table.BAG_ARGUMENT, table.ROBOT_ARGUMENT, _RECORD),
    "bag_recorder": _with(Settings, _RECORD),
    "viewer": Settings,
}


def keys_of(node: str) -> list[str]:
    models = [NODE_SETTINGS[node], *([RobotSettings] if node == "hardware_bridge" else [])]
    return [name for model in models for name, _ in model.leaves()]
