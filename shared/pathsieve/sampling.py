"""Synthetic rows, as samplers describe them and as a dataset takes them in.

A sampler is a method of the group `pathsieve.samplers`: `function(train, context, *, options)`
returns `Learned(..., basis="outcome", synthetic=Synthetic(...), excluded=names)`.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Ints
from pathsieve.data import Dataset

_MOST_PARENTS_NAMED = 4


@dataclass(frozen=True, eq=False)
class Synthetic:
    """New rows, each a mix of existing training rows whose weights sum to 1."""

    parents: pd.Index  # the samples that the columns of `weights` stand for
    weights: sparse.csr_array  # new rows by parents
    like: Ints  # for each new row, the parent whose class, group and categories it takes


def add_synthetic(data: Dataset, synthetic: Synthetic) -> Dataset:
    """Append the rows. Numeric covariates are mixed like features, unless they have only two values."""
    given = sparse.csr_array(synthetic.weights)
    count = given.shape[0]
    if count == 0:
        return data
    position = data.samples.index.get_indexer(synthetic.parents)
    weights = sparse.csr_array(
        (given.data, position[given.indices], given.indptr), (count, len(data.samples))
    )

    added = data.samples.iloc[position[synthetic.like]].assign(
        synthetic=True, excluded=False, parents=_parent_names(given, synthetic.parents)
    )
    added.index = _new_names(data.samples.index, count)
    parents = data.samples.iloc[position]
    for covariate in data.design.covariates:
        values = parents[covariate]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            added[covariate] = given @ values.to_numpy(float)

    raw = data.raw and replace(data.raw, matrix=data.raw.matrix.with_mixes(weights))
    samples = pd.concat([data.samples, added])
    return replace(data, matrix=data.matrix.with_mixes(weights), samples=samples, raw=raw)


def _parent_names(weights: sparse.csr_array, parents: pd.Index) -> list[str]:
    names = parents.to_numpy(object)[weights.indices].tolist()
    return [
        "; ".join(names[start:stop]) if stop - start <= _MOST_PARENTS_NAMED else f"{stop - start} samples"
        for start, stop in pairwise(weights.indptr.tolist())
    ]


def _new_names(taken: pd.Index, count: int) -> pd.Index:
    names = pd.Index([f"synthetic-{number}" for number in range(1, count + len(taken) + 1)])
    return names[~names.isin(taken)][:count]
