"""Linear equations in a cohort's covariates and genes, and their products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Equations:
    """Several at once. The last two axes of every array run over the equations and the classes."""

    fixed: Floats  # the intercept, then the covariates
    genes: dict[int, Floats]  # by moderator: 0 for the genes alone, else times that covariate, from 1

    def predict(self, genes: Floats, covariates: Floats) -> Floats:
        """Both tables and the result have a row for each sample."""
        moderators = np.column_stack([np.ones(len(covariates)), covariates])
        total = np.tensordot(moderators, self.fixed, 1)
        for moderator, slopes in self.genes.items():
            total += moderators[:, moderator, None, None] * np.tensordot(genes, slopes, 1)
        return total


def combined(members: Sequence[Equations], weights: Floats) -> Equations:
    """One equation: the sum of all, with a row of `weights` for each member."""
    fixed = np.zeros_like(members[0].fixed[:, :1])
    genes: dict[int, Floats] = {}
    for member, own in zip(members, weights, strict=True):
        fixed += own[None] @ member.fixed
        for moderator, slopes in member.genes.items():
            genes[moderator] = genes.get(moderator, 0) + own[None] @ slopes
    return Equations(fixed, genes)
