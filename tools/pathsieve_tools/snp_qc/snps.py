"""Each SNP's call rate, frequency and equilibrium, with the sex chromosomes counted as PLINK counts them."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.genetics.calls import Calls, Counts
from pathsieve.genetics.genome import Genome
from pathsieve_tools.snp_qc.equilibrium import exact_test


class SnpCounts:
    """Genotype counts of every SNP in some samples. Males have one X, and nobody else has a Y."""

    def __init__(self, calls: Calls, rows: Ints, is_male: Mask, genome: Genome) -> None:
        every = np.arange(calls.shape[1])
        self._genome, self._samples, self._male_samples = genome, len(rows), int(is_male.sum())
        self._males, self._others = (Counts.of(calls, rows[part], every) for part in (is_male, ~is_male))

    @property
    def call_rate(self) -> Floats:
        everyone = (self._males.called + self._others.called) / self._samples
        return np.where(self._genome.is_y, self._males.called / max(self._male_samples, 1), everyone)

    @property
    def frequency(self) -> Floats:
        """Of the counted allele. A heterozygous call where there is one chromosome is left out."""
        genome, males, others = self._genome, self._males, self._others
        is_single = genome.is_x | genome.is_y
        copies = np.where(is_single, males.two, males.one + 2 * males.two)
        chromosomes = np.where(is_single, males.none + males.two, 2 * males.called)
        copies += ~genome.is_y * (others.one + 2 * others.two)
        chromosomes += ~genome.is_y * 2 * others.called
        return copies / np.maximum(chromosomes, 1)

    @property
    def mean(self) -> Floats:
        """The mean dosage as it is stored."""
        return self._with_males(True).mean

    def equilibrium_p(self) -> Floats:
        """Among the samples that have two copies of the SNP; NaN where none has."""
        counts = self._with_males(~self._genome.is_x)
        p = exact_test(counts.none, counts.one, counts.two)
        return np.where(self._genome.is_y | self._genome.is_mitochondrial, np.nan, p)

    def _with_males(self, where: Mask | bool) -> Counts:
        pairs = zip(vars(self._males).values(), vars(self._others).values(), strict=True)
        return Counts(*(where * males + others for males, others in pairs))
