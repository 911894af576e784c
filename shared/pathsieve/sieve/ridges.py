"""Fit the outcome under a prior, at each of several total variances."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.kernels import Kernel, KernelSum
from pathsieve.sieve.modes import Likelihood, Product, mode
from pathsieve.sieve.priors import Prior
from pathsieve.sieve.slopes import Slopes

_INTERCEPT_VARIANCE = 25.0
_VAGUE_VARIANCE = 4.0
_LEAST_COVARIATE_VARIANCE = 0.06
# Odds and hazard ratios grow as the genes explain more, even if the covariates are independent of them.
_COVARIATE_GROWTH = 0.1


@dataclass(frozen=True, eq=False)
class Baseline:
    """The outcome's fit to the covariates alone. Arrays have a column for each class, or just one."""

    likelihood: Likelihood
    fixed: Floats  # the intercept and the covariates' coefficients
    residuals: Floats

    @classmethod
    def fitted(cls, likelihood: Likelihood, covariates: Floats, outputs: int) -> Baseline:
        design = np.column_stack([np.ones(len(covariates)), covariates])
        scaled = design * np.append(_INTERCEPT_VARIANCE, np.full(covariates.shape[1], _VAGUE_VARIANCE))
        duals = mode(
            likelihood, lambda vectors: design @ (scaled.T @ vectors), np.zeros((len(design), outputs))
        )
        fixed = scaled.T @ duals
        return cls(likelihood, fixed, likelihood(design @ fixed)[1])


def ridge_path(cohort: Cohort, baseline: Baseline, prior: Prior, scales: Floats) -> Iterator[Slopes]:
    """An equation for each of the rising `scales`, the prior variance of the genes' part of the predictor.

    The equations add to the baseline's intercept. A covariate's prior variance follows its coefficient in
    the baseline, so that weak ones add little noise.
    """
    terms = Kernel.of(cohort.terms(prior.terms), prior.variances)
    genes = KernelSum([*cohort.kernels, terms], np.append(prior.assays, len(prior.terms) > 0))
    design, intercept = cohort.moderators.T.astype(float), baseline.fixed[0]
    covariates = _LEAST_COVARIATE_VARIANCE + np.square(baseline.fixed[1:]).mean(axis=1) / 2

    def likelihood(predictor: Floats) -> tuple[float, Floats, Product]:
        return baseline.likelihood(predictor + intercept)

    def covariance(scale: float, scaled: Floats, vectors: Floats) -> Floats:
        return scale * genes.times(vectors) + design @ (scaled.T @ vectors)

    duals = np.zeros_like(baseline.residuals)  # times the scale
    for scale in scales:
        scaled = design * np.append(1 + scale, covariates * (1 + _COVARIATE_GROWTH * scale))
        duals = scale * mode(likelihood, partial(covariance, scale, scaled), duals / scale)
        yield Slopes(scaled.T @ duals / scale, _gene_slopes(cohort, prior, terms, duals))


def _gene_slopes(cohort: Cohort, prior: Prior, terms: Kernel, duals: Floats) -> dict[int, Floats]:
    """The genes' coefficients by moderator. A set's mean hands its own to its genes."""
    moderators, columns = cohort.factors(prior.terms)
    of_terms, slopes = terms.coefficients(duals), {}
    for moderator in {0, *moderators.tolist()}:
        own = np.zeros((len(cohort.columns), duals.shape[1]), np.float32)
        own[columns[moderators == moderator]] = of_terms[moderators == moderator]
        slopes[moderator], of_means = np.split(own, [cohort.gene_count])
        used = np.flatnonzero(of_means.any(axis=1))
        if len(used):
            slopes[moderator] += cohort.sets[used].T @ (cohort.mean_scales[used, None] * of_means[used])
    for assay, kernel, share in zip(cohort.assays, cohort.kernels, prior.assays, strict=True):
        if share:
            slopes[0][assay] += share * kernel.coefficients(duals)
    return slopes
