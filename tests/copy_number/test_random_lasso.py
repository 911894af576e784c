from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.solvers.bootstrap import fit_paths
from pathsieve_tools.fit_model._random_ensemble import Ensemble

DRIVERS = [f"g{j}" for j in range(5)]


def fit(data, model="random-elastic-net", bootstraps=50, **options):
    return registry.tool("fit-model")(data, model=model, bootstraps=bootstraps, **options)


def terms(fitted):
    return fitted.tables["coefficients"].set_index("term")


@pytest.mark.parametrize("l1_ratio", [1, 0.5])
@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize(("rows", "width"), [(30, 120), (200, 40)])
def test_every_bootstrap_fit_is_optimal(rows, width, is_binary, l1_ratio):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, width)) + 2 * rng.normal(size=(rows, 1))
    x[:, 1], x[:, 5] = x[:, 0], x[:, 4]
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    y = 3 * x[:, 4] - 3 * x[:, 6] + 0.2 * rng.normal(size=rows)
    y = (y > np.quantile(y, 0.8)).astype(float) if is_binary else y
    ensemble = Ensemble.of(x, y, is_binary, np.arange(width) < 2, rng.uniform(0.5, 1.5, width), l1_ratio)
    regression, penalties = ensemble.regression, ensemble.penalties()
    counts, subsets = ensemble.draw(np.ones(width + 1), width // 2, 40, rng)
    paths, best, last = fit_paths(regression, counts, subsets, penalties)
    assert ((last >= best + 2) | (last == len(penalties) - 1)).all()  # none ended by failing to converge
    for copies, subset, path, end in zip(counts, subsets, paths, last, strict=True):
        columns, beta, penalty = regression.columns[subset], path[1 : end + 1], penalties[1 : end + 1, None]
        expected = expit(beta @ columns) if is_binary else beta @ columns
        l1, l2 = penalty * regression.l1[subset], regression.ridge[subset] + penalty * regression.l2[subset]
        slope = (copies * (y - expected)) @ columns.T / rows - l2 * beta
        gaps = np.where(beta != 0, np.abs(slope - l1 * np.sign(beta)), np.abs(slope) - l1)
        assert (gaps / penalty).max() < 0.01


def test_draws_follow_importance_and_keep_each_class():
    y = (np.arange(20) < 2).astype(float)
    ensemble = Ensemble.of(np.ones((20, 4)), y, True, np.arange(4) == 0, np.ones(4), 1)
    counts, subsets = ensemble.draw(np.array([0, 0, 3, 1, 0.0]), 1, 4000, np.random.default_rng(0))
    assert (counts @ y == 2).all()
    assert (counts.sum(axis=1) == 20).all()
    np.testing.assert_allclose(
        np.bincount(subsets.ravel(), minlength=5) / 4000, [1, 1, 0.75, 0.25, 0], atol=0.03
    )


@pytest.mark.parametrize("model", ["random-lasso", "random-elastic-net"])
@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_true_genes_are_selected_most_often(kind, model):
    genes = terms(fit(make_cohort(kind, samples=200, effect=1.5), model)).query("kind == 'feature'")
    assert genes.loc[DRIVERS, "selection_frequency"].mean() > 0.85
    assert genes["selection_frequency"].drop(DRIVERS).mean() < 0.5
    assert set(genes["per_sd"].nlargest(5).index) == set(DRIVERS)


def test_few_small_bootstraps_still_give_every_gene_its_chance():
    data = make_cohort("continuous", samples=200, features=200, effect=2)
    assert set(DRIVERS) <= set(terms(fit(data, "random-lasso", bootstraps=20, q1=4, q2=60)).index)


def test_weights_decide_between_twins():
    data = make_cohort("continuous")
    values = data.values()
    values[:, 10] = values[:, 0]
    data = data.with_values(values)
    for favoured, other in (("g0", "g10"), ("g10", "g0")):
        weights = np.where(data.features.index == favoured, 0.5, 1.5)
        found = terms(fit(replace(data, features=data.features.assign(l1_weight=weights)), q1=40, q2=20))
        assert found.at[favoured, "coefficient"] > 2 * found["coefficient"].get(other, 0)


def test_threads_and_units_do_not_change_the_fit():
    data = make_cohort("continuous")
    one = terms(fit(data, threads=1))
    pd.testing.assert_frame_equal(one, terms(fit(data, threads=2)), check_exact=True)
    rescaled = terms(fit(replace(data, samples=data.samples.assign(y=1e9 + 1024 * data.y))))
    np.testing.assert_allclose(rescaled["per_sd"][1:] / 1024, one["per_sd"][1:], atol=2e-3)


def test_the_cutoff_drops_small_terms_but_no_covariate():
    fitted = fit(make_cohort("continuous"), coefficient_cutoff=0.5, tune_l1_ratio=True)
    assert fitted.features.index[fitted.selected].tolist() == DRIVERS
    assert terms(fitted).at["age", "coefficient"] != 0
    assert set(fitted.tables["tuning"]["l1_ratio"]) == {0.2, 0.5, 0.8}


@pytest.mark.parametrize("covariates", [(), ("age",)])
def test_no_features_leave_a_model_of_the_covariates(covariates):
    empty = registry.tool("prefilter")(make_cohort(covariates=covariates), top=0)
    assert terms(fit(empty)).index.tolist() == ["(Intercept)", *covariates]


def test_after_a_filter_and_a_sampler_probabilities_are_calibrated():
    data = registry.tool("split")(make_cohort(samples=400, effect=1.5, prevalence=0.15), test_fraction=0.5)
    data = registry.tool("resample")(registry.tool("prefilter")(data, top=20), method="smote")
    probability = fit(data).tables["predictions"]["probability"]
    assert probability.mean() == pytest.approx(0.15, abs=0.06)
    assert np.corrcoef(probability, data.held_out.y)[0, 1] > 0.5


def test_survival_is_refused():
    with pytest.raises(UserError, match="binary or continuous"):
        fit(make_cohort("survival"))


def test_the_cutoff_spares_a_signal_that_many_genes_share():
    data = make_cohort("continuous", samples=200, features=150, covariates=())
    values = data.values() + 20 * np.random.default_rng(1).normal(size=(200, 1))
    data = replace(data.with_values(values), samples=data.samples.assign(y=values.mean(axis=1)))
    predictions = fit(data.holding_out(np.arange(200) < 150)).tables["predictions"]
    assert (predictions["observed"] - predictions["predicted"]).std() < 0.02 * data.y.std()
