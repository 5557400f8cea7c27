"""What SCOUT's own bags hold."""

from pathlib import Path

from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.endpoints import Topic

VERSION_KEY, VERSION = "scout_bag_version", "1"  # in the bag's custom data
METADATA_FILE, METADATA_KEY = "metadata.yaml", "rosbag2_bagfile_information"
_LEFT_OUT = (endpoints.FEATURES, endpoints.RECORDED)  # features are large, and made anew on replay
TOPICS = tuple(
    it for it in vars(endpoints).values() if isinstance(it, Topic) and it not in _LEFT_OUT
)


def new_bag_folder(name: str | Path) -> Path:
    folder = Path(name).expanduser().absolute()
    if folder.exists():
        raise InputError(f"{folder} exists already: a bag needs a new folder")
    return folder
