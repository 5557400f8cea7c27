"""The sizes of SCOUT's networks. Imports no torch, so that nodes can read it."""

from pydantic import BaseModel, ConfigDict

PIXEL_STRIDE = 4  # image pixels a side, for each pixel of the dense outputs
RAY_CHANNELS = 4
HEIGHT_BANDS_M = (0.08, 0.35, 0.7, 1.1)  # the borders between bands of lifted points
PILLAR_CUES = 5
IMAGE_STATISTICS = 5


class NetworkConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    backbone: str = "resnet18.tv_in1k"
    image_size: int = 288
    pyramid_channels: tuple[int, int, int, int] = (64, 64, 96, 128)  # strides 4, 8, 16 and 32
    cell_m: float = 0.25
    window_rows: int = 16  # cells ahead of the camera that a frame may update
    window_columns: int = 17
    pillar_heights_m: tuple[float, ...] = (0.0, 0.25, 0.55, 0.85, 1.15, 1.5)
    scene_channels: int = 64
    heads: int = 4
    temporal_points: int = 4

    @property
    def label_size(self) -> int:
        return self.image_size // PIXEL_STRIDE
