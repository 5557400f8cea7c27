"""Fits the linear parts: the heads, and the decoder's weights."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from scout.core.arrays import Array
from scout.language.decoder import evidence
from scout.language.scorer import LinearHead
from scout.language.slots import SPANS, STARTS, log_softmax_by_slot, valid_goals
from scout.training.language.config import HeadConfig

_BATCH = 256
_RIVALS = 100  # goals that the decoder is fitted against; the rest have next to no probability


def fit_head(
    cases: Sequence[tuple[Array, tuple[int, ...]]],
    config: HeadConfig,
    random: np.random.Generator,
    spans: Sequence[slice] = SPANS,
) -> LinearHead:
    """Softmax regression by AdaGrad with feature dropout, on the rows that each batch uses."""
    features, goals = zip(*cases, strict=True)
    keys, columns, counts = np.unique(
        np.concatenate(features), return_inverse=True, return_counts=True
    )
    row_starts = np.cumsum([0, *map(len, features)])
    common = counts >= config.min_count
    inputs = csr_array((np.ones(len(columns), np.float32), columns, row_starts))[:, common]
    targets = np.zeros((len(cases), spans[-1].stop), np.float32)
    np.put_along_axis(targets, np.array(goals) + [it.start for it in spans], 1, axis=1)

    weights = np.zeros((inputs.shape[1], targets.shape[1]), np.float32)
    squares = np.ones_like(weights)
    for _ in range(config.epochs):
        for rows in np.array_split(random.permutation(len(cases)), len(cases) // _BATCH + 1):
            batch = inputs[rows]
            batch.data *= (random.random(batch.nnz) >= config.dropout) / (1 - config.dropout)
            batch.eliminate_zeros()
            errors = np.exp(log_softmax_by_slot(batch @ weights, spans)) - targets[rows]
            used = np.flatnonzero(np.bincount(batch.indices))
            gradient = batch.T.tocsr()[used] @ errors
            squares[used] += gradient**2
            weights[used] -= config.learning_rate * gradient / np.sqrt(squares[used])
    weights[np.abs(weights) < config.prune_below] = 0
    useful = weights.any(1)
    return LinearHead(keys[common][useful], weights[useful])


def fit_decoder_weights(cases: Sequence[tuple[Array, tuple[int, ...]]], prior: Array) -> Array:
    """Maximum likelihood of each true goal among its closest rivals."""
    goals = valid_goals()
    row_of = {tuple(goal): row for row, goal in enumerate(goals.tolist())}
    columns = np.ascontiguousarray((goals + STARTS).T)
    head_start = prior.sum(1) / 4  # so that rivals which the prior would promote are among them
    tables = []
    for opinions, goal in cases:
        scores = opinions[-1][columns].sum(0) + head_start
        scores[row_of[goal]] = -np.inf
        rows = np.append(row_of[goal], np.argpartition(-scores, _RIVALS)[:_RIVALS])
        tables.append(np.hstack([evidence(opinions, goals[rows]), prior[rows]]))
    table = np.stack(tables, dtype=np.float64)

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(table @ weights, axis=1)
        gradient = np.tensordot(np.exp(logs), table, 2) - table[:, 0].sum(0)
        return float(weights @ weights / 2 - logs[:, 0].sum()), gradient + weights

    return np.asarray(minimize(loss, np.zeros(table.shape[-1]), jac=True, method="L-BFGS-B").x)
