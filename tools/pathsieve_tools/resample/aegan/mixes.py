"""New rows as mixes of many real ones, and the Gaussian rows that stand in for AEGAN's in inner folds."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Dataset
from pathsieve.sampling import Synthetic
from pathsieve.steps import Learned
from pathsieve_tools.resample.plans import shortfalls

_MOST_PARENTS = 1000  # uncapped, the dense mixes would grow with the cohort's square


class Mixes(NamedTuple):
    """One class's new rows."""

    parents: Ints
    is_own: Mask  # by parent: of that class
    weights: Floats  # new rows by parents


def some_real_rows(data: Dataset, among: Mask, rng: np.random.Generator) -> Ints:
    return rng.permutation(np.flatnonzero(among & ~data.samples["synthetic"].to_numpy()))[:_MOST_PARENTS]


def as_synthetic(data: Dataset, classes: list[Mixes]) -> Synthetic:
    """Each new row is like the parent of its own class that has the most weight."""
    parents = np.unique(np.concatenate([each.parents for each in classes]))
    weights, like = [], []
    for each in classes:
        places = parents.searchsorted(each.parents)
        weights.append(np.zeros((len(each.weights), len(parents))))
        weights[-1][:, places] = each.weights
        like.append(places[each.is_own][each.weights[:, each.is_own].argmax(axis=1)])
    return Synthetic(data.samples.index[parents], sparse.csr_array(np.vstack(weights)), np.concatenate(like))


def stand_ins(data: Dataset, rng: np.random.Generator) -> Learned:
    """Balance the classes with rows that have each one's mean and covariance, as AEGAN's do.

    A model is tuned and calibrated on inner folds, so they must be balanced as its own rows are.
    """
    classes = []
    for members, count in shortfalls(data.y.astype(int)) if len(data.selected) else ():
        parents = some_real_rows(data, members, rng)
        noise = rng.standard_normal((count, len(parents))) / np.sqrt(max(len(parents) - 1, 1))
        noise -= noise.mean(axis=0)
        noise -= noise.mean(axis=1, keepdims=True)
        classes.append(Mixes(parents, members[parents], noise + 1 / len(parents)))
    return Learned(
        "added Gaussian rows", "outcome", synthetic=as_synthetic(data, classes) if classes else None
    )
