"""Materials as the room files hold them: the simulator's, plus names and encoded images."""

import hashlib
import io
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from PIL import Image

from scout.core.arrays import Array
from scout.worlds.room import Color, Material


@dataclass(frozen=True, eq=False)
class Texture:
    name: str
    image: Image.Image  # RGBA
    transparent: bool

    @cached_property
    def mean(self) -> Array:
        """RGBA, from 0 to 1."""
        mean: Array = np.asarray(self.image).reshape(-1, 4).mean(0) / 255
        return mean

    @cached_property
    def file(self) -> tuple[str, bytes]:
        """A name and its contents. The name holds their hash, so all rooms can share a folder."""
        buffer = io.BytesIO()
        if self.transparent:
            self.image.save(buffer, "png")
        else:
            self.image.convert("RGB").save(buffer, "jpeg", quality=90)
        digest = hashlib.sha256(buffer.getvalue()).hexdigest()[:8]
        return f"{self.name}_{digest}.{'png' if self.transparent else 'jpg'}", buffer.getvalue()


@dataclass(frozen=True, eq=False, kw_only=True)
class Paint(Material):
    name: str
    roughness: float = 0.5
    image: Texture | None = None
    glow_image: Texture | None = None
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    uv_offset: tuple[float, ...] = (0.0, 0.0)
    cutoff: float = 0.5
    role: Literal["", "maskOnly", "mirror"] = ""

    @property
    def textured(self) -> bool:
        return bool(self.image or self.glow_image)

    @cached_property
    def flat(self) -> "Paint":
        """The same in its mean colour, for shapes that its images weren't drawn for."""
        plain = self.tinted(self.image.mean) if self.image else self
        emission = (0.0, 0.0, 0.0) if self.glow_image else self.emission
        return replace(plain, image=None, glow_image=None, emission=emission)

    def tinted(self, rgba: Array) -> "Paint":
        opacity = 1.0 if self.alpha_mode == "OPAQUE" else self.opacity * float(rgba[3])
        return replace(self, color=color(rgba[:3] * np.array(self.color)), opacity=opacity)


def color(values: Array) -> Color:
    red, green, blue = values[:3].tolist()
    return red, green, blue


def mask_only(name: str) -> Paint:
    return Paint((1, 1, 1), name=name, opacity=0.0, alpha_mode="BLEND", role="maskOnly")
