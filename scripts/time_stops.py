"""Times how long the mock robot's base waits for a zero command after each reason to stop."""

import signal
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from scout_interfaces.action import ExecuteTask

from scout.robot.settings import load_robot
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints, table
from scout.ros.calls import STARTUP_S, ActionCall, ServiceCall
from scout.ros.hardware.outputs import base_topic
from scout.ros.link import Link
from scout.ros.peers import wait_for_nodes
from scout.ros.processes import NodeProcesses
from scout.ros.task_client import TaskClient

TRIALS = 5


def main() -> None:
    graph = table.simulation({"world": table.MOCK_WORLD}, real_time=True)
    with NodeProcesses(graph) as nodes, Link("stopwatch", nodes.namespace) as link:
        client, commands = TaskClient(link), list[tuple[float, float]]()
        execute = ActionCall(link, endpoints.EXECUTE_TASK, STARTUP_S)
        stop = ServiceCall(link, endpoints.STOP, STARTUP_S)
        topic = base_topic(load_robot("mock"))
        link.subscribe(topic, lambda it: commands.append((time.monotonic(), it.angular.z)))

        def trial(cause: Callable[[Any], object], victim: str = "") -> float:
            handle = execute.send(ExecuteTask.Goal(text=client.load(TaskSpec(seed=3)).text))
            commands.clear()
            link.wait(lambda: commands and abs(commands[-1][1]) > 1, "a turn", STARTUP_S)
            start_s = time.monotonic()
            cause(handle)
            link.wait(lambda: commands[-1][1] == 0, "a zero command", STARTUP_S)
            stopped_s = next(at_s for at_s, turn in commands if at_s > start_s and not turn)
            handle.cancel_goal_async()
            if victim:
                nodes.children[victim].wait()
                nodes.start(victim)
                wait_for_nodes(link, [victim])
            return 1e3 * (stopped_s - start_s)

        def send(number: int, victim: str) -> Callable[[], float]:
            return lambda: trial(lambda _: nodes.children[victim].send_signal(number), victim)

        causes = {
            "stop": lambda: trial(lambda _: stop()),
            "cancel of the task": lambda: trial(lambda handle: handle.cancel_goal_async()),
            "SIGKILL to scene_model": send(signal.SIGKILL, "scene_model"),
            "SIGINT to the bridge": send(signal.SIGINT, "hardware_bridge"),
            "SIGTERM to the bridge": send(signal.SIGTERM, "hardware_bridge"),
        }
        client.wait_for_graph()
        for name, run in causes.items():
            times_ms = [run() for _ in range(TRIALS)]
            print(f"{name}: median {median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms")


if __name__ == "__main__":
    main()
