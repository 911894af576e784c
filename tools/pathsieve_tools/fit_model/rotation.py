"""Data too wide to hold as floats, such as genome-wide genotypes, in as many columns as there are rows.

The rows' coordinates in their own span keep every inner product and distance, so a ridge, an SVM or
a k-NN fitted to them is the same model. One Gram matrix serves every fold that has the same features.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset, Matrix
from pathsieve.modeling import Fit, Part
from pathsieve.modeling.terms import Terms
from pathsieve.stats.gram import SINGLE_NOISE, eigenpairs, gram_of

_MOST_CELLS = 2**23


def is_too_wide(train: Dataset, terms: Terms) -> bool:
    rows, columns = len(train.samples), len(terms.features)
    is_plain = not terms.pairs and len(train.assays) == 1  # rotating would blend what is shrunk apart
    return is_plain and columns > 4 * rows and rows * columns > _MOST_CELLS


class Rotations:
    """Poses the problem in rotated columns, and turns the fit back."""

    def __init__(self, train: Dataset, terms: Terms) -> None:
        self._train, self._terms = train, terms
        self._bases = {terms: _Basis(terms, train)}

    def terms_of(self, fold: Dataset) -> Terms:
        same_values = fold.matrix.values is self._train.matrix.values
        if same_values and np.array_equal(fold.selected, self._train.selected) and not fold.interactions:
            return self._terms
        terms = Terms.learn(replace(fold.training, interactions=()))
        self._bases[terms] = _Basis(terms, fold)
        return terms

    def part(self, terms: Terms, data: Dataset) -> Part:
        covariates, coordinates = _covariate_terms(terms), self._bases[terms].coordinates
        rotated = Matrix(coordinates, data.matrix.rows, data.matrix.mix)
        names = [*covariates.names, *(f"axis {i + 1}" for i in range(coordinates.shape[1]))]
        return Part(
            lambda: np.hstack([covariates.matrix(data), rotated.read()]),
            data.y,
            ~data.samples["synthetic"].to_numpy(),
            names,
            np.arange(len(names)) < len(terms.covariates),
            np.ones(len(names)),
        )

    def undone(self, fitted: Fit) -> tuple[Fit, dict[str, Any] | None]:
        """A linear fit gets a coefficient for each feature; any other keeps the rows that span the axes."""
        terms, basis = self._terms, self._bases[self._terms]
        stored = basis.rows.matrix
        if not fitted.is_linear:
            columns = basis.rows.columns(terms.features)
            fill = None if stored.fill is None else stored.fill[columns]
            rotation = {"rows": stored.stored(columns), "fill": fill, "to_axes": basis.to_axes}
            return replace(fitted, by_term={}, keeps_rows=True), rotation
        of_covariates, of_axes = np.split(fitted.state["coefficients"], [len(terms.covariates)])
        of_rows = basis.to_axes @ of_axes[:-1]
        of_features = [block.T @ of_rows for _, block in _feature_terms(terms).blocks(basis.rows)]
        state = {**fitted.state, "coefficients": np.concatenate([of_covariates, *of_features])}
        return replace(fitted, state=state, by_term={}), None


class _Basis:
    def __init__(self, terms: Terms, data: Dataset) -> None:
        self.rows = data.take(np.arange(len(data.samples)) < len(data.matrix.rows))
        blocks = (block for _, block in _feature_terms(terms).blocks(self.rows))
        squares, vectors = eigenpairs(gram_of(blocks, len(self.rows.samples)), SINGLE_NOISE)
        self.to_axes = vectors / np.sqrt(squares)
        # The last axis is the distance from the span: zero for these rows, and not for new ones.
        self.coordinates = np.zeros((len(data.matrix.values), len(squares) + 1))
        self.coordinates[data.matrix.rows, :-1] = self.to_axes * squares


def rotate_new(terms: Terms, data: Dataset, rotation: Mapping[str, Any]) -> Floats:
    features = _feature_terms(terms)
    spanning = replace(Matrix.of(rotation["rows"], variants=True), fill=rotation["fill"])
    products, squared_norms = np.zeros((len(data.samples), spanning.shape[0])), np.zeros(len(data.samples))
    for span, block in features.blocks(data):
        old = (spanning.read(np.arange(span.start, span.stop)) - features.center[span]) / features.scale[span]
        products += block @ old.T
        squared_norms += np.einsum("ij,ij->i", block, block)
    inside = products @ rotation["to_axes"]
    outside = np.sqrt(np.maximum(squared_norms - (inside**2).sum(axis=1), 0))
    return np.column_stack([_covariate_terms(terms).matrix(data), inside, outside])


def _covariate_terms(terms: Terms) -> Terms:
    return terms.subset(np.arange(len(terms.center)) < len(terms.covariates))


def _feature_terms(terms: Terms) -> Terms:
    return terms.subset(np.arange(len(terms.center)) >= len(terms.covariates))
