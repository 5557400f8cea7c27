"""Opens RViz on this namespace's topics."""

from scout.core.files import shipped
from scout.ros.link import Link
from scout.ros.programs import run_program, rviz2


def run(link: Link) -> int:
    remaps = (f"__ns:={link.node.get_namespace()}", "/tf:=tf", "/tf_static:=tf_static")
    options = [word for remap in remaps for word in ("-r", remap)]
    config = str(shipped("config") / "scout.rviz")
    return run_program(link, [rviz2(), "-d", config, "--ros-args", *options])
