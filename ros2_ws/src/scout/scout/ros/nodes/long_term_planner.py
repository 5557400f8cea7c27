"""Plans paths on the latest semantic map."""

from scout_interfaces.msg import SemanticGrid
from scout_interfaces.srv import PlanPath

from scout.core.errors import InputError
from scout.planning.long_term import find_frontiers, plan_path
from scout.ros import endpoints
from scout.ros.convert import geometry, scene
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings


class LongTermPlannerNode:
    def __init__(self, link: Link) -> None:
        self._logger = link.node.get_logger()
        self._map: SemanticGrid | None = None
        self._path = link.publisher(endpoints.PATH)
        link.subscribe(endpoints.SEMANTIC_MAP, self._keep)
        link.serve(endpoints.PLAN_PATH, self._plan)

    def _keep(self, message: SemanticGrid) -> None:
        self._map = message

    def _plan(self, request: PlanPath.Request) -> PlanPath.Response:
        if self._map is None or self._map.header.stamp != request.stamp:
            return PlanPath.Response(code=PlanPath.Response.WRONG_FRAME)
        try:
            grid, asked = scene.grid_from_msg(self._map), scene.plan_request_from_msg(request)
            if request.list_frontiers:
                found = find_frontiers(grid, asked)
                return PlanPath.Response(frontiers=list(map(scene.frontier_to_msg, found)))
            poses = plan_path(grid, asked)
        except InputError as error:
            self._logger.warning(f"No path: {error}")
            poses = ()
        path = geometry.path_to_msg(poses, geometry.stamp_of(self._map))
        self._path(path)
        code = PlanPath.Response.OK if poses else PlanPath.Response.NO_PATH
        return PlanPath.Response(code=code, path=path)


def run(link: Link) -> None:
    manage(link, read_settings(link, "long_term_planner"), lambda: None, _serve)


def _serve(link: Link, _: None) -> None:
    LongTermPlannerNode(link)
    link.spin()
