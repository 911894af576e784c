"""How one column of values is set against the outcome: by least squares, or by Cox's model."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Covariates, Dataset
from pathsieve.declare import Context
from pathsieve.modeling.nulls import FittedNull, UntestableError, fit_covariates, testable_samples
from pathsieve.settests.likelihoods import Cox
from pathsieve.settests.null_models import orthonormal
from pathsieve.settests.single_terms import fit_each
from pathsieve.stats.membership import membership
from pathsieve.stats.moderation import moderated_variances
from pathsieve.stats.multiplicity import from_log, log_q_values, log_two_sided

_CACHED_VALUES = 2**15  # few enough fits at a time to stay in the processor's cache


@dataclass(frozen=True)
class Estimates:
    effects: Floats
    errors: Floats
    statistics: Floats
    freedom: Floats  # infinite for normal scores

    def log_p(self) -> Floats:
        return log_two_sided(self.statistics, self.freedom)

    def table(self) -> pd.DataFrame:
        """Effects with their 95% intervals, and p- and q-values."""
        distinct, places = np.unique(self.freedom, return_inverse=True)
        reach, log_p = special.stdtrit(np.minimum(distinct, 1e9), 0.975)[places] * self.errors, self.log_p()
        return pd.DataFrame(
            {
                "effect": self.effects,
                "low": self.effects - reach,
                "high": self.effects + reach,
                "statistic": self.statistics,
                "p_value": from_log(log_p),
                "q_value": from_log(log_q_values(log_p)),
            }
        )


class Contrast(Protocol):
    data: Dataset  # the samples that are tested
    residuals: Floats  # the outcome's, with variance 1, in the coordinates of `whiten`
    freedom: float
    estimated_variance: bool

    def whiten(self, columns: Floats) -> Floats:
        """Centred columns, with the covariates removed."""

    def regress(self, columns: Floats, whitened: Floats) -> Floats:
        """Rows of what `estimates` needs to know of these standardised columns."""

    def estimates(self, regressed: Floats, spreads: Floats, assays: list[Ints]) -> Estimates:
        """For columns with these SDs. Those of one assay borrow strength from one another."""


def contrast_for(train: Dataset, context: Context) -> Contrast:
    real = train.real
    if not real.kind.is_censored:
        groups = pd.factorize(real.groups)[0]
        # Most people gave a sample of each kind, so each is their own control.
        if (pd.Series(real.y).groupby(groups).nunique() > 1).mean() >= 0.5:
            context.say(f"samples are compared within each {real.design.group!r} group")
            return LeastSquares(real, groups)
        return LeastSquares(testable_samples(train, context), None)
    tested = testable_samples(train, context)
    null = fit_covariates(tested, Covariates.learn(tested))
    for note in null.notes:
        context.warn(note)
    return ProportionalHazards(null)


class LeastSquares:
    """Each column's regression on the outcome and the covariates, within `groups` if there are any."""

    estimated_variance = True

    def __init__(self, data: Dataset, groups: Ints | None) -> None:
        self.data, self._groups, samples = data, groups, len(data.samples)
        if np.ptp(data.y) == 0:
            raise UntestableError("the outcome does not vary")
        if groups is not None:
            self._sizes = np.bincount(groups)
            self._members = membership(np.split(np.argsort(groups), np.cumsum(self._sizes)[:-1]), samples)
        covariates = Covariates.learn(data).encode(data)
        covariates -= covariates.mean(axis=0)
        within = self._within_groups(covariates)
        varying = np.linalg.norm(within, axis=0) > 1e-9 * np.linalg.norm(covariates, axis=0)
        self._basis = orthonormal(within[:, varying], 1e-9)
        self.freedom = samples - (1 if groups is None else len(self._sizes)) - self._basis.shape[1] - 1
        if self.freedom < 2:
            raise UntestableError(
                f"{samples} samples are too few for {covariates.shape[1]} covariate columns"
            )
        left = self.whiten((data.y - data.y.mean())[:, None])[:, 0]
        if left @ left < 1e-12 * samples * data.y.var():
            raise UntestableError("the covariates predict the outcome perfectly")
        self._length = float(np.linalg.norm(left))
        self._direction = left / self._length
        self.residuals = self._direction * np.sqrt(self.freedom + 1)

    def _within_groups(self, columns: Floats) -> Floats:
        if self._groups is None:
            return columns
        return columns - (self._members @ columns / self._sizes[:, None])[self._groups]

    def whiten(self, columns: Floats) -> Floats:
        within = self._within_groups(columns)
        return within - self._basis @ (self._basis.T @ within) if self._basis.size else within

    def regress(self, columns: Floats, whitened: Floats) -> Floats:
        along, squares = self._direction @ whitened, np.einsum("ij,ij->j", whitened, whitened)
        return np.array(
            [along / self._length, np.maximum(squares - along**2, 1e-14 * squares) / self.freedom]
        )

    def estimates(self, regressed: Floats, spreads: Floats, assays: list[Ints]) -> Estimates:
        effects, variances = regressed[0] * spreads, regressed[1] * spreads**2
        freedom = np.full(len(effects), float(self.freedom))
        for columns in assays:
            variances[columns], freedom[columns] = moderated_variances(variances[columns], self.freedom)
        errors = np.sqrt(variances) / self._length
        return Estimates(effects, errors, effects / errors, freedom)


class ProportionalHazards:
    """Cox's regression on each column and the covariates, with the likelihood-ratio test."""

    estimated_variance = False

    def __init__(self, null: FittedNull) -> None:
        self.data, self.residuals, self._null = null.data, null.model.residuals, null
        self.freedom = len(self.residuals) - null.covariates.shape[1] - 1
        self._basis = orthonormal(null.covariates - null.covariates.mean(axis=0), 1e-9)

    def whiten(self, columns: Floats) -> Floats:
        return self._null.model.whiten(columns)

    def regress(self, columns: Floats, whitened: Floats) -> Floats:
        fit = partial(fit_each, Cox(), self.data.y, self._basis, self._null.model.predictor)
        return np.hstack(
            [fit(part) for part in np.array_split(columns, columns.size // _CACHED_VALUES + 1, 1)]
        )

    def estimates(self, regressed: Floats, spreads: Floats, assays: list[Ints]) -> Estimates:
        slopes, errors, statistics = regressed
        return Estimates(slopes / spreads, errors / spreads, statistics, np.full(len(slopes), np.inf))
