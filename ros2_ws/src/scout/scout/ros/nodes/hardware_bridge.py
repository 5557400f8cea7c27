"""A real robot, as its robot file describes it. It starts disarmed."""

import time
from contextlib import closing

from scout_interfaces.srv import GetOutcome
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from scout.core.errors import InputError
from scout.robot.hazards import HaltError, Hazard
from scout.robot.pilot import Pilot
from scout.robot.settings import RobotSettings, load_robot
from scout.ros import endpoints, table
from scout.ros.convert import actions, geometry, scene
from scout.ros.frames import JOINED, FramePublisher
from scout.ros.hardware.arm import ArmClient
from scout.ros.hardware.inputs import RobotInputs
from scout.ros.hardware.outputs import RobotOutputs
from scout.ros.hardware.ticker import Ticker
from scout.ros.jobs import Job, serving
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import declare, given, read_settings
from scout.ros.peers import watch_nodes

_FEEDBACK_S = 0.5
_SIGNAL_POLL_S = 0.025
_FROZEN_CLOCK_S = 15.0


class HardwareBridge:
    def __init__(self, link: Link, robot: RobotSettings, inputs: RobotInputs) -> None:
        self._link, self._robot = link, robot
        lost = watch_nodes(link, [*table.AGENT, *([] if robot.arm.action else ["ask_person"])])
        outputs, publish = RobotOutputs(link, robot), FramePublisher(link).publish
        self.pilot = Pilot(robot, outputs, inputs.senses, publish, lambda: lost)
        self._arm, self._ticker = ArmClient(link, robot), Ticker(link, robot.base.rate_hz)
        self._job: Job | None = None
        self._told_s = 0.0
        self._was_armed: bool | None = None
        self._armed = link.publisher(endpoints.ARMED)
        link.vitals.fault = self._fault
        link.subscribe(endpoints.SEMANTIC_MAP, self._take_map)
        link.serve(endpoints.GET_OUTCOME, self._get_outcome)
        link.serve(endpoints.ARM, self._on_arm)
        link.serve(endpoints.STOP, self._on_stop)
        link.serve(endpoints.RESTART_MAP, self._on_restart_map)

    def step(self, job: Job | None) -> None:
        """Called after each callback, so that a cancel needn't wait for a tick."""
        if self._ticker.jumped_back():
            self.pilot.restart_map("the clock jumped back, so the map was restarted")
        try:
            if job and job.interruption:
                self.pilot.stop()
                job.end(job.interruption)
            elif job:
                self._advance(job)
            elif self._ticker.due():
                self.pilot.tick()
        except (HaltError, InputError) as error:
            self.pilot.stop()
            self._link.node.get_logger().warning(str(error))
            if job:
                job.finish(actions.error_to_msg(error))
        if self._was_armed != self.pilot.armed:
            self._was_armed = self.pilot.armed
            self._armed(Bool(data=self.pilot.armed))

    def _advance(self, job: Job) -> None:
        self.pilot.check_armed()
        if self._ticker.frozen_s > _FROZEN_CLOCK_S:
            raise HaltError(Hazard.STALE_POSE, "/clock has stopped")
        if job is not self._job:
            self._job, self._told_s, goal = job, 0.0, job.goal
            if job.action is endpoints.NAVIGATE:
                pose = geometry.pose_from_msg(goal.pose)
                self.pilot.navigate(pose, goal.tilt_rad, after=self._arm.until_idle())
            else:
                self.pilot.interact(actions.interaction_from_msg(goal), self._arm.perform)
        elif not self._ticker.due():
            self.pilot.guard()
            return
        with self._link.vitals.timing("control"):
            outcome = self.pilot.tick()
        if outcome:
            job.finish(actions.outcome_to_msg(outcome))
        elif time.monotonic() - self._told_s > _FEEDBACK_S:
            self._told_s = time.monotonic()
            job.feedback(activity=self.pilot.activity)

    def _take_map(self, message: object) -> None:
        self.pilot.take_map(geometry.stamp_of(message), scene.grid_from_msg(message))

    def _get_outcome(self, _: object) -> GetOutcome.Response:
        try:
            return GetOutcome.Response(outcome=actions.outcome_to_msg(self.pilot.latest()))
        except HaltError as halt:
            return GetOutcome.Response(outcome=actions.error_to_msg(halt))

    def _on_arm(self, _: object) -> Trigger.Response:
        try:
            self.pilot.arm()
        except HaltError as halt:
            return Trigger.Response(success=False, message=str(halt))
        radius_m = self._robot.safety.clear_radius_m
        return Trigger.Response(success=True, message=f"armed; {radius_m:g} m is declared clear")

    def _on_stop(self, _: object) -> Trigger.Response:
        self.pilot.disarm("it was told to stop")
        return Trigger.Response(success=True, message="stopped and disarmed")

    def _on_restart_map(self, _: object) -> Trigger.Response:
        self.pilot.restart_map("the map was restarted")
        return Trigger.Response(success=True, message="disarmed; a new map starts here")

    def _fault(self) -> str:
        try:
            self.pilot.check_inputs()
        except HaltError as halt:
            return str(halt)
        return ""


def run(link: Link) -> None:
    settings = read_settings(link, "hardware_bridge")
    robot = load_robot(settings.robot, given(link, RobotSettings))
    declare(link, robot)
    manage(link, settings, lambda: robot, _serve)


def _serve(link: Link, robot: RobotSettings) -> None:
    inputs, resolve = RobotInputs(robot, link), link.node.resolve_topic_name
    own = {resolve(it.name) for it in (*JOINED, endpoints.TF, endpoints.TF_STATIC)}
    if shared := own & {resolve(topic.name) for topic, _ in inputs.receivers()}:
        raise InputError(f"SCOUT publishes {min(shared)} itself: give it a namespace of its own")
    with closing(inputs), serving(link, (endpoints.NAVIGATE, endpoints.INTERACT)) as jobs:
        inputs.connect()
        bridge = HardwareBridge(link, robot, inputs)
        try:
            while True:
                link.spin_once(_SIGNAL_POLL_S)
                bridge.step(jobs.current())
        finally:
            bridge.pilot.disarm("the bridge is stopping")
