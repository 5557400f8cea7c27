"""Rooms in glTF: the iTHOR rooms, and a user's own. docs/rooms.md describes the format."""

from scout.worlds.gltf.reader import RoomFile, load_room

__all__ = ["RoomFile", "load_room"]
