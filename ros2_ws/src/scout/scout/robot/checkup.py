"""Whether a robot's sensors, as they are now, are fit to drive by."""

import math
from collections.abc import Callable

from scout.core.errors import SetupError
from scout.core.findings import Finding, Verdict, examine
from scout.core.grid import STEP_M
from scout.robot.camera_mapping import blind_zone_m
from scout.robot.senses import Glimpse, Senses
from scout.robot.settings import RobotSettings
from scout.robot.watchdog import check_base, check_mount, check_pictures, why_no_frame

_HEIGHTS_M, _NARROWEST_DEG = (1.0, 1.7), 40
_MOST_PAN_DEG = 10


def examine_senses(senses: Senses, robot: RobotSettings, now_ns: int) -> list[Finding]:
    def fresh(check: Callable[[Senses, RobotSettings, int], None]) -> Callable[[], str]:
        def run() -> str:
            check(senses, robot, now_ns)
            return "fresh"

        return run

    def calibration() -> str:
        if not (lens := senses.lens):
            raise SetupError(senses.lens_fault)
        return f"{lens.width}x{lens.height}, {lens.model}"

    glimpse = senses.glimpse(0)
    findings = [
        examine("camera", fresh(check_pictures), cure="Check its driver, and the robot file."),
        examine("calibration", calibration, cure="ROS's camera_calibration makes one."),
        examine("base pose", fresh(check_base), cure="Publish it, or name pose.odometry_topic."),
        examine("camera pose", fresh(check_mount), cure="Publish it, or set camera.mount."),
    ]
    if glimpse:
        findings.append(examine("view", lambda: _view(glimpse)))
        findings.append(examine("blind zone", lambda: _blind_zone(glimpse, robot)))
    elif all(it.verdict is Verdict.OK for it in findings):
        findings.append(Finding("view", Verdict.FAULT, why_no_frame(senses, robot)))
    return findings


def _view(glimpse: Glimpse) -> str:
    viewpoint, view_deg = glimpse.frame.viewpoint, math.degrees(glimpse.mapping.view_rad)
    pan_deg = math.degrees(viewpoint.pose.seen_from(glimpse.base).yaw_rad)
    tilt_deg = math.degrees(viewpoint.tilt_rad)
    found = f"{view_deg:.0f}° wide, from {viewpoint.height_m:.2f} m, {tilt_deg:.0f}° down"
    if abs(pan_deg) > _MOST_PAN_DEG:
        raise SetupError(
            f"the camera looks {pan_deg:.0f}° to the left of ahead. Turn it, or check that "
            f"{glimpse.optical_frame} is an optical frame, with z forward"
        )
    if not _HEIGHTS_M[0] <= viewpoint.height_m <= _HEIGHTS_M[1] or view_deg < _NARROWEST_DEG:
        low, high = _HEIGHTS_M
        raise SetupError(
            f"{found}. It should be {low} to {high} m up, and {_NARROWEST_DEG}° or more"
        )
    return found


def _blind_zone(glimpse: Glimpse, robot: RobotSettings) -> str:
    viewpoint, clear_m = glimpse.frame.viewpoint, robot.safety.clear_radius_m
    tilt_rad = robot.head.max_tilt_rad if robot.head.joint else viewpoint.tilt_rad
    blind_m = blind_zone_m(viewpoint.height_m, tilt_rad, glimpse.mapping.view_rad)
    blind_m = max(blind_m + viewpoint.pose.seen_from(glimpse.base).x, 0.0)
    if math.isinf(blind_m):
        raise SetupError("the camera sees no floor, so the robot can't set off. Tilt it down")
    # The body must fit in the circle at the last cell that is wholly unseen.
    needed_m = max(blind_m, (blind_m - STEP_M / 2) // STEP_M * STEP_M + robot.base.radius_m)
    found = f"the floor shows from {blind_m:.2f} m ahead"
    if needed_m > clear_m + 1e-6:
        raise SetupError(
            f"{found}, but only {clear_m:g} m is declared clear, so the robot can't set off. "
            f"Tilt the camera down, or raise safety.clear_radius_m to {needed_m + 0.005:.2f}"
        )
    return found
