"""Rows that are too alike to come from different people.

Distances are judged against each row's next neighbours, never against a fixed correlation, so that one
rule serves every platform, and a tight cluster such as normal tissue is not taken for one person.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pathsieve.base.arrays import Floats, Ints
from pathsieve.stats.neighbors import nearest
from pathsieve.stats.scaling import mean_filled, standardized

_FEWEST_ROWS, _FEWEST_FEATURES = 6, 20
_FEATURES_SEEN, _FEATURES_USED = 1000, 300
_MOST_TWINS = 5
_FLAT = 0.1
# Squared distance to a twin, as a share of that to a stranger.
_COPY, _TWIN = 1e-3, 0.12
# Where a quarter of the rows fall into looser sets, repeats are part of the study's design.
_LOOSE_TWIN, _COMMON, _FEWEST_SETS = 0.5, 0.25, 5


@dataclass(frozen=True)
class Repeats:
    """Rows that share a number in `twins` are near-identical, and in `copies` the same but for rounding."""

    twins: Ints
    copies: Ints
    closest: Ints  # each row's nearest other row; -1 if the table is too small to tell


def find_repeats(values: NDArray[Any]) -> Repeats:
    """Search samples-by-features values: floats with NaN for gaps, or int8 genotypes with -1."""
    count = len(values)
    rows = np.arange(count)
    if count < _FEWEST_ROWS or values.shape[1] < _FEWEST_FEATURES:
        return Repeats(rows, rows, np.full(count, -1))
    points, is_distinct = _profiles(values)
    reach = int(np.clip(count // 8, 1, _MOST_TWINS))
    neighbors = nearest(points, 2 * reach + 2, rows)
    distances = np.column_stack([np.square(points - points[others]).sum(axis=1) for others in neighbors.T])
    # Rows at the cohort's middle, such as flat copy-number profiles, are alike whoever they come from.
    from_middle = np.square(points - np.median(points, axis=0)).sum(axis=1)
    is_distinct &= from_middle > _FLAT * from_middle.mean()
    # A twin must be closer than the next row, than strangers usually are, and than that middle.
    usual = np.minimum(np.median(distances[:, reach]), from_middle)
    strangers = np.minimum(distances[:, 1 : reach + 1], (usual * is_distinct)[:, None])

    def sets(share: float) -> Ints:
        return _mutual_sets(neighbors[:, :reach], distances[:, :reach] < max(share, _COPY) * strangers)

    # In d dimensions, one neighbour is `share` times as far as the next with a chance of share^(d/2).
    growth = np.median(distances[:, -1] / np.maximum(distances[:, reach], 1e-12))
    exponent = np.log(max(growth, 1)) / np.log(neighbors.shape[1] / (reach + 1))  # 2/d
    twins = sets(min(_LOOSE_TWIN, 0.01**exponent))
    sizes = np.bincount(twins)
    if (sizes > 1).sum() < _FEWEST_SETS or sizes[sizes > 1].sum() < _COMMON * count:
        twins = sets(min(_TWIN, (0.01 / count) ** exponent))
    return Repeats(twins, sets(_COPY), neighbors[:, 0])


def joined_sets(*labelings: Ints) -> Ints:
    """Number the rows so that two which share a label, in any of the labelings, share their number."""
    firsts = []
    for labels in labelings:
        _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
        firsts.append(first[codes])
    links = np.column_stack(firsts)
    return connected_components(_graph(links, np.ones(links.shape, bool)), directed=False)[1]


def _profiles(values: NDArray[Any]) -> tuple[Floats, NDArray[np.bool_]]:
    """The most variable of some features, standardised; and which rows differ enough from a flat profile."""
    points = values[:, :: max(1, values.shape[1] // _FEATURES_SEEN)].astype(float)
    if values.dtype == np.int8:
        points[points < 0] = np.nan
    gaps = np.isnan(points)
    if not (points < 0).any() and (points > 100).any():  # counts or intensities
        np.log1p(points, out=points)
    points = mean_filled(points)
    columns = np.argsort(-points.var(axis=0), kind="stable")[:_FEATURES_USED]
    points, gaps = points[:, columns], gaps[:, columns]
    points -= np.median(points, axis=0)
    is_distinct = ((points != 0) & ~gaps).sum(axis=1) >= min(_FEWEST_FEATURES, len(columns) // 2)
    points -= points.mean(axis=1, keepdims=True)  # depth of sequencing, or brightness
    return standardized(points, dtype=np.float32), is_distinct


def _mutual_sets(neighbors: Ints, is_gap: NDArray[np.bool_]) -> Ints:
    """A row's twins are its neighbours up to the last gap. Two rows are linked if each lists the other."""
    is_twin = np.logical_or.accumulate(is_gap[:, ::-1], axis=1)[:, ::-1]
    graph = _graph(neighbors, is_twin)
    return connected_components(graph.multiply(graph.T), directed=False)[1]


def _graph(others: Ints, is_linked: NDArray[np.bool_]) -> sparse.csr_matrix:
    rows = np.nonzero(is_linked)[0]
    return sparse.csr_matrix((np.ones(len(rows)), (rows, others[is_linked])), (len(others), len(others)))
