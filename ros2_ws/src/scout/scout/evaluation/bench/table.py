"""A benchmark's report as one Markdown table."""

from collections.abc import Iterator, Mapping
from typing import Any

_QUIET_PERCENT = 10
_TARGETS = {
    "speedup_vs_paper": "50 or more",
    "mean_speedup_vs_paper": "",
    "speedup_vs_eager": "3 or more",
    "step_speedup_vs_eager": "",
    "large_map_ratio": "1.2 or less",
    "ros_ratio": "1.5 or less",
    "ros_p99_ms": "33 or less",
    "ros_dropped_at_30_hz": "0",
    "ros_dropped_in_flood": "some",
    "ros_flood_drift": "about 1",
    "graph_idle_percent": "under 5",
    "graph_memory_mb": "1500 or less",
    "graph_nodes_with_torch": "0 on a CPU",
    "replan_to_target_largest_room": "2 ms or less",
    "replan_to_frontier_largest_room": "2 ms or less",
    "graph_first_action": "5000 ms or less",
}
# The parts of a step are shown for the room alone. The JSON has them for every case.
_PARTS = (
    "image_network_",
    "object_network_",
    "map_network_",
    "recall_network_",
    "scene_",
    "mask_",
    "short_term_",
    "long_term_",
    "exploration_choice_",
)
_SHOWN_PARTS = ("scene_update", "mask_query", "short_term_planner", "long_term_planner_to_target")


def table(report: Mapping[str, Any]) -> Iterator[str]:
    small, large = (
        "{} by {} cells and {} objects".format(*it["cells"], it["objects"])
        for it in (report["map"], report["large_map"])
    )
    machine = "{cpu}, {cores} cores, {threads} threads; backend {backend}, precision {precision}."
    yield machine.format(**report)
    yield f"{report['frames']} frames of {report['room']}, with {small}; the large map has {large}."
    if (load := report["other_load_percent"]) > _QUIET_PERCENT:
        yield f"Other programs took {load}% of a core meanwhile, so don't trust these figures."
    yield ""
    yield "| | Value, or median ms | p99 ms | Repeats | Peak MB | Target |"
    yield "|---|---|---|---|---|---|"
    for name, target in _TARGETS.items():
        if report.get(name) is not None:
            yield f"| `{name}` | {report[name]:g} | | | | {target} |"
    for name, it in report["timings"].items():
        if name in _SHOWN_PARTS or not name.startswith(_PARTS):
            p99 = _rounded(it["p99_ms"]) if it["count"] > 1 else ""
            cells = _rounded(it["median_ms"]), p99, it["count"], it["peak_mb"]
            yield "| `{}` | {} | {} | {} | {} | {} |".format(name, *cells, _TARGETS.get(name, ""))


def _rounded(ms: float) -> str:
    return f"{ms:.1f}" if ms < 100 else f"{ms:.0f}"
