"""Group SNPs around the most significant ones, as PLINK 1.9's --clump does."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.errors import UserError
from pathsieve.genetics.calls import Genotypes, nearest_calls
from pathsieve.genetics.genome import Genome
from pathsieve.genetics.linkage import claim, pack

_MOST_PAIRS = 2e9


def index_snps(
    values: Genotypes,
    rows: Ints,
    male_rows: Ints,
    genome: Genome,
    log_p: Floats,
    *,
    p1: float,
    r2: float,
    kb: float,
) -> Ints:
    """For each SNP, the index SNP of its clump, or -1. SNPs whose `log_p` is NaN take no part."""
    tested = genome.ordered(np.flatnonzero(~np.isnan(log_p)))
    leaders = np.flatnonzero(log_p[tested] <= np.log(p1))
    leaders = leaders[np.argsort(log_p[tested[leaders]], kind="stable")]
    # One axis for all chromosomes, with gaps that no window can span.
    length = int(genome.position.max(initial=0)) + 1
    reach = min(max(round(1000 * kb) - 1, 0), length)
    place = genome.chromosome[tested] * 3 * length + genome.position[tested]
    starts = np.searchsorted(place, place[leaders] - reach)
    stops = np.searchsorted(place, place[leaders] + reach, side="right")
    if (pairs := (stops - starts).sum()) > _MOST_PAIRS:
        raise UserError(
            f"Clumping would compare {pairs:.1e} pairs of SNPs, and the limit is {_MOST_PAIRS:.0e}. "
            "Lower --p1 or --kb, and import a format that gives the SNPs' positions."
        )

    edges = np.bincount(starts, minlength=len(tested) + 1) - np.bincount(stops, minlength=len(tested) + 1)
    is_near = edges.cumsum()[:-1] > 0
    near, rank = tested[is_near], np.concatenate([[0], is_near.cumsum()])
    calls, every = nearest_calls(values.take(near, axis=1)), np.arange(len(near))
    packed, males = pack(calls, rows, every), pack(calls, male_rows, every)
    owner = claim(packed, males, genome.is_x[near], rank[leaders], rank[starts], rank[stops], r2)
    index = np.full(len(log_p), -1)
    index[near] = np.where(owner >= 0, near[owner], -1)
    return index
