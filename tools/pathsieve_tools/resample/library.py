"""The samplers that imbalanced-learn supplies, as plans.

Its over-samplers return new rows without their parents. So they are given the identity matrix, with
a neighbour search that knows each row's point, and the rows that they return are the parents' weights.
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from imblearn.over_sampling import SMOTE, BorderlineSMOTE
from imblearn.under_sampling import EditedNearestNeighbours, NearMiss, TomekLinks
from numpy.random import Generator
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.stats.neighbors import nearest
from pathsieve_tools.resample.cleaning import by_size
from pathsieve_tools.resample.plans import (
    BORDER_NEIGHBORS,
    EDITING_NEIGHBORS,
    Plan,
    Space,
    each_smaller_class,
    leaving_out,
)


class _Search(NearestNeighbors):
    """Neighbours among rows of the identity matrix, by the points that those rows stand for."""

    def __init__(self, points: Floats, others: int) -> None:
        super().__init__(n_neighbors=others + 1)  # each row comes first among its own
        self.points, self.others = points, others

    def fit(self, marks: sparse.csr_array) -> Self:
        self.rows_ = marks.indices
        return self

    def kneighbors(self, marks: sparse.csr_array, return_distance: bool) -> Ints:
        rows = np.searchsorted(self.rows_, marks.indices)
        return np.column_stack([rows, nearest(self.points[self.rows_], self.others, rows)])


def _grown(sampler: Any, space: Space, members: Mask, count: int, k: int, rng: Generator) -> Plan:
    size = int(members.sum())
    sampler.set_params(
        sampling_strategy={1: size + count},
        k_neighbors=_Search(space.points, min(k, size - 1)),
        random_state=int(rng.integers(2**31)),
    )
    mixes, _ = sampler.fit_resample(sparse.eye_array(len(members), format="csr"), members.astype(int))
    weights = sparse.csr_array(mixes)[len(members) :]
    first, last = weights.indptr[:-1], weights.indptr[1:] - 1
    return Plan(weights.indices[first], weights.indices[last], weights.data[last])


def _dropped(sampler: Any, points: Floats, y: Ints) -> Mask:
    sampler.fit_resample(points, y)
    return ~np.isin(np.arange(len(y)), sampler.sample_indices_)


@each_smaller_class
def borderline_smote(space: Space, members: Mask, count: int, k: int, rng: Generator) -> Plan:
    border = _Search(space.points, min(BORDER_NEIGHBORS, len(members) - 1))
    plan = _grown(BorderlineSMOTE(m_neighbors=border), space, members, count, k, rng)
    if len(plan.base):
        return plan
    warning = (
        "Borderline-SMOTE finds no border to strengthen, as the classes are separated or a small one is lost "
        "among the rest. Plain SMOTE was used."
    )
    return replace(_grown(SMOTE(), space, members, count, k, rng), warning=warning)


@each_smaller_class
def _smote(space: Space, members: Mask, count: int, k: int, rng: Generator) -> Plan:
    return _grown(SMOTE(), space, members, count, k, rng)


def smote_enn(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    """The two halves of `SMOTEENN`, apart so that new rows take their categories from one parent."""
    plan = _smote(space, y, k, rng)
    points, y = plan.extended(space, y)
    editor = EditedNearestNeighbours(sampling_strategy="all", n_neighbors=min(EDITING_NEIGHBORS, len(y) - 1))
    return leaving_out(plan, _dropped(editor, points, y), y)


def tomek(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    links = TomekLinks(sampling_strategy=by_size(y)[:-1].tolist())
    return leaving_out(Plan(), _dropped(links, space.points, y), y)


def near_miss(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    sampler = NearMiss(n_neighbors=min(k, np.count_nonzero(y == by_size(y)[-1])))
    return Plan(left_out=np.flatnonzero(_dropped(sampler, space.points, y)))
