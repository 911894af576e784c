"""Kendall's tau of many features with one outcome, in n log n each."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve.stats.risk_sets import RiskSets


def kendall_tau(values: Floats, y: Floats) -> Floats:
    """Tau-b for each row of `values`. A survival pair counts only if its earlier time is an event."""
    outcome, counts = (y[:, 0], y[:, 1] == 1) if y.ndim == 2 else (y, np.ones(len(y), bool))
    largest_first, larger, _ = RiskSets.of(outcome)
    values, counts = np.ascontiguousarray(values[:, largest_first]), counts[largest_first]
    surplus, untied = _concordance(values, np.argsort(values, axis=1), larger, counts)
    return surplus / np.sqrt(np.maximum(untied * larger[counts].sum(), 1))


@kernel
def _concordance(values: Floats, order: Ints, larger: Ints, counts: Mask) -> tuple[Floats, Floats]:
    """Concordant minus discordant pairs, and pairs not tied in the feature, by a Fenwick tree of ranks."""
    features, n = values.shape
    surplus, untied = np.zeros(features), np.zeros(features)
    rank, tree, equal = np.empty(n, np.int32), np.empty(n + 1, np.int32), np.empty(n + 1, np.int32)
    for j in range(features):
        first = 0
        for i in range(n):
            if values[j, order[j, i]] != values[j, order[j, first]]:
                first = i
            rank[order[j, i]] = first + 1
            untied[j] += first
        tree[:] = 0
        equal[:] = 0
        entered, total = 0, 0
        for i in range(n):
            while entered < larger[i]:
                node = rank[entered]
                equal[node] += 1
                while node <= n:
                    tree[node] += 1
                    node += node & -node
                entered += 1
            if counts[i]:
                below, node = 0, rank[i] - 1
                while node > 0:
                    below += tree[node]
                    node -= node & -node
                total += entered - equal[rank[i]] - 2 * below
        surplus[j] = total
    return surplus, untied
