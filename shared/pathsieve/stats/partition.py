"""Deal samples into folds that are stratified and keep groups together."""

import numpy as np
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Ints


def partition(strata: Ints, groups: NDArray[np.str_], shares: Floats, rng: np.random.Generator) -> Ints:
    """Give each sample a part, so that each part gets its share of every stratum.

    Groups go, largest first and otherwise at random, to the part where they add least to the
    chi-square distance from the shares. The result does not depend on the order of the rows.
    """
    _, group_of = np.unique(groups, return_inverse=True)
    _, stratum_of = np.unique(strata, return_inverse=True)
    counts = np.zeros((group_of.max() + 1, stratum_of.max() + 2))
    np.add.at(counts, (group_of, stratum_of), 1)
    counts[:, -1] = counts.sum(axis=1)
    weighted = counts / counts.sum(axis=0)
    weighted[:, -1] /= 2  # overall size only settles what the strata leave open

    order = rng.permutation(len(counts))
    order = order[np.argsort(-counts[order, -1], kind="stable")]
    filled = np.zeros((len(shares), counts.shape[1]))
    part_of = np.empty(len(counts), dtype=int)
    for group in order:
        part = np.argmin((2 * filled + counts[group]) @ weighted[group] / shares)
        filled[part] += counts[group]
        part_of[group] = part
    return part_of[group_of]
