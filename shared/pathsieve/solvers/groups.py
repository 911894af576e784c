"""The latent overlapping group penalty, without the expanded matrix.

One product `X'r` serves every group: a group's score then needs only the Cholesky factor of its block
of the Gram matrix. No group explains more than all of the residuals, so large groups are often out of
reach, and a group is factorised only once that bound no longer rules it out.
"""

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.solvers.design import BlockDesign, standardize
from pathsieve.solvers.factors import (
    Factors,
    factorize,
    gene_coefficients,
    orthonormalize,
    projections,
)
from pathsieve.solvers.lanes import LANES

_LARGEST_GRAM = 8000  # columns


class Groups(BlockDesign):
    """The group lasso, or group MCP, on each group's fitted contribution `|X_g c_g| / sqrt(n)`.

    `membership` is a (columns x groups) matrix, and groups may overlap. A column that is in no group and
    is not `unpenalized` gets zero. `weights` multiply each group's penalty: by default, the root of its rank.
    """

    grid_step = 0.05 ** (1 / 99)

    def __init__(
        self,
        x: Floats,
        membership: sparse.sparray,
        unpenalized: Mask | None = None,
        *,
        mcp: bool = False,
        weights: Floats | None = None,
        prior_sd: float = np.inf,
    ) -> None:
        super().__init__(x, np.zeros(x.shape[1], np.bool_) if unpenalized is None else unpenalized, prior_sd)
        self.concave = mcp
        self._rows = np.empty(
            x.shape[::-1], np.float32
        )  # halves the memory of every fold; sums stay in double
        standardize(self.x, self.samples, self.mean, self.inverse_scale, np.arange(x.shape[1]), self._rows)
        del self.x  # the rows say it all
        membership = sparse.csc_array(membership)
        starts, count = membership.indptr.astype(np.int64), membership.shape[1]
        self._sizes = np.diff(starts)
        longest = np.minimum(self._sizes, self.n - 1)
        self._lengths = longest * (longest + 1) // 2
        members = membership.indices.astype(np.int32)
        ranks, offsets = np.full(count, -1), np.zeros(count, np.int64)
        self._factors, self._used = Factors(starts, members, ranks, offsets, np.empty(0, np.float32)), 0
        if weights is None:
            weights = np.sqrt(self.sizes(np.arange(count)))
        self.l1, self.l2 = np.where(weights > 0, weights, np.inf), np.zeros(count)

    def standardized(self, columns: Ints) -> Floats:
        return self._rows[columns].astype(np.float64)

    def nbytes(self) -> int:
        return super().nbytes() + 4 * self._used

    def _factorize(self, groups: Ints) -> None:
        groups = groups[self._factors.ranks[groups] < 0]
        if not len(groups):
            return
        ends = self._used + np.cumsum(self._lengths[groups])
        self._factors.offsets[groups] = ends - self._lengths[groups]
        if ends[-1] > len(self._factors.triangles):
            triangles = np.empty(min(2 * ends[-1], self._lengths.sum()), np.float32)
            triangles[: self._used] = self._factors.triangles[: self._used]
            self._factors = self._factors._replace(triangles=triangles)
        self._used = ends[-1]
        p, sizes = len(self._rows), self._sizes[groups]
        whole_is_cheaper = p * p * (1 + 1000 / self.n) < sizes @ sizes and p <= _LARGEST_GRAM
        whole = self.standardized(np.arange(p if whole_is_cheaper else 0))
        factorize(self._rows, whole @ whole.T, self._factors, groups)

    def entry_penalties(self, residuals: Floats, penalties: Floats) -> Floats:
        spreads = np.sqrt(np.mean(residuals**2, axis=1))
        reachable = np.flatnonzero(self.l1 < np.max(spreads / penalties))
        self._factorize(reachable)
        entries = np.zeros((len(residuals), len(self.l1)))
        for first in range(0, len(residuals), LANES):
            batch = residuals[first : first + LANES]
            lanes = np.zeros((self.n, LANES))
            lanes[:, : len(batch)] = batch.T / self.n
            norms = np.sqrt(projections(self._rows, lanes, self._factors, reachable))
            entries[first : first + LANES, reachable] = norms.T[: len(batch)] / self.l1[reachable]
        return entries

    def largest_penalty(self, residuals: Floats) -> float:
        """The smallest groups give a lower bound, and that puts most others out of reach."""
        ceiling = residuals.std() / self.l1.min(initial=np.inf)
        if not ceiling:
            return 0.0
        floor = self.entry_penalties(residuals[None], np.array([0.75 * ceiling])).max()
        return float(self.entry_penalties(residuals[None], np.array([0.99 * floor + 1e-12 * ceiling])).max())

    def sizes(self, blocks: Ints) -> Ints:
        self._factorize(blocks)
        return self._factors.ranks[blocks]

    def fill_bases(self, blocks: Ints, bases: Floats) -> None:
        self._factorize(blocks)
        orthonormalize(self._rows, self._factors, blocks, bases)

    def to_columns(self, blocks: Ints, values: Floats) -> tuple[Ints, Floats]:
        ranks = self.sizes(blocks)
        starts, members = self._factors.starts, self._factors.members
        deficient = ranks < self._sizes[blocks]
        total = np.zeros((len(self._rows), len(values)))
        full_rank_values = np.ascontiguousarray(values[:, np.repeat(~deficient, ranks)].T)
        gene_coefficients(self._factors, blocks[~deficient], full_rank_values, total)
        for group, rank, stop in zip(
            blocks[deficient], ranks[deficient], np.cumsum(ranks)[deficient], strict=True
        ):
            # Of the coefficients that give one fit, the shortest: duplicate genes share equally.
            columns, bases = members[starts[group] : starts[group + 1]], np.empty((rank, self.n))
            self.fill_bases(np.array([group]), bases)
            loadings = self._rows[columns] @ bases.T / self.n
            total[columns] += loadings @ np.linalg.solve(
                loadings.T @ loadings, values[:, stop - rank : stop].T
            )
        used = np.flatnonzero(total.any(axis=1) & self.varying)
        return used, total[used].T
