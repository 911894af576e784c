"""Sets of gene pairs, and their SKAT statistics, in memory that does not grow with the number of pairs.

A set holds each unordered pair of distinct genes with one end in each of two pathways. If K_A = A A' is
a pathway's kernel, C the genes in both and o the elementwise product, the set's kernel is

    K_A o K_B - (K_C o K_C + (C o C)(C o C)') / 2,

which takes out self-pairs and the second count of pairs inside C. Products are formed only for a set
with fewer pairs than samples, where they are smaller than its kernel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.scan import variance_share_weights
from pathsieve.settests.statistics import mixture_weights

_KERNEL_CACHE_BYTES = 2**27
_DENSE_WHITENING_ROWS = 2000
_BLOCK_PAIRS = 1024


@dataclass(frozen=True)
class PairSets:
    """Set `i` pairs the pathway `members[first[i]]` with `members[second[i]]`, which may be itself."""

    members: Sequence[Ints]
    first: Ints
    second: Ints
    sizes: Ints  # pairs in each set

    @classmethod
    def around(cls, members: Sequence[Ints], selected: Ints) -> "PairSets":
        """Within each selected pathway, between two selected ones, and between one and each of the rest."""
        is_selected = np.isin(np.arange(len(members)), selected)
        second, at = np.nonzero(~is_selected[:, None] | (np.arange(len(members))[:, None] >= selected))
        counts = np.array([len(genes) for genes in members])
        genes = np.concatenate(members)
        incidence = sparse.csr_array((np.ones(len(genes), int), genes, np.cumsum([0, *counts])))
        shared = (incidence @ incidence[selected].T).toarray()[second, at]
        first = selected[at]
        sizes = counts[first] * counts[second] - shared * (shared + 1) // 2
        return cls(members, first, second, sizes).take(np.flatnonzero(sizes))

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, sets: Ints) -> "PairSets":
        return PairSets(self.members, self.first[sets], self.second[sets], self.sizes[sets])

    def shared(self, index: int) -> Ints:
        ends = self.members[self.first[index]], self.members[self.second[index]]
        return np.intersect1d(*ends, assume_unique=True)

    def pairs(self, index: int) -> tuple[Ints, Ints]:
        """The two genes of each pair, the lower number first."""
        left, right = self.members[self.first[index]][:, None], self.members[self.second[index]]
        same = left == right
        repeated = same.any(axis=1, keepdims=True) & same.any(axis=0) & (left >= right)
        return np.minimum(left, right)[~repeated], np.maximum(left, right)[~repeated]


class PairStatistics:
    """Each set's statistics, one for each column of whitened `residuals`, and their null distribution."""

    def __init__(
        self,
        null: NullModel,
        genes: Floats,
        sets: PairSets,
        residuals: Floats,
        *,
        weigh_by_variance: bool,
        dtype: DTypeLike,
    ) -> None:
        self._null, self._sets, self._weigh_by_variance = null, sets, weigh_by_variance
        self._rows = len(genes)
        self._genes = np.ascontiguousarray(genes.T, dtype)  # as rows, so that a pathway is gathered quickly
        self._residuals = residuals.astype(dtype)
        held = _KERNEL_CACHE_BYTES // (self._rows**2 * self._genes.itemsize)
        self._pathway_kernel = lru_cache(held)(lambda pathway: _gram(self._genes[sets.members[pathway]]))

    def moments(self, index: int) -> tuple[Floats, float, float]:
        """The statistics, and the sums of the mixture's eigenvalues and of their squares."""
        if self._sets.sizes[index] < self._rows:
            statistics, covariance = self._by_pairs(index)
            return statistics, np.trace(covariance), float(np.vdot(covariance, covariance))
        statistics, kernel = self._by_kernel(index)
        product = kernel @ self._projection
        return statistics, np.trace(product), np.einsum("ij,ji->i", product, product).sum()

    def mixture(self, index: int) -> tuple[Floats, Floats]:
        """The statistics, and the eigenvalues themselves."""
        if self._sets.sizes[index] < self._rows:
            statistics, covariance = self._by_pairs(index)
            return statistics, mixture_weights(covariance)
        statistics, kernel = self._by_kernel(index)
        return statistics, mixture_weights(self._whitening @ kernel @ self._whitening.T)

    def _by_pairs(self, index: int) -> tuple[Floats, Floats]:
        left, right = self._sets.pairs(index)
        products = self._genes[left] * self._genes[right]
        if self._weigh_by_variance:
            products *= variance_share_weights(products.var(axis=1))[:, None]
        if self._rows <= _DENSE_WHITENING_ROWS:
            whitened = self._whitening @ products.T
        else:
            whitened = self._null.whiten(products.T)
        # What is left of pairs that the null model explains is rounding, which must not be tested.
        if np.vdot(whitened, whitened) <= 1e-20 * np.vdot(products, products):
            whitened[:] = 0
        return np.square(whitened.T @ self._residuals).sum(axis=0), _gram(whitened)

    def _by_kernel(self, index: int) -> tuple[Floats, Floats]:
        kernel = self._weighted_kernel(index) if self._weigh_by_variance else self._flat_kernel(index)
        return np.einsum("ij,ij->j", kernel @ self._raw_residuals, self._raw_residuals), kernel

    def _flat_kernel(self, index: int) -> Floats:
        first, second = int(self._sets.first[index]), int(self._sets.second[index])
        kernel = self._pathway_kernel(first) * self._pathway_kernel(second)
        shared = self._genes[self._sets.shared(index)]
        if len(shared):
            excess = _gram(shared)
            excess *= excess
            excess += _gram(shared * shared)
            excess /= 2
            kernel -= excess
        return kernel

    def _weighted_kernel(self, index: int) -> Floats:
        """A pair's weight is no product of its genes' weights, so this kernel is summed block by block."""
        left, right = self._sets.pairs(index)
        blocks = [slice(start, start + _BLOCK_PAIRS) for start in range(0, len(left), _BLOCK_PAIRS)]

        def products(block: slice) -> Floats:
            return self._genes[left[block]] * self._genes[right[block]]

        weights = variance_share_weights(np.concatenate([products(block).var(axis=1) for block in blocks]))
        kernel = np.zeros((self._rows, self._rows), self._genes.dtype)
        for block in blocks:
            kernel += _gram(products(block) * weights[block, None])
        return kernel

    @cached_property
    def _whitening(self) -> Floats:
        return self._null.whiten(np.eye(self._rows)).astype(self._genes.dtype)

    @cached_property
    def _projection(self) -> Floats:
        return _gram(self._whitening)

    @cached_property
    def _raw_residuals(self) -> Floats:
        return self._whitening.T @ self._residuals


def _gram(rows: Floats) -> Floats:
    # For a few rows, numpy's symmetric product spends longer mirroring its triangle than it saves.
    return rows.T @ (rows.copy() if len(rows) < 100 else rows)
