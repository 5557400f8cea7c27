"""The simulator's side of a task. Its truth leaves only through here."""

from scout_interfaces.srv import GetScore, LoadTask

from scout.core.errors import InputError, SetupError
from scout.rollout.session import Session
from scout.ros import endpoints
from scout.ros.convert import tasks
from scout.ros.link import Link
from scout.worlds.thor.settings import WorldCrashError


class SimServices:
    """Serves the score. The node serves `sim/load_task`, by way of `load`."""

    def __init__(self, link: Link, session: Session) -> None:
        self._session = session
        self.loaded, self.crash = False, ""
        link.serve(endpoints.GET_SCORE, self._get_score)

    def note_crash(self, crash: WorldCrashError) -> None:
        self.loaded, self.crash = False, str(crash)

    def load(self, request: LoadTask.Request) -> LoadTask.Response:
        try:
            task = self._session.load(tasks.spec_from_msg(request))
        except WorldCrashError as crash:
            self.note_crash(crash)
            return LoadTask.Response(code=LoadTask.Response.CRASHED, message=self.crash)
        except (InputError, SetupError) as error:
            return LoadTask.Response(code=LoadTask.Response.REFUSED, message=str(error))
        self.loaded, self.crash = True, ""
        return LoadTask.Response(text=task.instruction.text, steps=list(task.instruction.steps))

    def _get_score(self, _: GetScore.Request) -> GetScore.Response:
        if self.crash:
            return GetScore.Response(code=GetScore.Response.CRASHED, message=self.crash)
        if not self.loaded:
            return GetScore.Response(code=GetScore.Response.NO_TASK)
        return tasks.score_to_msg(self._session.score(), self._session.trace())
