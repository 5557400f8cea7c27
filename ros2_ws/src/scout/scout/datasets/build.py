"""Builds one room: AI2-THOR's scene, brought into line with ALFRED, and saved."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from scout.core.files import reading
from scout.datasets import arranging, glb, naming
from scout.datasets.drafting import draft_room
from scout.datasets.facts import Facts, read_facts
from scout.datasets.fits import Fits, size_cm
from scout.datasets.items import Draft, Item
from scout.datasets.unity.project import Project, checked

_open_project = lru_cache(maxsize=1)(Project)  # so that a worker keeps what it has read


@dataclass(frozen=True)
class Sources:
    thor: Path
    alfred: Path
    all_models: bool = False

    @property
    def project(self) -> Project:
        return _open_project(self.thor, self.all_models)


@dataclass(frozen=True)
class Builder:
    sources: Sources
    fits: Fits
    folder: Path

    def is_built(self, room: int) -> bool:
        """Refuses a file that it didn't write, since building would replace that."""
        path, inputs = self._path(room), self._digest(room)
        if not path.exists():
            return False
        with reading(path):
            if not glb.is_ours(data := checked(path).read_bytes()):
                raise ValueError("not written by `scout data`: move it, or choose another --out")
            return glb.is_current(path, data, inputs)

    def build(self, room: int) -> None:
        project, fits = self.sources.project, self.fits.of(room)
        facts, draft = read_facts(self.sources.alfred, room), draft_room(project, room)
        with reading(project.scene_path(room)):
            naming.name_movables(draft, facts, {it.name: it.node for it in fits.names})
            settled = _mixed_up(draft, facts, fits) if fits.mixups else {}
            fitted = _apply_moves(draft, fits, project)
            settled = {id_: it for id_, it in settled.items() if it not in fitted.values()} | fitted
        matches = naming.match_fixtures(draft, facts, settled)
        feet = arranging.feet_of_movables(draft, facts)
        for id_, item in matches.items():
            if id_ not in facts.ids_with_masks and arranging.follow_id(
                draft, facts, item, id_, feet
            ):
                settled[id_] = item
        # Matched again, since drawers and doors have moved with their furniture.
        naming.label(draft, facts, naming.match_fixtures(draft, facts, settled))
        arranging.lower_tables(draft, feet)
        arranging.clear_paths(draft, facts)
        naming.link_faucets(draft)
        with reading(self._path(room)):
            glb.write_room(self._path(room), draft, self._digest(room))

    def _path(self, room: int) -> Path:
        return self.folder / f"FloorPlan{room}.glb"

    def _digest(self, room: int) -> str:
        options = f"{self.sources.all_models} {self.fits.of(room).model_dump_json()}"
        scene = checked(self.sources.project.scene_path(room))
        with reading(scene):
            return hashlib.sha256(options.encode() + scene.read_bytes()).hexdigest()


def _mixed_up(draft: Draft, facts: Facts, fits: Fits) -> dict[str, Item]:
    """Carries what masks showed of a model's shelves over to its copies that no mask shows."""
    meant = {it.nearest_cm: it.meant_cm for it in fits.mixups}
    return {
        id_: sibling
        for id_, item in naming.match_fixtures(draft, facts, {}).items()
        if item.part_of and id_ not in facts.ids_with_masks and size_cm(item) in meant
        for sibling in draft.siblings(item)
        if size_cm(sibling) == meant[size_cm(item)]
    }


def _apply_moves(draft: Draft, fits: Fits, project: Project) -> dict[str, Item]:
    """Returns the items whose ids the table settles."""
    settled = {}
    for move in fits.moves:
        if move.donor is None:
            item = draft.named(move.node)
        else:
            item = draft_room(project, move.donor).named(move.node)
            item.part_of, item.controls = None, []
            item.notes["borrowedFrom"] = f"FloorPlan{move.donor}"
            draft.items.append(item)
        draft.move(item, np.array(move.shift_m), move.turn_deg)
        if move.id:
            settled[move.id] = item
    return settled
