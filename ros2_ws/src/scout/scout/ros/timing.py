"""Times the perception nodes over DDS."""

import time
from collections.abc import Sequence
from dataclasses import replace

from scout_interfaces.srv import Reset

from scout.core.action import Observation
from scout.ros import endpoints
from scout.ros.calls import STARTUP_S, ServiceCall
from scout.ros.convert.geometry import time_to_msg
from scout.ros.frames import FramePublisher
from scout.ros.join import Latest
from scout.ros.link import Link
from scout.ros.processes import NodeProcesses


def round_trips(frames: Sequence[Observation]) -> list[float]:
    """Seconds from publishing each frame to receiving both its map and its manipulability."""
    with (
        NodeProcesses(("scene_model", "short_term_planner")) as nodes,
        Link("timing", nodes.namespace, watch=nodes.check) as link,
    ):
        camera = FramePublisher(link)
        results = Latest(link, (endpoints.SEMANTIC_MAP, endpoints.MANIPULABILITY), STARTUP_S)
        reset = ServiceCall(link, endpoints.RESET, STARTUP_S)

        def round_trip(frame: Observation) -> float:
            frame = replace(frame, stamp_ns=link.now_ns())
            start = time.perf_counter()
            camera.publish(frame)
            results.at(frame.stamp_ns)
            return time.perf_counter() - start

        for frame in frames[:1]:  # untimed: it waits for the nodes to start and find each other
            round_trip(frame)
        reset(Reset.Request(since=time_to_msg(link.now_ns())))
        return [round_trip(frame) for frame in frames]
