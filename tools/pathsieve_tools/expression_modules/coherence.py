"""The largest subset of some genes that lies within a radius of a common centre, and its null law."""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel, subroutine

_GENES_PER_BLOCK = 512


class Genes(NamedTuple):
    profiles: Floats  # one a row, centred and of length 1, so that an inner product is a correlation
    neighbours: Ints  # one bit for each pair of genes within the radius of each other
    correlation: float  # the radius
    correlations: Floats  # of every pair; empty where that table would be much larger than the profiles

    @classmethod
    def of(cls, profiles: Floats, correlation: float) -> "Genes":
        neighbours = np.empty((len(profiles), -(-len(profiles) // 8)), np.uint8)
        is_tall = len(profiles) <= 2 * profiles.shape[1]
        correlations = profiles @ profiles.T if is_tall else np.empty((0, 0), profiles.dtype)
        for start in range(0, len(profiles), _GENES_PER_BLOCK):
            block = slice(start, start + _GENES_PER_BLOCK)
            products = correlations[block] if is_tall else profiles[block] @ profiles.T
            neighbours[block] = np.packbits(products >= correlation, 1, "little")
        return cls(profiles, neighbours, correlation, correlations)


@kernel
def coherent_subset(genes: Genes, members: Ints) -> Mask:
    """Centre on the member with most neighbours, then on the subset's mean for as long as it grows."""
    neighbours = genes.neighbours
    seed, count = members[0], 0
    for gene in members:
        row, near = neighbours[gene], 0
        for other in members:
            near += (row[np.uint64(other >> 3)] >> (other & 7)) & 1
        if near > count:
            seed, count = gene, near
    inside = np.empty(len(members), np.bool_)
    for k, other in enumerate(members):
        inside[k] = (neighbours[seed, other >> 3] >> (other & 7)) & 1
    while 1 < count < len(members):
        products = _products_with_sum(genes, members, members[inside])
        moved = products >= genes.correlation * math.sqrt(abs(products[inside].sum()))
        if moved.sum() <= count:
            break
        inside, count = moved, int(moved.sum())
    return inside


@subroutine
def _products_with_sum(genes: Genes, members: Ints, summed: Ints) -> Floats:
    """Each member's inner product with the sum of some profiles."""
    products = np.zeros(len(members))
    if len(genes.correlations):
        for gene in summed:
            row = genes.correlations[gene]
            for k, other in enumerate(members):
                products[k] += row[np.uint64(other)]
        return products
    centre = np.zeros(genes.profiles.shape[1], np.float32)
    for gene in summed:
        profile = genes.profiles[gene]
        for i in range(len(centre)):
            centre[i] += profile[i]
    for k, gene in enumerate(members):
        products[k] = np.dot(genes.profiles[gene], centre)
    return products


@kernel
def null_counts(genes: Genes, size: int, draws: int, rng: np.random.Generator) -> Ints:
    """How many of `draws` random sets of `size` genes have a coherent subset of 0, 1, ... `size` genes."""
    counts, pool = np.zeros(size + 1, np.int64), np.arange(len(genes.profiles))
    for _ in range(draws):
        for k in range(size):
            other = k + int(rng.random() * (len(pool) - k))
            pool[k], pool[other] = pool[other], pool[k]
        counts[coherent_subset(genes, pool[:size]).sum()] += 1
    return counts
