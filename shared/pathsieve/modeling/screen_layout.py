"""A dataset's pathways as the group solver takes them."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtri

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Covariates, Dataset, Matrix, Pathways
from pathsieve.solvers import COVARIATE_PRIOR_SD, Fold, Groups, Path, prevalence_offset
from pathsieve.stats.membership import membership
from pathsieve.stats.scaling import mean_filled, standardized

# Weights are set so that noise reaches any group, whatever its size, with this same chance.
_CHANCE_OF_ENTRY = 1e-3


class Layout:
    """The published form: the covariates, and the features that are in some pathway, in a group for each."""

    def __init__(self, data: Dataset, covariates: Covariates) -> None:
        self._data, self._covariates = data, covariates
        self._features = np.unique(np.concatenate([np.zeros(0, np.intp), *data.pathways.members]))
        # Every fold reads these columns, and gathering them from the whole matrix is slow.
        self._stored = data.matrix.values.take(self._features, axis=1)
        self._fill = None if data.matrix.fill is None else data.matrix.fill[self._features]

    @property
    def width(self) -> int:
        return self._groups.shape[0]

    def design(self, fitting: Dataset, *, mcp: bool, like: Groups | None = None) -> Groups:
        return Groups(
            self._columns(fitting),
            self._groups,
            np.arange(self.width) < len(self._covariates.columns),
            mcp=mcp,
            weights=self._weights(len(fitting.samples), like),
            prior_sd=COVARIATE_PRIOR_SD,
        )

    def fold(self, data: Dataset, whole: Groups) -> Fold:
        fitting, held_out = data.training.fitting, data.held_out
        offset = prevalence_offset(fitting.y, data.training.real.y) if data.kind.has_classes else 0.0
        design = self.design(fitting, mcp=whole.concave, like=whole)
        return Fold(design, fitting.y, self._columns(held_out), held_out.y, offset)

    def strengths(self, path: Path) -> pd.DataFrame:
        """The pathways that are ever in the model, by penalty: the SDs of what their groups contribute."""
        names = np.array(self._group_names, object)[path.blocks]
        return pd.DataFrame(path.block_norms.T, names).groupby(level=0, sort=False).sum()

    @property
    def _group_names(self) -> list[str]:
        return self._data.pathways.names

    @cached_property
    def _groups(self) -> sparse.csc_array:
        penalized = self._penalized_groups()
        free = sparse.csc_array((len(self._covariates.columns), penalized.shape[1]))
        return sparse.vstack([free, penalized], format="csc")

    def _penalized_groups(self) -> sparse.sparray:
        members = [self._features.searchsorted(own) for own in self._data.pathways.members]
        return membership(members, len(self._features)).T

    def _weights(self, rows: int, like: Groups | None) -> Floats | None:
        """The roots of the ranks, which folds take from the whole fit."""
        return None if like is None else like.l1

    def _columns(self, data: Dataset) -> Floats:
        values = Matrix(self._stored, data.matrix.rows, data.matrix.mix, self._fill).read()
        if np.isnan(values.sum()):
            data.values(self._features)  # names the features with gaps, in an error
        return np.hstack([self._covariates.encode(data), values])


class LayoutWithMeans(Layout):
    """Each of the `whole` pathways can also enter through its genes' mean, as a group of one column."""

    def __init__(
        self, data: Dataset, covariates: Covariates, whole: Pathways, means: Floats | None = None
    ) -> None:
        super().__init__(data, covariates)
        self._whole = whole
        self._means = _means(data.matrix, whole.members) if means is None else means

    def fold(self, data: Dataset, whole: Groups) -> Fold:
        """The steps that were redone in a fold may have left it other candidates, or other values."""
        same_values = data.matrix.values is self._data.matrix.values
        if same_values and np.array_equal(data.candidates, self._data.candidates):
            return super().fold(data, whole)
        own = LayoutWithMeans(data, self._covariates, self._whole, self._means if same_values else None)
        return own.fold(data, whole)

    @property
    def _group_names(self) -> list[str]:
        return super()._group_names + self._whole.names

    def _penalized_groups(self) -> sparse.sparray:
        return sparse.block_diag([super()._penalized_groups(), sparse.eye_array(len(self._whole))])

    def _weights(self, rows: int, like: Groups | None) -> Floats:
        return np.sqrt(chdtri(np.diff(self._groups.indptr).clip(max=rows - 1), _CHANCE_OF_ENTRY))

    def _columns(self, data: Dataset) -> Floats:
        return np.hstack(
            [super()._columns(data), Matrix(self._means, data.matrix.rows, data.matrix.mix).read()]
        )


def whole_pathways(train: Dataset) -> Pathways:
    """The pathways with every gene that they had before the outcome was used.

    A filter keeps genes that go either way, so the mean of those that it leaves says little.
    """
    if train.gene_sets is None or train.features["candidate"].equals(train.features["eligible"]):
        return train.pathways
    unlimited = replace(train.gene_sets, max_size=None)
    every = replace(train.unfiltered, gene_sets=unlimited).pathways
    largest = train.gene_sets.max_size or np.inf
    small = [name for name, size in zip(every.names, every.sizes, strict=True) if size <= largest]
    return every.named([*small, *train.pathways.names])


def _means(matrix: Matrix, sets: list[Ints]) -> Floats:
    """For every stored row, each set's sum of standardised genes, which the solver scales."""
    members = membership(sets, matrix.shape[1]).tocsc()
    sums = np.zeros((len(sets), len(matrix.values)))
    stored = Matrix(matrix.values, np.arange(len(matrix.values)), fill=matrix.fill)
    for columns, values in stored.blocks(np.flatnonzero(np.diff(members.indptr))):
        sums += members[:, columns] @ standardized(mean_filled(values)).T
    return np.ascontiguousarray(sums.T)
