"""The sieve's and the ridges' numbers against dense closed forms and scikit-learn."""

import numpy as np
import pytest
from scipy import linalg, special, stats

from pathsieve.outcomes import BINARY
from pathsieve.sieve import Cohort, Evidence, stacked
from pathsieve.sieve.background import Background
from pathsieve.sieve.kernels import Kernel
from pathsieve.sieve.modes import mode
from pathsieve.sieve.shortlists import EFFECT_VARIANCES
from pathsieve.stats.scaling import standardized
from pathsieve_tools.fit_model.sieve.response import Response

SETS = [np.arange(0, 6), np.arange(4, 12), np.arange(20, 30)]


def correlated(rng, samples, genes):
    return standardized(
        rng.normal(size=(samples, 3)) @ rng.normal(size=(3, genes)) + 2 * rng.normal(size=(samples, genes))
    )


def test_one_effect_has_the_posterior_of_dense_normal_densities():
    rng = np.random.default_rng(0)
    x = correlated(rng, 50, 30)
    y = 0.25 * x[:, :6].sum(axis=1) + rng.normal(size=50)
    candidates = Evidence(Cohort.of(x, np.zeros((50, 0)), SETS), y[:, None], rng).candidates
    axes = candidates.axes
    outcome = axes.standardized(y)
    background = Background.alone(axes, outcome)
    effect = candidates.shortlist(outcome, background, 3).effect(outcome, background)

    free, components = linalg.null_space(np.ones((1, 50))), axes.vectors[:, 1:].astype(float)
    variances = 1 / background.precisions.astype(float)
    null = variances[-1] * np.eye(50) + components * (variances[:-1] - variances[-1]) @ components.T
    means = [standardized(x[:, members].sum(axis=1, keepdims=True)) for members in SETS]
    blocks = [*x.T[:, :, None], *means, *(x[:, members] / np.sqrt(len(members)) for members in SETS)]

    def density(covariance):
        return stats.multivariate_normal(cov=free.T @ covariance @ free).logpdf(free.T @ outcome)

    added = [[size * block @ block.T for size in EFFECT_VARIANCES.ravel()] for block in blocks]
    priors = np.repeat([1 / 90, 1 / 9, 1 / 9], [30, 3, 3])[:, None] / 4
    odds = priors * np.exp([[density(null + each) - density(null) for each in row] for row in added])
    posterior = odds / (1 + odds.sum())
    assert effect.probabilities() == pytest.approx(posterior.sum(axis=1), abs=1e-4)

    def expected(own):
        return free.T @ own @ free @ np.linalg.solve(free.T @ (null + own) @ free, free.T @ outcome)

    fitted = np.einsum("cv,cvn->n", posterior, [[expected(each) for each in row] for row in added])
    assert free.T @ effect.fitted == pytest.approx(fitted, abs=1e-4)


def test_the_background_recovers_the_variance_of_a_diffuse_signal():
    rng = np.random.default_rng(1)
    x = correlated(rng, 400, 300)
    signals = x @ rng.normal(size=(300, 20)) / np.sqrt(300)
    outcomes = signals + rng.normal(size=signals.shape)
    axes = Evidence(Cohort.of(x, np.zeros((400, 0))), outcomes, rng).candidates.axes
    shares = [Background.alone(axes, axes.standardized(each)).diffuse for each in outcomes.T]
    assert np.mean(shares) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("genes", [15, 200])
def test_the_mode_is_scikit_learns_logistic_ridge(genes):
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(2)
    x = correlated(rng, 80, genes)
    y = 1.0 * (rng.random(80) < special.expit(x[:, :3].sum(axis=1)))
    kernel = Kernel.of(x.T.astype(np.float32), np.ones(genes))
    duals = mode(Response(BINARY, 1).likelihood(y), kernel.times, np.zeros((80, 1)))
    theirs = LogisticRegression(fit_intercept=False, tol=1e-10, max_iter=1000).fit(x, y).coef_[0]
    assert np.linalg.norm(kernel.coefficients(duals)[:, 0] - theirs) < 0.03 * np.linalg.norm(theirs)


def test_stacking_finds_the_true_mixture_and_the_true_scale():
    rng = np.random.default_rng(3)
    predictors = rng.normal(size=(2, 5000, 2, 1))
    y = 0.8 * predictors[0, :, 1] + 0.2 * predictors[1, :, 0] + 0.5 * rng.normal(size=(5000, 1))

    def misfit(predictor):
        return 2 * np.square(y - predictor).sum(), 4 * (y - predictor)

    stack = stacked(predictors, misfit, np.array([0.5, 2.0]), np.ones(2))
    assert stack.weights == pytest.approx(np.array([[0, 0.8], [0.2, 0]]), abs=0.02)
