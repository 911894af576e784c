"""The features, covariates and gene sets of some samples, with what is computed from them only once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.kernels import Kernel
from pathsieve.stats.membership import membership


@dataclass(frozen=True, eq=False)
class Cohort:
    """Nothing here is learned from the outcome, so folds may share it."""

    columns: Floats  # in single precision: a row for each gene, then one for each set's mean
    covariates: Floats  # a row for each sample
    assays: list[slice]  # of the genes
    kernels: list[Kernel]  # one for each assay, whose variances sum to one
    sets: sparse.csr_array  # sets by genes, ones for members
    mean_scales: Floats  # what turns the sum of a set's genes into its row of `columns`
    kept_share: float  # of all genes, those left here by filters that saw the outcome

    @classmethod
    def of(
        cls,
        genes: Floats,
        covariates: Floats,
        sets: Sequence[Ints] = (),
        assay_sizes: Sequence[int] | None = None,
        weights: Floats | None = None,
        kept_share: float = 1.0,
    ) -> Cohort:
        """`genes` and `covariates` are standardised, with a row for each sample.

        The genes of an assay are adjacent. Within it, their prior variances follow `weights`.
        """
        samples, count = genes.shape
        members = membership(sets, count)
        columns = np.empty((count + len(sets), samples), np.float32)
        for start in range(0, samples, 64):  # a transpose is far faster in strips
            columns[:count, start : start + 64] = genes[start : start + 64].T
        sums = members @ columns[:count]
        spreads = sums.std(axis=1)
        mean_scales = 1 / np.where(spreads > 1e-3, spreads, np.inf)
        np.multiply(sums, mean_scales[:, None], out=columns[count:])

        sizes = [size for size in ([count] if assay_sizes is None else assay_sizes) if size]
        assays = [slice(stop - size, stop) for size, stop in zip(sizes, np.cumsum(sizes), strict=True)]
        weights = np.ones(count) if weights is None else weights
        kernels = [Kernel.of(columns[assay], weights[assay] / weights[assay].sum()) for assay in assays]
        return cls(columns, covariates, assays, kernels, members, mean_scales, kept_share)

    @property
    def gene_count(self) -> int:
        return self.sets.shape[1]

    @property
    def genes(self) -> Floats:
        return self.columns[: self.gene_count]

    def members(self, number: int) -> Ints:
        return self.sets.indices[self.sets.indptr[number] : self.sets.indptr[number + 1]]

    def take(self, rows: Ints) -> Cohort:
        if np.array_equal(rows, np.arange(len(self.covariates))):
            return self
        columns = self.columns.take(rows, axis=1)
        pairs = zip(self.kernels, self.assays, strict=True)
        kernels = [kernel.among(rows, columns[assay]) for kernel, assay in pairs]
        return replace(self, columns=columns, covariates=self.covariates[rows], kernels=kernels)

    def gene_variances(self, shares: Floats) -> Floats:
        """Each gene's part of a total variance that the assays divide in these shares."""
        parts = [share * kernel.variances for share, kernel in zip(shares, self.kernels, strict=True)]
        return np.concatenate([np.zeros(0), *parts])

    @cached_property
    def moderators(self) -> Floats:
        """A row of ones, then a row for each covariate."""
        return np.vstack([np.ones(len(self.covariates)), self.covariates.T], dtype=np.float32)

    @property
    def term_count(self) -> int:
        """A term is a row of `columns` times a row of `moderators`. Those of one moderator are adjacent."""
        return len(self.columns) * len(self.moderators)

    def factors(self, terms: Ints) -> tuple[Ints, Ints]:
        """The moderator and the column of each term."""
        return np.divmod(terms, max(len(self.columns), 1))

    def terms(self, numbers: Ints) -> Floats:
        moderators, columns = self.factors(numbers)
        return self.columns[columns] * self.moderators[moderators]
