"""Gather pathways that are nearly the same genes, so that the top ten are ten different things."""

import numpy as np

from pathsieve.base.arrays import Ints, Mask
from pathsieve.stats.membership import membership

_SETS_AT_ONCE = 256


def clusters(sets: list[Ints], ranking: Ints, overlap: float) -> tuple[Ints, Mask]:
    """Each set's cluster, numbered from 1 down the `ranking`, and whether it leads it.

    The best set that is left takes all others whose shared genes are at least `overlap` of the geometric
    mean of the two sizes. Every member thus resembles its leader, and clusters cannot grow by chaining.
    """
    members = membership(sets, 1 + max(genes[-1] for genes in sets))
    holders, sizes = members.T.tocsr(), np.diff(members.indptr).astype(float)
    cluster, leads, count = np.zeros(len(sets), int), np.zeros(len(sets), bool), 0
    for batch in np.array_split(ranking, len(sets) // _SETS_AT_ONCE + 1):
        batch = batch[cluster[batch] == 0]
        near = np.square((members[batch] @ holders).toarray()) >= overlap**2 * np.outer(sizes[batch], sizes)
        for leader, neighbours in zip(batch, near, strict=True):
            if not cluster[leader]:
                count += 1
                cluster[neighbours & (cluster == 0)], leads[leader] = count, True
    return cluster, leads
