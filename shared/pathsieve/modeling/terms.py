"""A model's columns: covariates, features and interactions, built by name from any dataset."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Mask
from pathsieve.data import Covariates, Dataset

_PAIRS_PER_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Terms:
    """Every field is plain data: `vars(terms)` can be stored, and `Terms(**stored)` brings it back."""

    covariates: list[dict[str, Any]]
    features: list[str]
    pairs: list[tuple[str, str]]
    coding: list[dict[str, Any]]  # every covariate column, which pairs may use even if `covariates` does not
    factor_means: dict[str, float]  # an interaction is the product of its centred factors
    center: Floats
    scale: Floats

    @classmethod
    def learn(cls, train: Dataset) -> Terms:
        """The selected terms, with means and standard deviations from the real training rows."""
        coding = Covariates.learn(train)
        factors = {name for pair in train.interactions for name in pair}
        # A level may have been pooled since its interaction was chosen.
        known = {name for name in factors if name in coding.names or name in train.features.index}
        pairs = [pair for pair in train.interactions if known.issuperset(pair)]
        features = train.features.index[train.selected].tolist()
        count = len(coding.columns) + len(features) + len(pairs)
        terms = cls(coding.columns, features, pairs, coding.columns, {}, np.zeros(count), np.ones(count))

        names, values = terms._factors(train.real)
        terms = replace(terms, factor_means=dict(zip(names, values.mean(axis=0).tolist(), strict=True)))
        center, scale = np.empty((2, count))
        for span, block in terms.blocks(train.real):
            center[span] = block.mean(axis=0)
            block -= center[span]
            scale[span] = np.sqrt(np.einsum("ij,ij->j", block, block) / len(block))
        # Dividing by infinity turns a constant column into zeros, in every cohort.
        scale[scale <= 1e-10 * np.abs(center)] = np.inf
        return replace(terms, center=center, scale=scale)

    @property
    def names(self) -> list[str]:
        return [*Covariates(self.covariates).names, *self.features, *(":".join(pair) for pair in self.pairs)]

    @property
    def kinds(self) -> list[str]:
        counts = len(self.covariates), len(self.features), len(self.pairs)
        return np.repeat(["covariate", "feature", "interaction"], counts).tolist()

    @property
    def features_read(self) -> list[str]:
        """The features that a dataset must have."""
        covariates = set(Covariates(self.coding).names)
        in_pairs = (name for pair in self.pairs for name in pair if name not in covariates)
        return list(dict.fromkeys([*self.features, *in_pairs]))

    def subset(self, keep: Mask) -> Terms:
        first, second = len(self.covariates), len(self.covariates) + len(self.features)
        return replace(
            self,
            covariates=list(compress(self.covariates, keep[:first])),
            features=list(compress(self.features, keep[first:second])),
            pairs=list(compress(self.pairs, keep[second:])),
            center=self.center[keep],
            scale=self.scale[keep],
        )

    def with_products(self, pairs: Sequence[tuple[int, int]]) -> Terms:
        """Further terms, each the product of two standardised covariates or features."""
        if not len(pairs):
            return self
        names, (first, second) = self.names, np.array(pairs).T
        return replace(
            self,
            pairs=[*self.pairs, *((names[a], names[b]) for a, b in pairs)],
            factor_means={names[i]: float(self.center[i]) for i in (*first, *second)} | self.factor_means,
            center=np.append(self.center, np.zeros(len(pairs))),
            scale=np.append(self.scale, self.scale[first] * self.scale[second]),
        )

    def matrix(self, data: Dataset, dtype: DTypeLike = np.float64) -> Floats:
        shape = len(data.samples), len(self.center)
        memory.require(
            2 * np.dtype(dtype).itemsize * shape[0] * shape[1],  # a solver takes a copy of its own
            f"a model of {shape[1]:,} terms on {shape[0]:,} samples",
            "Keep fewer features first, with `prefilter --top` or `clump`.",
        )
        result = np.empty(shape, dtype)
        for span, block in self.blocks(data):
            result[:, span] = block
        return result

    def blocks(self, data: Dataset) -> Iterator[tuple[slice, Floats]]:
        """The standardised columns in order, as `(their positions, their values)`."""
        start = 0
        for block in self._unscaled_blocks(data):
            span = slice(start, start + block.shape[1])
            block -= self.center[span]
            block /= self.scale[span]
            yield span, block
            start = span.stop

    def _unscaled_blocks(self, data: Dataset) -> Iterator[Floats]:
        yield Covariates(self.covariates).encode(data)
        for _, block in data.blocks(data.columns(self.features)):
            yield block
        if self.pairs:
            names, factors = self._factors(data)
            factors -= [self.factor_means[name] for name in names]
            position = {name: i for i, name in enumerate(names)}
            first, second = np.array([[position[a], position[b]] for a, b in self.pairs]).T
            for start in range(0, len(first), _PAIRS_PER_BLOCK):
                span = slice(start, start + _PAIRS_PER_BLOCK)
                yield factors[:, first[span]] * factors[:, second[span]]

    def _factors(self, data: Dataset) -> tuple[list[str], Floats]:
        wanted = dict.fromkeys(name for pair in self.pairs for name in pair)
        covariates = Covariates([column for column in self.coding if column["name"] in wanted])
        features = [name for name in wanted if name not in covariates.names]
        values = np.hstack([covariates.encode(data), data.values(data.columns(features))])
        return [*covariates.names, *features], values
