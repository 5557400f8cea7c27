"""The map's cells, in arrays that grow with the explored area."""

from collections.abc import Mapping

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import FIRST_OBJECT
from scout.core.grid import STEP_M
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid
from scout.runtime.resident import beside, on_host, padded
from scout.scene.percept import Percept
from scout.scene.window import Window

_SPARE_CELLS = 16


class SemanticMap:
    def __init__(self, cell_m: float, channels: int) -> None:
        self.cell_m = cell_m
        self._corner = np.zeros(2, int)  # the x and y index of the arrays' first cell
        self._features = np.zeros((0, 0, channels), np.float32)
        self._layers = np.zeros((0, 0, 4), np.uint8)  # as in SemanticGrid, with the last inverted
        self._explored = np.empty((0, 2), int)  # the low and high corner

    def features(self, window: Window) -> Array:
        where = self._indices(window.cells)  # first, as it may replace the arrays
        features: Array = self._features[where]
        return features

    def write(self, window: Window, percept: Percept) -> None:
        """Only the cells in view show a change."""
        (rows, columns), updated, seen = self._indices(window.cells), window.updated, window.in_view
        self._features = beside(self._features, percept.cell_features)  # a GPU keeps them
        self._features[rows[updated], columns[updated]] = percept.cell_features[updated]
        where = rows[seen], columns[seen]
        probabilities = percept.cell_categories[seen]
        objects = probabilities[:, FIRST_OBJECT:]
        # An object outranks the wall or floor that shares its cell.
        category = np.where(
            objects.max(1) > 0.5, objects.argmax(1) + FIRST_OBJECT, probabilities.argmax(1)
        )
        hit = percept.cell_hits[seen]
        range_dm = np.where(hit, 10 * window.ranges_m[seen], NEVER_SEEN_DM)
        layers = (
            1 + 254 * percept.cell_fits[seen],
            category,
            255 * probabilities[np.arange(len(category)), category],
            np.maximum(NEVER_SEEN_DM - range_dm, self._layers[where][:, 3]),
        )
        self._layers[where] = np.rint(np.stack(layers, -1))
        self._explored = _corners(np.vstack([self._explored, window.cells[seen], window.own_cell]))
        self._indices(self._explored)

    def grid(self) -> SemanticGrid:
        """On the planners' lattice, whatever the size of the network's cells."""
        low, high = np.rint(self._explored * self.cell_m / STEP_M).astype(int)
        steps = (np.arange(low[axis], high[axis] + 1) for axis in (0, 1))
        columns, rows = (
            np.clip(np.rint(it * STEP_M / self.cell_m), *ends).astype(int) - corner
            for it, ends, corner in zip(steps, self._explored.T, self._corner, strict=True)
        )
        crop = self._layers.take(rows, 0).take(columns, 1)
        fits, category, confidence, closeness = crop.transpose(2, 0, 1).copy()
        first_column, first_row = low.tolist()
        return SemanticGrid(STEP_M, first_column, first_row, fits, category, confidence, ~closeness)

    def arrays(self) -> dict[str, Array]:
        return {
            "corner": self._corner,
            "explored": self._explored,
            "layers": self._layers,
            "features": on_host(self._features),
        }

    def restore(self, arrays: Mapping[str, Array]) -> None:
        """Into an empty map. Without features, each cell starts afresh when it is next seen."""
        rows, columns, _ = arrays["layers"].shape
        self._corner = arrays["corner"].reshape(2).astype(int)
        self._explored = arrays["explored"].reshape(2, 2).astype(int)
        self._layers = arrays["layers"].reshape(rows, columns, 4).astype(np.uint8)
        self._features = np.zeros((rows, columns, self._features.shape[-1]), np.float32)
        self._features[:] = arrays.get("features", 0)
        within = self._explored - self._corner
        if (within < 0).any() or (within >= (columns, rows)).any() or (within[0] > within[1]).any():
            raise ValueError("its explored area lies outside its cells")

    def _indices(self, cells: Array) -> tuple[Array, Array]:
        """Rows and columns of (..., 2) cells, after making room for them."""
        low, high = _corners(cells) - self._corner
        before = np.maximum(-low, 0)
        after = np.maximum(high + 1 - self._layers.shape[1::-1], 0)
        if before.any() or after.any():
            before, after = (it + _SPARE_CELLS * (it > 0) for it in (before, after))
            padding = ((before[1], after[1]), (before[0], after[0]), (0, 0))
            self._features, self._layers = (
                padded(self._features, padding),
                np.pad(self._layers, padding),
            )
            self._corner = self._corner - before
        return cells[..., 1] - self._corner[1], cells[..., 0] - self._corner[0]


def _corners(cells: Array) -> Array:
    """The low and high corner of (..., 2) cells."""
    planes = cells.reshape(-1, 2).T.copy()
    return np.array([planes.min(1), planes.max(1)])
