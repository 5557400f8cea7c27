"""Reads a rosbag2 bag: MCAP, even if its recorder was killed, or SQLite."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcap.exceptions import EndOfFile, McapError
from mcap.reader import NonSeekingReader
from mcap.stream_reader import CRCValidationError
from rosbags.rosbag2 import Reader, ReaderError
from zstandard import ZstdError

from scout.core.errors import InputError
from scout.core.files import read_yaml, reading
from scout.ros.bags.format import METADATA_FILE, METADATA_KEY, VERSION, VERSION_KEY


class Record(NamedTuple):
    topic: str
    type: str
    data: bytes


def read_bag(bag: Path) -> Iterator[Record]:
    """In the order of recording. `bag` is a bag's folder, or one of its MCAP files."""
    if not bag.exists():
        raise InputError(f"{bag}: no such bag")
    if _is_plain(bag if bag.is_dir() else bag.parent) and (files := _mcap_files(bag)):
        for path in files:
            yield from _read_mcap(path)
        return
    try:
        with reading(bag), Reader(bag) as reader:
            for connection, _, data in reader.messages():
                yield Record(connection.topic, connection.msgtype, bytes(data))
    except ReaderError as error:
        raise InputError(f"{bag}: not a rosbag2 bag ({error})") from error


def _mcap_files(bag: Path) -> list[Path]:
    files = [
        it for it in (bag.iterdir() if bag.is_dir() else [bag]) if it.suffix.lower() == ".mcap"
    ]
    return sorted(files, key=lambda it: (len(it.name), it.name))  # so that 10 follows 9


def _is_plain(folder: Path) -> bool:
    """Whether rosbag2 itself compressed nothing. Refuses another version of SCOUT's bags."""
    path = folder / METADATA_FILE
    if not path.exists():  # `ros2 bag` writes it last
        return True
    with reading(path):
        metadata = dict(read_yaml(path)[METADATA_KEY])
        version = str(dict(metadata.get("custom_data") or {}).get(VERSION_KEY, VERSION))
    if version != VERSION:
        raise InputError(f"{folder}: its {VERSION_KEY} is {version}, not {VERSION}")
    return not metadata.get("compression_mode")


def _read_mcap(path: Path) -> Iterator[Record]:
    with reading(path), path.open("rb") as file:
        messages = NonSeekingReader(file, validate_crcs=True).iter_messages(log_time_order=False)
        try:
            for schema, channel, message in messages:
                yield Record(channel.topic, schema.name if schema else "", message.data)
        except (EndOfFile, McapError, CRCValidationError, ZstdError, struct.error) as error:
            if file.read(1):  # at the very end, it is a record that a kill cut short
                raise InputError(f"{path}: not a sound MCAP file ({error})") from error
