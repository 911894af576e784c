"""What must hold on any data: optimality, indifference to the route, and honest reports of failure."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse, special

from pathsieve.errors import UserError
from pathsieve.solvers import (
    Accuracy,
    ElasticNet,
    Fold,
    Groups,
    Ridge,
    cross_validate,
    cross_validate_ridge,
    fit_path,
    loss_of,
    ridges,
    tuning,
)
from pathsieve.solvers.losses import curve, evaluate
from pathsieve.solvers.path import Tracer

KINDS = ("continuous", "binary", "survival")
TIGHT = Accuracy(tolerance=1e-7, stop_when_saturated=False)


def cohort(kind, n=60, p=90, seed=0, strength=1.0):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    signal = strength * (z[:, 2] - z[:, 3] + z[:, 4] - z[:, 5])
    x = z * rng.uniform(0.1, 10, p) + rng.normal(0, 20, p)
    if kind == "multiclass":
        return x, 1.0 * (np.outer(signal, [-1, 0, 0.2, 1]) + rng.gumbel(size=(n, 4))).argmax(axis=1)
    if kind == "survival":
        times = np.ceil(5 * rng.exponential(np.exp(-signal)))
        return x, np.column_stack([times, rng.random(n) < 0.8])
    return x, signal + rng.normal(size=n) if kind == "continuous" else 1.0 * (signal > rng.logistic(size=n))


def overlapping(p, count=300, seed=0):
    """Mostly small sets of the columns from the third on, and some with more genes than there are rows."""
    rng = np.random.default_rng(seed)
    matrix = np.zeros((p, count), bool)
    for group, size in enumerate(rng.choice([1, 3, 5, 8, 20, 40, p - 2], count)):
        matrix[2 + rng.permutation(p - 2)[:size], group] = True
    return matrix


def folds_of(make_design, x, y, count=5):
    def fold(held_out):
        return Fold(make_design(x[~held_out]), y[~held_out], x[held_out], y[held_out])

    return [partial(fold, np.arange(len(y)) % count == k) for k in range(count)]


def residuals_by_definition(kind, y, predictor):
    if kind == "multiclass":
        return (y[:, None] == np.arange(predictor.shape[1])) - special.softmax(predictor, axis=1)
    if kind != "survival":
        return y - (predictor if kind == "continuous" else 1 / (1 + np.exp(-predictor)))
    at_risk = (y[:, 0] >= y[:, [0]]) * np.exp(predictor)
    return y[:, 1] - y[:, 1] @ (at_risk / at_risk.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("mcp", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_group_fits_are_stationary(kind, mcp, seed):
    x, y = cohort(kind, seed=seed, strength=0.5 + seed)
    members = overlapping(x.shape[1], seed=seed)
    design = Groups(x, sparse.csc_array(members), np.arange(x.shape[1]) < 2, mcp=mcp)
    penalties = Tracer(design, y, kind).largest_penalty * np.geomspace(1, 0.6 if mcp else 0.2, 12)
    path = fit_path(design, y, kind, penalties, Accuracy(tolerance=1e-5))
    assert path.converged.all() and not path.block_norms[0].any() and path.block_norms[1].any()

    centred, n = x - x.mean(axis=0), len(y)
    inverses = [np.linalg.pinv(centred[:, group], 1e-9) for group in members.T]
    projectors = np.array(
        [centred[:, group] @ inverse for group, inverse in zip(members.T, inverses, strict=True)]
    )
    weights = np.sqrt(np.trace(projectors, axis1=1, axis2=2))
    for place in np.flatnonzero(~path.saturated):
        residuals = residuals_by_definition(kind, y, path.predict(x)[:, place])
        np.testing.assert_allclose(
            residuals @ np.column_stack([np.ones(n), centred[:, :2]]) / n, 0, atol=1e-5
        )
        norms = np.zeros(len(weights))
        norms[path.blocks] = path.block_norms[place]
        slopes = np.maximum(penalties[place] * weights - mcp * norms / (12 if kind == "binary" else 3), 0)
        scores = np.linalg.norm(projectors @ residuals, axis=1) / np.sqrt(n)
        np.testing.assert_allclose(scores[norms > 0], slopes[norms > 0], atol=2e-5)
        assert (scores <= slopes + 2e-5).all()


@pytest.mark.parametrize("kind", [*KINDS, "multiclass"])
def test_no_column_outside_the_working_set_is_missed(kind):
    x, y = cohort(kind, p=3000)
    weights = np.random.default_rng(1).uniform(0.5, 2, x.shape[1])
    weights[2] = np.inf
    path = fit_path(ElasticNet(x, weights, 0.1), y, kind)
    assert path.converged.all() and 2 not in path.columns
    standardized = (x - x.mean(axis=0)) / x.std(axis=0)
    for place in np.flatnonzero(~path.saturated)[::7]:
        scores = residuals_by_definition(kind, y, path.predict(x)[:, place]).T @ standardized / len(y)
        left_out = path.coefficients()[place].T == 0
        assert (np.abs(scores) <= 1.02 * path.penalties[place] * weights)[left_out].all()


@pytest.mark.parametrize("shape", [(30, 200), (200, 30)])
def test_ridge_equals_its_closed_form(shape):
    x, y = cohort("continuous", *shape)
    l2 = np.r_[0, 0, np.linspace(0.5, 2, shape[1] - 2)]
    centred = x - x.mean(axis=0)
    expected = np.linalg.solve(
        centred.T @ centred / len(y) + np.diag(0.3 * l2 / y.std()), centred.T @ y / len(y)
    )
    path = fit_path(Ridge(x, l2, rescale=False), y, "continuous", [0.3], TIGHT)
    np.testing.assert_allclose(path.coefficients()[0], expected, atol=1e-7)


@pytest.mark.parametrize("route", ["rotated", "iterative"])
@pytest.mark.parametrize("kind", [*KINDS, "multiclass"])
def test_ridge_on_shared_rows_is_ridge_in_each_fold(kind, route, monkeypatch):
    x, y = cohort(kind, n=150, p=300)
    x, l2 = x / x.std(axis=0), np.r_[0, 0, np.inf, np.linspace(0.5, 2, 297)]
    if route == "iterative":
        monkeypatch.setattr(ridges, "_MOST_AXES", 0)
    held_out = [np.arange(150) % 3 == k for k in range(3)]
    found = cross_validate_ridge(
        x, l2, y, kind, [(np.flatnonzero(~h), np.flatnonzero(h)) for h in held_out], 2.5
    )
    make, best = partial(Ridge, l2=l2, rescale=False, prior_sd=2.5), found.choose()
    expected = cross_validate(make(x), y, kind, folds_of(make, x, y, 3), found.path.penalties)
    assert found.usable.all() and best < len(found.errors) - 1
    np.testing.assert_allclose(found.errors[: best + 1], expected.errors[: best + 1], rtol=0.01)
    ours, theirs = (each.path.predict(x)[:, best] for each in (found, expected))
    assert np.abs(ours - theirs).mean() < 0.03 * theirs.std()


def test_a_design_on_some_rows_is_the_design_of_those_rows():
    x, y = cohort("binary")
    rows, l1 = np.flatnonzero(np.arange(60) % 4), 1.0 * (np.arange(90) > 0)
    shared, copied = (
        fit_path(each, y[rows], "binary") for each in (ElasticNet(x, l1, rows=rows), ElasticNet(x[rows], l1))
    )
    np.testing.assert_allclose(shared.coefficients(), copied.coefficients(), atol=1e-6)


def designs(p):
    membership = sparse.csc_array(overlapping(p, 40))
    return {"lasso": ElasticNet, "ridge": Ridge, "groups": partial(Groups, membership=membership)}


@pytest.mark.parametrize("name", ["lasso", "ridge", "groups"])
@pytest.mark.parametrize("kind", [*KINDS, "multiclass"])
def test_a_penalty_gives_one_solution_alone_or_in_any_path(kind, name):
    x, y = cohort(kind)
    design = designs(x.shape[1])[name](x)
    automatic = fit_path(design, y, kind)
    assert automatic.values[30].any()
    np.testing.assert_allclose(
        fit_path(design, y, kind, automatic.penalties).values, automatic.values, atol=1e-9
    )
    within = fit_path(design, y, kind, automatic.penalties[:31], TIGHT).predict(x)[:, 30]
    for penalties in (automatic.penalties[[30]], automatic.penalties[[0, 29, 30]] * [50, 1, 1]):
        np.testing.assert_allclose(
            fit_path(design, y, kind, penalties, TIGHT).predict(x)[:, -1], within, atol=1e-4
        )


@pytest.mark.parametrize("kind", KINDS)
def test_mcp_reaches_the_same_solution_alone(kind):
    x, y = cohort(kind, n=150)
    design = Groups(x, sparse.csc_array(overlapping(x.shape[1], 40)), mcp=True)
    path = fit_path(
        design, y, kind, Tracer(design, y, kind).largest_penalty * design.grid_step ** np.arange(15), TIGHT
    )
    alone = fit_path(design, y, kind, path.penalties[-1:], TIGHT)
    np.testing.assert_allclose(alone.predict(x)[:, 0], path.predict(x)[:, -1], atol=1e-4)


@pytest.mark.parametrize("name", ["lasso", "ridge", "groups"])
def test_constant_columns_get_zero_and_move_nothing_else(name):
    x, y = cohort("binary")
    x[:, 6:9] = [0.0, 0.1, 1e9]
    x[:, 9] = np.arange(len(y)) == 0  # constant only in the first fold
    members = overlapping(x.shape[1], 40)
    members[:, :2] = False
    members[6:9, 0] = members[9, 1] = True
    varying = x.std(axis=0) > 1e-6

    def tuned(columns):
        make = partial(Groups, membership=members[columns]) if name == "groups" else designs(50)[name]
        return cross_validate(make(x[:, columns]), y, "binary", folds_of(make, x[:, columns], y))

    with_them, without = tuned(slice(None)), tuned(varying)
    assert with_them.usable.all() and not with_them.path.coefficients()[:, ~varying].any()
    np.testing.assert_allclose(with_them.errors, without.errors, rtol=1e-6)


def test_nearly_identical_covariates_converge():
    x, y = cohort("binary")
    x[:, 1] = x[:, 0] + 1e-3 * np.random.default_rng(0).normal(size=len(y))
    make = partial(Groups, membership=overlapping(x.shape[1], 40), unpenalized=np.arange(x.shape[1]) < 2)
    result = cross_validate(make(x), y, "binary", folds_of(make, x, y))
    assert result.usable.all() and not result.doubt()


def test_failed_fits_are_recorded_reported_and_never_chosen():
    x, y = cohort("continuous", strength=5)
    folds = folds_of(ElasticNet, x, y)
    sound = cross_validate(ElasticNet(x), y, "continuous", folds)
    starved = cross_validate(ElasticNet(x), y, "continuous", folds, accuracy=Accuracy(max_sweeps=4))
    assert starved.converged.shape == (5, len(starved.errors)) and not starved.usable[-1]
    assert starved.usable[starved.choose()] and starved.choose() < sound.choose()
    assert "did not converge" in starved.doubt() and not sound.doubt()

    hopeless = cross_validate(
        ElasticNet(x), y, "continuous", folds, np.array([1e-3]), accuracy=Accuracy(max_sweeps=1)
    )
    with pytest.raises(UserError, match="did not converge at any penalty"):
        hopeless.choose()


def test_the_grid_grows_while_the_error_falls_and_ends_early_on_noise():
    x, y = cohort("continuous", n=200, p=20, strength=100)
    assert cross_validate(ElasticNet(x), y, "continuous", folds_of(ElasticNet, x, y)).choose() > 100
    x, y = cohort("continuous", strength=0)
    assert len(cross_validate(ElasticNet(x), y, "continuous", folds_of(ElasticNet, x, y)).errors) < 100


def test_the_longer_steps_for_tall_data_find_as_good_a_penalty(monkeypatch):
    x, y = cohort("binary", n=1000, p=40)
    fine = cross_validate(ElasticNet(x), y, "binary", folds_of(ElasticNet, x, y))
    monkeypatch.setattr(tuning, "_TALL", 1000)
    coarse = cross_validate(ElasticNet(x), y, "binary", folds_of(ElasticNet, x, y))
    assert coarse.usable.all() and len(coarse.errors) < len(fine.errors) / 2
    assert coarse.errors.min() == pytest.approx(fine.errors.min(), rel=1e-3)


def test_threads_and_dropped_folds_change_nothing(monkeypatch):
    x, y = cohort("survival")
    members = overlapping(x.shape[1], 40)
    make = partial(Groups, membership=members[:, members.sum(axis=0) <= 20])
    kept = cross_validate(make(x), y, "survival", folds_of(make, x, y), accuracy=TIGHT)
    monkeypatch.setattr(tuning, "_MEMORY_SHARE", 0)
    dropped = cross_validate(make(x), y, "survival", folds_of(make, x, y), threads=2, accuracy=TIGHT)
    np.testing.assert_allclose(dropped.errors, kept.errors, rtol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_unpenalized_fit_and_information_match_statsmodels(kind):
    import statsmodels.api as sm

    x, y = cohort(kind, n=120, p=6, strength=0.4)
    if kind == "survival":
        expected, terms = sm.PHReg(y[:, 0], x, y[:, 1], ties="breslow").fit(), slice(None)
    else:
        family = sm.families.Binomial() if kind == "binary" else sm.families.Gaussian()
        expected, terms = sm.GLM(y, sm.add_constant(x), family).fit(scale=1.0), slice(1, None)
    path = fit_path(ElasticNet(x, l1=0.0), y, kind, np.ones(1), Accuracy(tolerance=1e-6))
    np.testing.assert_allclose(path.coefficients()[0], expected.params[terms], rtol=1e-5)
    loss, curvature, curved = loss_of(y, kind), np.zeros((2, len(x))), np.empty(x.T.shape)
    evaluate(loss, path.predict(x)[:, 0].copy(), np.empty(len(x)), curvature)
    curve(loss, curvature, x.T.copy(), curved)
    np.testing.assert_allclose(np.sqrt(np.diag(np.linalg.inv(curved @ x))), expected.bse[terms], rtol=1e-4)


def test_the_prior_keeps_a_separating_covariate_finite():
    x, y = cohort("binary")
    x[:, 0] = y
    path = fit_path(ElasticNet(x, 1.0 * (np.arange(x.shape[1]) > 0), prior_sd=2.5), y, "binary")
    assert path.converged.all() and 5 < path.coefficients()[:, 0].max() < 15


@pytest.mark.parametrize("make", [ElasticNet, Ridge])
def test_a_level_of_one_sample_has_the_prior_on_its_step(make):
    x, y = cohort("binary", n=120)
    x[:, 0] = np.arange(120) == y.argmax()
    design = make(x, 1.0 * (np.arange(x.shape[1]) > 1), prior_sd=2.5)
    path = fit_path(design, y, "binary", np.array([1e6]), TIGHT)
    doubt = residuals_by_definition("binary", y, path.predict(x)[:, 0])[y.argmax()]
    assert path.coefficients()[0, 0] == pytest.approx(2.5**2 * doubt, rel=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_degenerate_problems_give_the_null_model(kind):
    x, y = cohort(kind)
    no_groups = partial(Groups, membership=np.ones((3, 1)))
    for make, columns in [(ElasticNet, 0), (Ridge, 0), (ElasticNet, 3), (Ridge, 3), (no_groups, 3)]:
        constant = np.ones((len(y), columns))
        result = cross_validate(make(constant), y, kind, folds_of(make, constant, y))
        assert result.usable.all() and not result.path.values.any()
    for make in designs(x.shape[1]).values():
        path = fit_path(make(x), np.zeros_like(y), kind)
        assert np.abs(path.values).max(initial=0) < 1e-6


def test_many_classes_with_no_column_get_their_shares_even_if_a_fold_lacks_one():
    y, x = np.repeat([0.0, 1, 2], [30, 19, 1]), np.ones((50, 2))
    for make in (ElasticNet, Ridge):
        result = cross_validate(make(x), y, "multiclass", folds_of(make, x, y))
        assert result.usable.all() and np.isfinite(result.errors).all()
        np.testing.assert_allclose(special.softmax(result.path.intercepts[0]), [0.6, 0.38, 0.02], atol=1e-6)


@pytest.mark.parametrize("kind", [*KINDS, "multiclass"])
def test_a_tangent_curves_as_the_residuals_change(kind):
    y = cohort(kind)[1]
    loss = loss_of(y, kind)
    predictor, move = np.random.default_rng(0).normal(size=(2, len(y), loss.outputs)).squeeze()
    before, after = (residuals_by_definition(kind, y, predictor + step * move) for step in (-1e-5, 1e-5))
    np.testing.assert_allclose(loss.at(predictor).curve(move), (before - after) / 2e-5, atol=1e-7)


def test_cox_loss_survives_huge_predictors():
    y = np.array([[1.0, 1], [2, 1], [3, 1]])
    loss = loss_of(y, "survival")
    assert loss.deviance(np.array([2000.0, 0, -2000])) == 0
    assert loss.deviance(np.array([-2000.0, 0, 2000])) == pytest.approx(12000)


@pytest.mark.parametrize("kind", KINDS)
def test_many_rows_of_strongly_correlated_columns_need_few_sweeps(kind):
    x, y = cohort(kind, n=1500, p=60)
    x = x / x.std(axis=0) + 3 * np.random.default_rng(1).normal(size=(len(x), 1))
    path = fit_path(ElasticNet(x), y, kind, accuracy=Accuracy(max_sweeps=1500))
    assert path.converged.all()
    scores = residuals_by_definition(kind, y, path.predict(x)[:, -1]) @ x / (len(x) * x.std(axis=0))
    assert np.abs(scores).max() == pytest.approx(path.penalties[-1], rel=0.01)
