"""Each SNP's call rate, frequency and equilibrium, with the sex chromosomes counted as PLINK counts them."""

from typing import TypeVar

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.genetics.calls import Calls, Counts, Genotypes, Sums, holds_dosages
from pathsieve.genetics.genome import Genome
from pathsieve_tools.snp_qc.equilibrium import exact_test

Tally = TypeVar("Tally", Counts, Sums)

_MOST_IN_DOUBT = 0.1  # with a greater share of doubtful dosages, a SNP's nearest calls mislead


class SnpCounts:
    """Genotype counts of every SNP in some samples. Males have one X, and nobody else has a Y.

    `calls` are the `values` themselves, or for dosages the nearest whole numbers.
    """

    def __init__(self, values: Genotypes, calls: Calls, rows: Ints, is_male: Mask, genome: Genome) -> None:
        every, sexes = np.arange(calls.shape[1]), (rows[is_male], rows[~is_male])
        self._genome, self._samples, self._male_samples = genome, len(rows), int(is_male.sum())
        self._has_dosages = holds_dosages(values)
        self._counts = [Counts.of(calls, part, every) for part in sexes]
        self._sums = [
            Sums.of(values, part, every) if self._has_dosages else counts.sums
            for part, counts in zip(sexes, self._counts, strict=True)
        ]
        self._everyone = _with_males(self._sums, True)

    @property
    def call_rate(self) -> Floats:
        of_males = self._sums[0].called / max(self._male_samples, 1)
        return np.where(self._genome.is_y, of_males, self._everyone.called / self._samples)

    @property
    def frequency(self) -> Floats:
        """Of the counted allele. A heterozygous call where there is one chromosome is left out."""
        genome, (males, others) = self._genome, self._sums
        is_single = genome.is_x | genome.is_y
        errors = 0 if self._has_dosages else self._counts[0].one
        copies = np.where(is_single, (males.total - errors) / 2, males.total) + ~genome.is_y * others.total
        chromosomes = np.where(is_single, males.called - errors, 2 * males.called)
        return copies / np.maximum(chromosomes + ~genome.is_y * 2 * others.called, 1)

    @property
    def mean(self) -> Floats:
        """The mean dosage as it is stored."""
        return self._everyone.mean

    @property
    def is_certain(self) -> Mask:
        return self._everyone.in_doubt <= _MOST_IN_DOUBT * self._everyone.called

    @property
    def imputation_r2(self) -> Floats:
        """The dosages' variance over that of true genotypes, as MaCH has it. NaN for a SNP of calls alone."""
        everyone, counts = self._everyone, _with_males(self._counts, True).sums
        mean = everyone.mean
        is_single = self._genome.is_y | self._genome.is_mitochondrial
        single = np.where(is_single, everyone.called, self._genome.is_x * self._sums[0].called)
        possible = mean * (1 - mean / 2) * (everyone.called + single)
        is_imputed = (everyone.squares != counts.squares) & (possible > 0)
        return (everyone.squares - mean * everyone.total) / np.where(is_imputed, possible, np.nan)

    def equilibrium_p(self) -> Floats:
        """Among the samples that have two copies of the SNP; NaN where none has, or the calls are unsure."""
        counts = _with_males(self._counts, ~self._genome.is_x)
        p = exact_test(counts.none, counts.one, counts.two)
        return np.where(self._genome.is_y | self._genome.is_mitochondrial | ~self.is_certain, np.nan, p)


def _with_males(sexes: list[Tally], where: Mask | bool) -> Tally:
    pairs = zip(*(vars(tally).values() for tally in sexes), strict=True)
    return type(sexes[0])(*(where * males + others for males, others in pairs))
