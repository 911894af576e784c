"""A model's columns in the sieve's order, and the sieve's equation in the model's."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.modeling import Part
from pathsieve.sieve import Cohort, Slopes

_MOST_SPREAD_RATIO = 3.0


class Layout:
    """The genes are sorted by assay. Interactions that a screen chose count as one more assay."""

    def __init__(self, part: Part) -> None:
        self.part, self.covariates = part, np.flatnonzero(part.is_covariate)
        assays = np.zeros(len(part.names), int) if part.assays is None else part.assays.copy()
        assays[len(assays) - part.interactions :] = assays.max(initial=0) + 1
        spreads = np.ones(len(assays)) if part.spreads is None else part.spreads
        varying = np.flatnonzero(~part.is_covariate & np.isfinite(spreads))
        self.genes = varying[np.argsort(assays[varying], kind="stable")]
        self._assays, self._spreads = assays[self.genes], spreads[self.genes]
        self._assay_sizes = np.unique(self._assays, return_counts=True)[1].tolist()

    def cohort(self) -> Cohort:
        genes, covariates = self.split(self.part.read(dtype=np.float32))
        sets = [members for _, members in self._sets]
        return Cohort.of(genes, covariates, sets, self._assay_sizes, self._weights(), self.part.kept_share)

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """The genes and the covariates of some rows."""
        is_run = len(self.genes) and (np.diff(self.genes) == 1).all()
        genes = values[:, self.genes[0] : self.genes[-1] + 1] if is_run else values.take(self.genes, axis=1)
        return genes, values[:, self.covariates]

    @property
    def pathway_of_set(self) -> Ints:
        return np.array([pathway for pathway, _ in self._sets], int)

    def coefficients(self, equation: Slopes) -> tuple[Floats, list[tuple[int, int]]]:
        """A row for each column and then for each product of two, and those products' columns."""
        alone = np.zeros((len(self.part.names), equation.fixed.shape[-1]))
        alone[self.covariates], alone[self.genes] = equation.fixed[1:], equation.genes[0]
        rows: list[Floats] = [alone]
        pairs = []
        for moderator, slopes in sorted(equation.genes.items())[1:]:
            used = slopes.any(axis=1)
            rows.append(slopes[used])
            pairs += [(int(gene), int(self.covariates[moderator - 1])) for gene in self.genes[used]]
        return np.vstack(rows), pairs

    def _weights(self) -> Floats:
        """A gene that varies more than others in its assay holds less noise, and gets more variance."""
        assays = np.split(self._spreads, np.cumsum(self._assay_sizes, dtype=int))[:-1]
        ratios = np.concatenate([np.zeros(0), *(spreads / np.median(spreads) for spreads in assays)])
        return np.square(ratios.clip(1 / _MOST_SPREAD_RATIO, _MOST_SPREAD_RATIO))

    @cached_property
    def _sets(self) -> list[tuple[int, Ints]]:
        """Each pathway's number with its genes' places, and with several assays its part in each too."""
        place = np.full(len(self.part.names), -1)
        place[self.genes] = np.arange(len(self.genes))
        pathways = self.part.pathways.members if self.part.pathways else []
        return [
            (number, members)
            for number, places in enumerate(map(place.take, pathways))
            for members in self._parts(places[places >= 0])
        ]

    def _parts(self, members: Ints) -> Iterator[Ints]:
        if len(members):
            yield members
        if len(self._assay_sizes) > 1:
            parts = (members[self._assays[members] == assay] for assay in np.unique(self._assays[members]))
            yield from (part for part in parts if 1 < len(part) < len(members))
