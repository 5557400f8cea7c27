"""Reduces materials of Unity's Standard shader to one colour, one image and one glow."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from scout.core.files import reading
from scout.datasets.paints import Paint, Texture, color, mask_only
from scout.datasets.unity.documents import Fields, read_documents, vector
from scout.datasets.unity.project import Project
from scout.datasets.unity.textures import is_plain, read_texture

_DEFAULT = Paint((0.5, 0.5, 0.5), name="Default")
_MIRROR = Paint((0.85, 0.87, 0.88), name="Mirror", metallic=1.0, roughness=0.0, role="mirror")
_EFFECTS = ("decalstencil", "lightray")  # drawn by shaders of their own, and never as surfaces


def find_paint(project: Project, reference: Fields) -> Paint | None:
    """None where nothing is drawn."""
    path = project.path(reference.get("guid", ""))
    if path is None or path.suffix.lower() != ".mat":
        return None if reference.get("fileID", "0") == "0" else _DEFAULT
    return _read_paint(project, path)


@lru_cache(maxsize=4096)
def _read_paint(project: Project, path: Path) -> Paint | None:
    if any(word in path.stem.lower() for word in _EFFECTS):
        return None
    if path.stem == "MirrorMaterial":
        return _MIRROR
    with reading(path):
        documents = dict(read_documents(path, project).values())
        paint = _Standard(project, documents["Material"]).paint(path.stem)
    return mask_only(path.stem) if paint.opacity < 1 / 255 else paint


class _Standard:
    def __init__(self, project: Project, fields: Fields) -> None:
        self._project, self._keywords = project, fields.get("m_ShaderKeywords", "").split()
        self._values: dict[str, Any] = {}
        for group in ("m_TexEnvs", "m_Floats", "m_Colors"):
            for entry in fields["m_SavedProperties"].get(group, ()):
                is_old = "first" in entry
                self._values |= {entry["first"]["name"]: entry["second"]} if is_old else entry

    def paint(self, name: str) -> Paint:
        blended = {"_ALPHABLEND_ON", "_ALPHAPREMULTIPLY_ON"} & set(self._keywords)
        cut_out = "_ALPHATEST_ON" in self._keywords
        paint = Paint(
            (1.0, 1.0, 1.0),
            name=name,
            alpha_mode="MASK" if cut_out else "BLEND" if blended else "OPAQUE",
            cutoff=self._number("_Cutoff", 0.5),
            metallic=self._number("_Metallic", 0),
            roughness=1 - self._number("_Glossiness", 0.5),
        )
        if "_Color" in self._values:
            paint = paint.tinted(vector(self._values["_Color"], "rgba"))
        if gloss := self._texture("_MetallicGlossMap", "_METALLICGLOSSMAP"):
            smoothness = gloss.mean[3] * self._number("_GlossMapScale", 1)
            paint = replace(paint, metallic=gloss.mean[0], roughness=1 - smoothness)
        return self._glowing(self._with_image(paint))

    def _with_image(self, paint: Paint) -> Paint:
        paint = self._tiled(paint, "_MainTex")
        if main := self._texture("_MainTex", with_alpha=paint.alpha_mode != "OPAQUE"):
            paint = paint.tinted(main.mean) if is_plain(main) else replace(paint, image=main)
        if detail := self._texture("_DetailAlbedoMap", "_DETAIL_MULX2"):
            if paint.image or is_plain(detail):
                return paint.tinted(np.append(2 * detail.mean[:3], 1))
            doubled = replace(paint.tinted(np.array([2, 2, 2, 1])), image=detail)
            return self._tiled(doubled, "_DetailAlbedoMap")
        return paint

    def _glowing(self, paint: Paint) -> Paint:
        emission = vector(self._values.get("_EmissionColor"), "rgb")
        if "_EMISSION" not in self._keywords or emission.max() <= 0.01:
            return paint
        glow = self._texture("_EmissionMap")
        if glow and is_plain(glow):
            return replace(paint, emission=color(emission * glow.mean[:3]))
        return replace(paint, emission=color(emission), glow_image=glow)

    def _tiled(self, paint: Paint, slot: str) -> Paint:
        if slot not in self._values:
            return paint
        scale, offset = (
            tuple(vector(self._values[slot][k], "xy")) for k in ("m_Scale", "m_Offset")
        )
        return replace(paint, uv_scale=scale, uv_offset=offset)

    def _texture(self, slot: str, keyword: str = "", with_alpha: bool = False) -> Texture | None:
        if slot not in self._values or (keyword and keyword not in self._keywords):
            return None
        guid = self._values[slot]["m_Texture"].get("guid", "")
        return read_texture(self._project, guid, with_alpha)

    def _number(self, name: str, default: float) -> float:
        return float(self._values.get(name, default))
