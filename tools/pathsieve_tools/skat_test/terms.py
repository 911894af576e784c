"""The columns that are tested: features, or features times covariates."""

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.modeling.nulls import FittedNull
from pathsieve.settests.scan import beta_density
from pathsieve.stats.scaling import standardized
from pathsieve_tools.skat_test.nulls import read_features


@dataclass(frozen=True)
class Terms:
    """Term `f * k + j` is feature `f` times the `j`th of the `k` factors."""

    null: FittedNull
    factors: Floats
    centred: bool
    by_frequency: bool

    def of(self, features: Ints) -> Ints:
        count = self.factors.shape[1]
        return (features[:, None] * count + np.arange(count)).ravel()

    def read(self, terms: Ints) -> Floats:
        features, factors = np.divmod(terms, self.factors.shape[1])
        distinct, repeats = np.unique(features, return_inverse=True)
        return self._features(distinct)[:, repeats] * self.factors[:, factors]

    def _features(self, columns: Ints) -> Floats:
        values = read_features(self.null.data, columns)
        if not self.null.data.matrix.holds_genotypes:
            return standardized(values) if self.centred else values
        # Count the minor allele, so that a burden does not depend on how the file was coded.
        major = values.mean(axis=0) > 1
        values[:, major] = 2 - values[:, major]
        means = values.mean(axis=0)
        if self.centred:
            values -= means
        return values * beta_density(means / 2) if self.by_frequency else values
