"""Serves ExecuteTask, and takes RViz's "2D Goal Pose" as a task too."""

from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from scout_interfaces.action import ExecuteTask
from std_msgs.msg import String

from scout.core.action import Progress, TaskReport
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.language.parser import GoalParser
from scout.policy.switch_policy import Mind, SwitchPolicy
from scout.robot.hazards import HaltError
from scout.ros import endpoints
from scout.ros.clients import LongTermClient, RobotClient, SceneClient, ShortTermClient
from scout.ros.convert import actions, geometry
from scout.ros.jobs import Job, Jobs, serving
from scout.ros.lifecycle import manage
from scout.ros.link import Link, PeerError
from scout.ros.parameters import read_settings


class SwitchPolicyNode:
    def __init__(
        self, link: Link, parser: GoalParser, mind: Mind, jobs: Jobs, timeout_s: float
    ) -> None:
        self._jobs, self._logger = jobs, link.node.get_logger()
        scene = SceneClient(link, timeout_s)
        self._policy = SwitchPolicy(
            RobotClient(link, scene, timeout_s, self._interrupted),
            scene,
            LongTermClient(link, timeout_s),
            ShortTermClient(link, timeout_s),
            parser,
            mind,
        )
        self._subgoal = link.publisher(endpoints.SUBGOAL)
        self._own_action = ActionClient(link.node, ExecuteTask, endpoints.EXECUTE_TASK.name)
        link.subscribe(endpoints.GOAL_POSE, self._send_destination)

    def perform(self, job: Job) -> None:
        try:
            result = actions.report_to_msg(self._execute(job))
        except HaltError as halt:
            result = ExecuteTask.Result(code=ExecuteTask.Result.HALTED, message=str(halt))
        except PeerError as error:
            result = ExecuteTask.Result(code=ExecuteTask.Result.PEER_FAILED, message=str(error))
        except InputError as error:
            result = ExecuteTask.Result(code=ExecuteTask.Result.NOT_UNDERSTOOD, message=str(error))
        if result.code != result.SUCCEEDED and job.interruption:
            self._subgoal(String(data=job.interruption.lower()))
            job.end(job.interruption)
        else:
            self._subgoal(String(data=result.message))
            job.finish(result)

    def _execute(self, job: Job) -> TaskReport:
        def tell(step: Progress) -> None:
            job.feedback(subgoal=step.subgoal, index=step.index, count=step.count)
            self._subgoal(String(data=str(step)))

        goal = job.goal
        if goal.destination:
            pose = geometry.pose_from_msg(goal.destination[0])
            tell(Progress(f"drive to ({pose.x:.2f}, {pose.y:.2f})", 0, 1))
            return self._policy.drive_to(pose, self._interrupted)
        return self._policy.execute(
            Instruction(goal.text, tuple(goal.steps)),
            best_guess=goal.best_guess,
            on_progress=tell,
            cancelled=self._interrupted,
        )

    def _interrupted(self) -> bool:
        job = self._jobs.current()
        return bool(job and job.interruption)

    def _send_destination(self, message: PoseStamped) -> None:
        try:
            if message.header.frame_id != geometry.MAP_FRAME:
                raise InputError(f"its frame is '{message.header.frame_id}', not map")
            pose = geometry.pose_to_msg(geometry.planar_pose(message.pose))
        except InputError as error:
            self._logger.warning(f"Ignored a goal pose: {error}")
        else:
            self._own_action.send_goal_async(ExecuteTask.Goal(destination=[pose]))


def run(link: Link) -> None:
    settings = read_settings(link, "switch_policy")

    def serve(link: Link, loaded: tuple[GoalParser, Mind]) -> None:
        with serving(link, [endpoints.EXECUTE_TASK]) as jobs:
            node = SwitchPolicyNode(link, *loaded, jobs, settings.peer_timeout_s)
            while True:
                job = jobs.next()
                with link.vitals.timing(job.action.name):
                    node.perform(job)

    manage(link, settings, lambda: (GoalParser.load(), Mind(settings.tactics)), serve)
