"""A rosbag2 MCAP bag that can be read up to its last flush, even if the writer is killed."""

import os
import re
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from scout.core.files import atomic_path, reading
from scout.ros.bags.format import METADATA_FILE, METADATA_KEY, VERSION, VERSION_KEY
from scout.ros.endpoints import Topic

_FIELD_TYPE = re.compile(r"^\s*(?:(\w+)/)?([A-Z]\w*)\S*\s+\w", re.MULTILINE)
_INFINITE = {"sec": 9223372036, "nsec": 854775807}


class BagWriter:
    def __init__(self, folder: Path, topics: dict[str, Topic]) -> None:
        """`topics` are keyed by their full names."""
        self._path, self._topics = folder / f"{folder.name}_0.mcap", topics
        with reading(folder):
            folder.mkdir(parents=True)
            self._file = self._path.open("xb")
        self._writer = Writer(self._file)
        self._writer.start(profile="ros2")
        self._channels, schemas = {}, dict[str, int]()
        for name, topic in topics.items():
            if (kind := type_name(topic.type)) not in schemas:
                schemas[kind] = self._writer.register_schema(kind, "ros2msg", _definition(kind))
            offered = {"offered_qos_profiles": yaml.safe_dump([_profile(topic.qos)])}
            self._channels[name] = self._writer.register_channel(
                name, "cdr", schemas[kind], offered
            )
        self._counts = dict.fromkeys(topics, 0)
        self._first_ns = self._last_ns = 0
        self.flush()

    def write(self, topic: str, time_ns: int, data: bytes) -> None:
        self._first_ns, self._last_ns = self._first_ns or time_ns, max(self._last_ns, time_ns)
        self._writer.add_message(self._channels[topic], self._last_ns, data, self._last_ns)
        self._counts[topic] += 1

    def flush(self) -> None:
        with reading(self._path):
            self._writer.flush()  # type: ignore[no-untyped-call]
            os.fdatasync(self._file)
            with atomic_path(self._path.with_name(METADATA_FILE)) as scratch:
                text = yaml.dump({METADATA_KEY: self._metadata()}, Dumper=yaml.CSafeDumper)
                scratch.write_text(text)

    def close(self) -> None:
        self.flush()
        with reading(self._path), self._file:
            self._writer.finish()  # type: ignore[no-untyped-call]

    def _metadata(self) -> dict[str, Any]:
        def span() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first_ns},
                "duration": {"nanoseconds": self._last_ns - self._first_ns},
                "message_count": sum(self._counts.values()),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": name,
                    "type": type_name(topic.type),
                    "serialization_format": "cdr",
                    "offered_qos_profiles": [_profile(topic.qos)],
                    "type_description_hash": "",
                },
                "message_count": self._counts[name],
            }
            for name, topic in self._topics.items()
        ]
        return span() | {
            "version": 9,
            "storage_identifier": "mcap",
            "relative_file_paths": [self._path.name],
            "files": [span() | {"path": self._path.name}],
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "custom_data": {VERSION_KEY: VERSION},
            "ros_distro": "jazzy",
        }


def type_name(message_type: Any) -> str:
    return f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"


def _definition(kind: str) -> bytes:
    """The type's .msg file, then those of the types in it."""
    names, texts = [kind.replace("/msg/", "/")], list[str]()
    for name in names:
        package, message = name.split("/")
        text = (_share(package) / "msg" / f"{message}.msg").read_text()
        texts.append(f"{'=' * 80}\nMSG: {name}\n{text}" if texts else text)
        inner = (f"{owner or package}/{it}" for owner, it in _FIELD_TYPE.findall(text))
        names += [it for it in dict.fromkeys(inner) if it not in names]
    return "\n".join(texts).encode()


def _share(package: str) -> Path:
    """By way of its Python module, which is found even where the workspace isn't sourced."""
    prefixes = Path(import_module(package).__path__[0]).parents
    return next(share for it in prefixes if (share := it / "share" / package).is_dir())


def _profile(qos: Any) -> dict[str, Any]:
    return {
        "history": "keep_last",
        "depth": qos.depth,
        "reliability": qos.reliability.name.lower(),
        "durability": qos.durability.name.lower(),
        **{it: dict(_INFINITE) for it in ("deadline", "lifespan", "liveliness_lease_duration")},
        "liveliness": "automatic",
        "avoid_ros_namespace_conventions": False,
    }
