"""A stand-in for a real robot, over the built-in simulator. It owns `/clock`.

A velocity command makes it take its next tick at once, so it runs as fast as its controller.
"""

import time
from typing import Any

from geometry_msgs.msg import Twist
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.task import Future
from scout_interfaces.action import Interact
from scout_interfaces.srv import LoadTask
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from scout.core.errors import InputError
from scout.robot.base_control import STILL, Velocity
from scout.robot.settings import RobotSettings, load_robot
from scout.rollout.session import Session
from scout.ros import endpoints, qos
from scout.ros.convert import actions
from scout.ros.endpoints import Endpoint, Topic
from scout.ros.hardware.mock_topics import MockTopics
from scout.ros.hardware.outputs import base_topic
from scout.ros.jobs import Job, serving
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.ros.sim_services import SimServices
from scout.worlds.mock_robot.chassis import Chassis
from scout.worlds.mock_robot.webcam import CAMERA

_TICK_S, _TICK_NS = 0.1, 100_000_000
_TICKS_A_PICTURE = 4
_ANSWER_S = 10.0
_MOVING_PATIENCE_S = 1.0  # for a command: a busy computer must not pass for a dead controller


class MockRobot:
    def __init__(self, link: Link, session: Session, robot: RobotSettings) -> None:
        self._link, self._session = link, session
        self._sim, self._topics = SimServices(link, session), MockTopics(link, robot)
        self._chassis: Chassis | None = None
        self._ticks, self._commanded, self._ticked = 0, False, Future(executor=link.executor)
        link.subscribe(base_topic(robot), self._drive)
        link.subscribe(Topic(robot.head.topic, JointTrajectory, qos.EVENTS), self._aim)
        self._arming = [
            link.node.create_client(it.type, it.name)
            for it in (endpoints.RESTART_MAP, endpoints.ARM)
        ]
        group = MutuallyExclusiveCallbackGroup()  # of its own, so the rest go on while it awaits
        link.node.create_service(
            LoadTask, endpoints.LOAD_TASK.name, self._load_task, callback_group=group
        )

    def wait_for_tick(self, real_time: bool) -> None:
        moving = self._chassis and self._chassis.velocity != STILL and not real_time
        deadline = time.monotonic() + (_MOVING_PATIENCE_S if moving else _TICK_S)
        while (real_time or not self._commanded) and time.monotonic() < deadline:
            self._link.spin_once(_TICK_S / 4)
        self._commanded = False

    def tick(self) -> None:
        self._ticks += 1
        now_ns = self._ticks * _TICK_NS
        if self._chassis:
            self._chassis.advance(_TICK_S)
            self._topics.sense_pose(self._chassis, now_ns)
            if self._ticks % _TICKS_A_PICTURE == 0:
                self._topics.sense_picture(self._session.image, now_ns)
        self._topics.publish(now_ns)
        ticked, self._ticked = self._ticked, Future(executor=self._link.executor)
        ticked.set_result(None)

    def use_arm(self, job: Job) -> None:
        """The mask selects the object, and ALFRED's rules decide the rest."""
        session = self._session
        if job.interruption or not self._chassis:
            job.end(job.interruption or "NOT_READY", "" if job.interruption else "it has no room")
            return
        try:
            action = actions.interaction_from_msg(job.goal)
        except InputError as error:
            job.finish(actions.error_to_msg(error))
            return
        job.feedback(activity=action.verb.value)
        failures = len(session.refusals)
        session.step(action)
        self._chassis.survey()
        status = "DONE" if len(session.refusals) == failures else "FAILED"
        job.end("EPISODE_OVER" if session.over else status, action.verb.value)

    def _drive(self, command: Twist) -> None:
        self._commanded = True
        if self._chassis:
            self._chassis.drive(Velocity(command.linear.x, command.angular.z))

    def _aim(self, trajectory: JointTrajectory) -> None:
        if self._chassis and trajectory.points and trajectory.points[-1].positions:
            self._chassis.aim(trajectory.points[-1].positions[0])

    def _bump(self, why: str) -> None:
        """Counts as one of ALFRED's ten failures."""
        if not self._session.over:
            self._session.actions.append(why.partition(":")[0])
            self._session.refusals.append(why)

    async def _load_task(self, request: LoadTask.Request, _: Any) -> LoadTask.Response:
        """As its owner would in a new room, it restarts SCOUT's map and arms it."""
        reply = self._sim.load(request)
        if reply.code == reply.OK:
            self._chassis = Chassis(self._session.simulator, abs(request.seed), self._bump)
            for _ in range(2):  # until the last room's messages are out
                await self._ticked
            for client in self._arming:
                while not await self._succeeds(client):
                    await self._ticked
        return reply

    async def _succeeds(self, client: Any) -> bool:
        if not client.service_is_ready():
            return False
        answer, deadline = client.call_async(Trigger.Request()), time.monotonic() + _ANSWER_S
        while not answer.done() and time.monotonic() < deadline:
            await self._ticked
        client.remove_pending_request(answer)
        return answer.done() and bool(answer.result().success)


def run(link: Link) -> None:
    settings, robot = read_settings(link, "mock_robot"), load_robot("mock")

    def serve(link: Link, session: Session) -> None:
        mock = MockRobot(link, session, robot)
        with serving(link, [Endpoint(robot.arm.action, Interact)]) as jobs:
            while True:
                mock.wait_for_tick(settings.real_time)
                if job := jobs.current():
                    mock.use_arm(job)
                with link.vitals.timing("ticks"):
                    mock.tick()

    manage(link, settings, lambda: Session(camera=CAMERA), serve)
