"""Listens to a robot's topics, and says what is missing."""

import time
from contextlib import closing
from functools import cache

from scout.core.errors import ScoutError, SetupError
from scout.core.findings import Finding, Verdict, examine
from scout.robot.checkup import examine_senses
from scout.robot.settings import RobotSettings, load_robot
from scout.ros import table
from scout.ros.bags.writer import type_name
from scout.ros.hardware.arm import ArmClient
from scout.ros.hardware.inputs import RobotInputs
from scout.ros.hardware.outputs import base_topic, head_action
from scout.ros.link import Link
from scout.ros.processes import full_namespace

_ROUND_S = 0.5
_ELSEWHERE = ". If it runs on another computer, set SCOUT_DISCOVERY_RANGE=SUBNET"


def examine_robot(name: str, namespace: str, use_sim_time: bool, wait_s: float) -> list[Finding]:
    """Returns as soon as all is well."""
    mock = name.lower() == "mock"
    args = ["--ros-args", "-p", f"use_sim_time:={use_sim_time or mock}"]
    args += ["-r", ":=".join(table.MOCK_CLOCK)] if mock else []
    with Link("doctor", full_namespace(namespace), args=args) as link:
        try:
            robot = load_robot(name)
            with closing(RobotInputs(robot, link)) as inputs:
                inputs.connect()
                return _listen(link, robot, inputs, time.monotonic() + wait_s)
        except ScoutError as error:
            return [Finding("robot file", Verdict.FAULT, str(error))]


def _listen(link: Link, robot: RobotSettings, inputs: RobotInputs, until_s: float) -> list[Finding]:
    arm, base = ArmClient(link, robot), base_topic(robot)
    checks = {"base": lambda: _listener(link, base.name, type_name(base.type))}
    if robot.head.action:
        head = cache(lambda: head_action(link, robot.head)[0])
        checks["head"] = lambda: _server(head().server_is_ready(), robot.head.action)
    elif robot.head.topic:
        kind = "trajectory_msgs/msg/JointTrajectory"
        checks["head"] = lambda: _listener(link, robot.head.topic, kind)
    checks["arm"] = lambda: _server(arm.is_ready(), arm.name) if robot.arm.action else "a person"
    while True:
        round_end_s = time.monotonic() + _ROUND_S
        while time.monotonic() < round_end_s:
            link.spin_once()
        findings = examine_senses(inputs.senses, robot, link.now_ns())
        findings += [examine(name, check) for name, check in checks.items()]
        if time.monotonic() > until_s or all(it.verdict is Verdict.OK for it in findings):
            return findings


def _listener(link: Link, topic: str, kind: str) -> str:
    topic = link.node.resolve_topic_name(topic)
    kinds = {it.topic_type for it in link.node.get_subscriptions_info_by_topic(topic)}
    if kind not in kinds:
        other = f", but to {' and '.join(sorted(kinds))}" if kinds else ""
        raise SetupError(f"nothing listens on {topic} to {kind}{other or _ELSEWHERE}")
    return f"listens on {topic}"


def _server(ready: bool, action: str) -> str:
    if not ready:
        raise SetupError(f"the action {action} has no server{_ELSEWHERE}")
    return f"serves {action}"
