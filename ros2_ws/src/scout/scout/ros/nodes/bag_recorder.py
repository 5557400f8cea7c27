"""Records SCOUT's topics, through `ros2 bag` where it is installed."""

import time
from contextlib import closing
from functools import partial

from scout.ros import qos
from scout.ros.bags.format import TOPICS, VERSION, VERSION_KEY, new_bag_folder
from scout.ros.bags.receipts import Receipts
from scout.ros.bags.writer import BagWriter
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.ros.programs import has_ros2_bag, run_program

_FLUSH_S = 0.5
# With no cache and no chunks, a kill loses only what the C library has buffered.
_ROS2_BAG = """ros2 bag record --storage mcap --storage-preset-profile fastwrite --max-cache-size 0
    --disable-keyboard-controls""".split()


def run(link: Link) -> int:
    folder = new_bag_folder(read_settings(link, "bag_recorder").record)
    topics = {link.node.resolve_topic_name(it.name): it for it in TOPICS}
    if has_ros2_bag():
        options = ["--output", str(folder), "--custom-data", f"{VERSION_KEY}={VERSION}"]
        return run_program(link, [*_ROS2_BAG, *options, "--topics", *topics])

    with closing(BagWriter(folder, topics)) as bag:
        receipts, subscriptions = Receipts(link), dict[str, object]()

        def write(name: str, data: bytes) -> None:
            bag.write(name, time.time_ns(), data)
            receipts.note(topics[name].name, data)

        def flush() -> None:
            bag.flush()
            receipts.publish(subscriptions)

        for name, topic in topics.items():
            deep = topic._replace(qos=topic.qos if topic.qos is qos.EVENTS else qos.RECORDING)
            subscriptions[topic.name] = link.subscribe(deep, partial(write, name), raw=True)
        link.every(_FLUSH_S, flush)
        try:
            link.spin()
        finally:
            link.flush()
