"""Each sample's call rate, heterozygosity and sex. A sample's figures depend on no other sample."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve.genetics.calls import Calls
from pathsieve.genetics.genome import FEMALE, MALE

# PLINK's limits on the inbreeding coefficient of the X chromosome.
_FEMALE_BELOW, _MALE_ABOVE = 0.2, 0.8
# With fewer informative calls, a woman's X can look like a man's by chance.
_FEWEST_EXPECTED_HETEROZYGOTES = 20


def call_rate(calls: Calls, rows: Ints, snps: Mask, is_y: Mask, is_male: Mask) -> Floats:
    """The share of `snps` that are called. The Y chromosome counts for males only."""
    called = _count(calls, rows, snps & ~is_y)[0]
    if (snps & is_y).any():
        called += is_male * _count(calls, rows, snps & is_y)[0]
    return called / np.maximum((snps & ~is_y).sum() + is_male * (snps & is_y).sum(), 1)


def heterozygosity(calls: Calls, rows: Ints, snps: Mask) -> Floats:
    """The share of called `snps` that are heterozygous."""
    called, heterozygous = _count(calls, rows, snps)
    return heterozygous / np.where(called > 0, called, np.nan)


def x_inbreeding(calls: Calls, rows: Ints, snps: Ints, frequency: Floats) -> Floats:
    """1 - observed / expected heterozygotes on these X SNPs; NaN if too few are called to tell the sex."""
    observed, expected = _heterozygotes(calls, rows, snps, 2 * frequency * (1 - frequency))
    return 1 - observed / np.where(expected >= _FEWEST_EXPECTED_HETEROZYGOTES, expected, np.nan)


def inferred_sex(inbreeding: Floats) -> Ints:
    return np.select([inbreeding > _MALE_ABOVE, inbreeding < _FEMALE_BELOW], [MALE, FEMALE], 0)


@kernel
def _count(calls: Calls, rows: Ints, snps: Mask) -> Ints:
    counts = np.zeros((2, len(rows)), np.int64)
    for i in range(len(rows)):
        source, called, heterozygous = calls[rows[i]], 0, 0
        for j in range(len(snps)):
            called += snps[j] & (source[j] >= 0)
            heterozygous += snps[j] & (source[j] == 1)
        counts[0, i], counts[1, i] = called, heterozygous
    return counts


@kernel
def _heterozygotes(calls: Calls, rows: Ints, snps: Ints, chances: Floats) -> Floats:
    sums = np.zeros((2, len(rows)))
    for i in range(len(rows)):
        for j in range(len(snps)):
            call = calls[rows[i], snps[j]]
            sums[0, i] += call == 1
            sums[1, i] += chances[j] * (call >= 0)
    return sums
