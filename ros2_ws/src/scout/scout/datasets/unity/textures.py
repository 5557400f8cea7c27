"""Reads a project's images, shrunk to the size that a 300-pixel camera can use."""

import re
from functools import lru_cache

import numpy as np
from PIL import Image

from scout.core.errors import InputError
from scout.datasets.paints import Texture
from scout.datasets.unity.project import Project, checked

MAX_SIDE = 256


@lru_cache(maxsize=1024)
def read_texture(project: Project, guid: str, with_alpha: bool) -> Texture | None:
    path = project.path(guid)
    if path is None:
        return None
    try:
        image = _book_covers() if project.is_left_out(guid) else Image.open(checked(path))
        small = _shrunk(image)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: {error}") from error
    transparent = with_alpha and np.asarray(small)[..., 3].min() < 250
    return Texture(re.sub(r"[^A-Za-z0-9]+", "_", path.stem)[:32], small, transparent)


def is_plain(texture: Texture) -> bool:
    """Whether it is all of one colour."""
    pixels = np.asarray(texture.image)[..., : 3 + texture.transparent]
    return bool(np.ptp(pixels, axis=(0, 1)).max() < 8)


def _shrunk(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) // 256).astype(np.uint8))
    width, height = (min(2 ** round(np.log2(side)), MAX_SIDE) for side in image.size)
    # Band by band, since Pillow would blacken transparent pixels, and alpha often holds gloss.
    bands = image.convert("RGBA").split()
    lanczos = Image.Resampling.LANCZOS
    return Image.merge("RGBA", [it.resize((width, height), lanczos, None, 3) for it in bands])


def _book_covers() -> Image.Image:
    """Stands in for the one image that is left out: 5 rows of 6 covers, each with its spine."""
    random = np.random.default_rng(0)
    covers = np.empty((5, 6, 50, 50, 3), np.uint8)
    for cover in covers.reshape(-1, 50, 50, 3):
        cover[:] = paper = random.integers(0, 120, 3) + random.integers(0, 120)
        for top, left in random.integers((16, 14), (34, 34), (5, 2)):
            cover[top : top + 10, left : left + 12] = random.integers(20, 220, 3)
        ink = 255 if paper.mean() < 130 else 0
        cover[10:35, 2:5] = ink
        for line in (5, 10):
            cover[line : line + 3, 16 : random.integers(32, 45) : 2] = ink
    return Image.fromarray(covers.swapaxes(1, 2).reshape(250, 300, 3))
