"""Find the samples of a new cohort that a model was trained on."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.context import Context
from pathsieve.data import Dataset
from pathsieve.errors import examples
from pathsieve.stats.moments import present_moments

_FEATURES_COMPARED = 1000
_FEWEST_FOR_EQUALITY, _FEWEST_FOR_LIKENESS = 30, 100
_FEWEST_TO_STANDARDIZE = 10
_ROWS_AT_ONCE = 1000


def seen_in_training(data: Dataset, train: Dataset, measured: Ints | None, context: Context) -> Mask:
    """Both have been through the chain. Names alone prove nothing: two cohorts may well both have an 'S1'.

    `measured` are the features that the cohort has; None if a step has replaced them with scores.
    """
    names = data.samples.index
    namesake = train.samples.index.get_indexer(names)
    columns = np.arange(len(data.features)) if measured is None else measured
    columns = columns[:: len(columns) // _FEATURES_COMPARED + 1]
    new, old = data.matrix.read(columns), train.matrix.read(columns)
    seen = _equal(new, old, data, train, namesake >= 0)
    if measured is not None and len(columns) >= _FEWEST_FOR_LIKENESS and len(old) >= _FEWEST_TO_STANDARDIZE:
        seen |= _alike(new, old, namesake)
    if seen.any():
        context.warn(
            f"{seen.sum():,} samples were in the training data ({examples(names[seen], 3)}), and are left "
            "out of any scores."
        )
    if (others := (namesake >= 0) & ~seen).any():
        context.warn(
            f"{others.sum():,} samples have the same names as training samples "
            f"({examples(names[others], 3)}) but other values, so they count as other people."
        )
    if data.design.group is None or data.design.group != train.design.group:
        return seen
    if (related := np.isin(data.groups, train.groups) & ~seen & (namesake < 0)).any():
        context.warn(
            f"{related.sum():,} samples share a {data.design.group} with training samples "
            f"({examples(names[related], 3)}), and are left out of any scores. If they are other people, "
            f"give them other names in {data.design.group!r}."
        )
    return seen | related


def _equal(new: Floats, old: Floats, data: Dataset, train: Dataset, same_name: Mask) -> Mask:
    if new.shape[1] < _FEWEST_FOR_EQUALITY:
        numbers = data.samples[list(data.design.covariates)].select_dtypes("number").columns
        new = np.hstack([new, data.samples[numbers].to_numpy(float)])
        old = np.hstack([old, train.samples[numbers].to_numpy(float)])
    # What the cohort lacks was filled with one value, and tells nothing.
    varies = np.ptp(np.nan_to_num(new), axis=0) > 0 if len(new) > 1 else np.ones(new.shape[1], bool)
    equal = _digests(new[:, varies]).isin(_digests(old[:, varies])).to_numpy()
    return equal & (same_name | (varies.sum() >= _FEWEST_FOR_EQUALITY))


def _alike(new: Floats, old: Floats, namesake: Ints) -> Mask:
    """The same samples, processed otherwise: nearest their namesake, or far nearer one than any other."""
    new = _directions(new, new if len(new) >= _FEWEST_TO_STANDARDIZE else old)
    old = _directions(old, old)
    alike = np.zeros(len(new), bool)
    for start in range(0, len(new), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        correlations = new[rows] @ old.T
        second, first = np.partition(correlations, -2, axis=1)[:, -2:].T
        stands_out = (first > 0.9) & (4 * (1 - first) < 1 - second)
        alike[rows] = stands_out | ((correlations.argmax(axis=1) == namesake[rows]) & (first > 0.7))
    return alike


def _directions(values: Floats, like: Floats) -> Floats:
    _, mean, sd = present_moments(like)
    scores = np.nan_to_num((values - mean) / np.where(sd > 0, sd, np.inf)).astype(np.float32)
    scores -= scores.mean(axis=1, keepdims=True)
    return scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-12)


def _digests(values: Floats) -> pd.Series:
    return pd.Series([row.tobytes() for row in np.nan_to_num(values).round(6) + 0.0], dtype=object)
