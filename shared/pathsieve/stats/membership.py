"""Sets of genes as a sparse matrix."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Ints


def membership(sets: Sequence[Ints], genes: int) -> sparse.csr_array:
    """Sets by genes: 1 for a member."""
    members = np.concatenate([np.zeros(0, np.intp), *sets])
    starts = np.cumsum([0, *map(len, sets)])
    return sparse.csr_array((np.ones(len(members), np.float32), members, starts), (len(sets), genes))
