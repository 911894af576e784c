"""A linear equation in a cohort's covariates and genes, and their products."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Slopes:
    """Every array has a column for each class, or just one."""

    fixed: Floats  # the intercept, then the covariates
    genes: dict[int, Floats]  # by moderator: 0 for the genes alone, else times that covariate, from 1

    @classmethod
    def summed(cls, weighted: Iterable[tuple[float, Slopes]]) -> Slopes:
        fixed, genes = np.zeros(1), dict[int, Floats]()
        for weight, each in weighted:
            fixed = fixed + weight * each.fixed
            for moderator, slopes in each.genes.items():
                genes[moderator] = genes.get(moderator, 0) + weight * slopes
        return cls(fixed, genes)

    def predict(self, genes: Floats, covariates: Floats) -> Floats:
        """Both tables and the result have a row for each sample."""
        moderators = np.column_stack([np.ones(len(covariates)), covariates])
        products = (moderators[:, [number]] * (genes @ slopes) for number, slopes in self.genes.items())
        return sum(products, moderators @ self.fixed)
