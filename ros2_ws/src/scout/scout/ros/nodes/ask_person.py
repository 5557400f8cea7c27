"""An arm driver for a robot with no arm: it asks a person to do each step."""

from functools import partial

from std_msgs.msg import String
from std_srvs.srv import Trigger

from scout.core.errors import InputError
from scout.robot.requests import request_for
from scout.ros import endpoints
from scout.ros.convert import actions
from scout.ros.jobs import Job, Jobs, serving
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings


def run(link: Link) -> None:
    manage(link, read_settings(link, "ask_person"), lambda: None, _serve)


def _serve(link: Link, _: None) -> None:
    show = link.publisher(endpoints.PERSON_REQUEST)
    with serving(link, [endpoints.PERSON_INTERACT]) as jobs:
        link.serve(endpoints.PERSON_DONE, partial(_answer, jobs, "DONE"))
        link.serve(endpoints.PERSON_FAILED, partial(_answer, jobs, "FAILED"))
        while True:
            job = jobs.next()
            try:
                request = request_for(actions.interaction_from_msg(job.goal))
            except InputError as error:
                job.finish(actions.error_to_msg(error))
                continue
            link.node.get_logger().warning(f"{request} Then `scout send done`, or `failed`.")
            show(String(data=request))
            job.feedback(activity=request)
            link.wait(partial(_is_settled, job), "a person")
            show(String())


def _is_settled(job: Job) -> bool:
    return job.done or bool(job.interruption)


def _answer(jobs: Jobs, status: str, _: object) -> Trigger.Response:
    if not (job := jobs.current()):
        return Trigger.Response(success=False, message="nothing has been asked")
    job.end(status, "as a person said")
    return Trigger.Response(success=True, message="thank you")
