import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit
from statsmodels.duration.hazard_regression import PHReg

from pathsieve.settests import null_models
from pathsieve.settests.null_models import fit_null, main_effect_factor


def cohort(genes, samples=90, seed=0):
    rng = np.random.default_rng(seed)
    expression, covariates = rng.normal(size=(samples, genes)), rng.normal(size=(samples, 2))
    expression += rng.normal(size=(samples, 1))
    signal = 2 * expression @ rng.normal(size=genes) / np.sqrt(genes) + covariates[:, 0]
    return rng, expression, covariates, signal


def projection(covariance, design):
    inverse = np.linalg.inv(covariance)
    return inverse - inverse @ design @ np.linalg.solve(design.T @ inverse @ design, design.T @ inverse)


def restricted_deviance(response, covariance, design, free_scale):
    squares = response @ projection(covariance, design) @ response
    information = design.T @ np.linalg.solve(covariance, design)
    misfit = (len(design) - design.shape[1]) * np.log(squares) if free_scale else squares
    return misfit + np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1]


@pytest.mark.parametrize("genes", [15, 200])
@pytest.mark.parametrize("outcome", ["continuous", "binary"])
def test_mixed_model_is_the_reml_fit_written_out_in_full(outcome, genes):
    rng, expression, covariates, signal = cohort(genes)
    continuous = outcome == "continuous"
    y = signal + rng.normal(size=90) if continuous else 1.0 * (rng.random(90) < expit(signal))
    factor = main_effect_factor(np.array_split(expression, 4, axis=1))
    assert factor.shape[1] <= min(genes, 90)
    null = fit_null(y, outcome, covariates, factor)

    mean = expit(null.predictor)
    noise = np.ones(90) if continuous else 1 / (mean * (1 - mean))
    working = y if continuous else null.predictor + (y - mean) * noise
    design, kernel = np.column_stack([np.ones(90), covariates]), expression @ expression.T / genes
    best = minimize_scalar(
        lambda t: restricted_deviance(working, np.diag(noise) + np.exp(t) * kernel, design, continuous),
        bounds=(-5, 5),
    )
    expected = projection(np.diag(noise) + np.exp(best.x) * kernel, design)
    whitening = null.whiten(np.eye(90))
    np.testing.assert_allclose(whitening.T @ whitening, expected, atol=1e-3)
    scores = whitening.T @ null.residuals
    np.testing.assert_allclose(scores * np.sqrt(null.dispersion), expected @ working, atol=2e-3)
    if not continuous:
        assert scores @ scores == pytest.approx(np.sum(whitening**2))


def test_cox_scores_and_information_match_statsmodels_with_ties():
    rng, expression, covariates, signal = cohort(3)
    y = np.column_stack([np.ceil(4 * rng.exponential(np.exp(-signal / 3))), rng.random(90) < 0.7])
    y[0] = 0.5, 0  # censored before the first event
    null = fit_null(y, "survival", covariates)

    slopes = PHReg(y[:, 0], covariates, y[:, 1], ties="breslow").fit().params
    full = PHReg(y[:, 0], np.hstack([covariates, expression]), y[:, 1], ties="breslow")
    at_null = np.concatenate([slopes, np.zeros(3)])
    whitened = null.whiten(expression)
    np.testing.assert_allclose(whitened.T @ null.residuals, full.score(at_null)[2:], rtol=1e-6)
    efficient = np.linalg.inv(np.linalg.inv(-full.hessian(at_null))[2:, 2:])
    np.testing.assert_allclose(whitened.T @ whitened, efficient, rtol=1e-6)


def test_covariates_may_repeat_be_constant_or_have_any_units():
    rng, expression, covariates, signal = cohort(4)
    y = 1.0 * (rng.random(90) < expit(signal))
    untidy = np.column_stack([covariates * [1e9, 1e-9], covariates[:, 0] + 5, np.full(90, 0.1)])
    tidy, other = fit_null(y, "binary", covariates), fit_null(y, "binary", untidy)
    np.testing.assert_allclose(other.whiten(expression), tidy.whiten(expression), atol=1e-7)


@pytest.mark.parametrize("outcome", ["binary", "survival"])
@pytest.mark.parametrize(("genes", "copies"), [(200, 1), (500, 1), (3, 40)])
def test_a_sketched_null_gives_the_scores_of_the_decomposed_one(outcome, genes, copies, monkeypatch):
    rng, expression, covariates, signal = cohort(genes, samples=400)
    y = (rng.random(400) < expit(signal - 1)) * 1.0
    if outcome == "survival":
        y = np.column_stack([rng.exponential(np.exp(-signal / 2)), rng.random(400) < 0.7])
    factor = main_effect_factor([expression - expression.mean(axis=0)] * copies)

    def z_scores():
        null = fit_null(y, outcome, covariates, factor)
        assert null.converged
        whitened = null.whiten(expression * covariates[:, :1])
        return null.residuals @ whitened / np.linalg.norm(whitened, axis=0)

    decomposed = z_scores()
    monkeypatch.setattr(null_models, "_WIDEST_DECOMPOSED", 100)
    assert 0 < np.abs(z_scores() - decomposed).max() < 0.05
