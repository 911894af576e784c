"""Filters, samplers and models on an outcome of three classes."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.modeling import FittedModel
from pathsieve.storage import h5ad
from pathsieve_tools.fit_model import fit_model, rotation
from pathsieve_tools.fit_model.predicting import predictions
from pathsieve_tools.prefilter import prefilter
from pathsieve_tools.resample import resample

PENALIZED = ["ridge", "lasso", "elastic-net", "adaptive-lasso"]
QUICK = {
    "lda": {},
    "svm": {"cost": [1]},
    "knn": {"neighbors": [10, 25]},
    "random-forest": {"trees": [50], "split_features": [2, 3], "out_of_bag": True},
    "extra-trees": {"trees": [50], "split_features": [3]},
    "gradient-boosting": {"trees": [40], "depth": [1]},
    "lightgbm": {"trees": [40], "leaves": [3]},
    "mlp": {"weight_decay": [4], "hidden_units": [4]},
}
SAMPLERS = [name for name in registry.names(registry.SAMPLERS) if name not in ("none", "aegan")]


def cohort(samples=360, features=12, **design):
    return make_cohort("multiclass", samples, features, **design).holding_out(np.arange(samples) % 2 == 0)


def fit(data, model):
    return fit_model(data, model=model, inner_folds=3, threads=1, **QUICK.get(model, {}))


def chances(table):
    return table.filter(like="probability_").to_numpy()


@pytest.mark.parametrize("model", [*PENALIZED, *QUICK])
def test_a_model_learns_every_class_and_predicts_the_same_from_its_file(model, tmp_path):
    data = cohort()
    fitted = fit(data, model)
    found = chances(fitted.tables["predictions"])
    assert roc_auc_score(data.held_out.y, found, multi_class="ovr", average=None).min() > 0.62
    np.testing.assert_allclose(found.mean(axis=0), np.bincount(data.y.astype(int)) / 360, atol=0.07)
    h5ad.write(fitted, tmp_path / "fitted.h5ad")
    stored = FittedModel.of(h5ad.read(tmp_path / "fitted.h5ad"))
    np.testing.assert_allclose(chances(predictions(data.held_out, stored)), found)


@pytest.mark.parametrize("model", ["adaptive-lasso", "svm"])
def test_with_no_term_a_model_gives_each_class_its_share(model):
    data = cohort(covariates=())
    found = chances(fit(prefilter(data, top=0), model).tables["predictions"])
    np.testing.assert_allclose(found[0], np.bincount(data.training.y.astype(int)) / 180, atol=1e-4)


def test_the_lasso_gives_each_class_its_own_genes():
    table = fit(cohort(1600, 20), "lasso").tables["coefficients"].query("kind == 'feature'")
    for label, first in (("middling", 0), ("rare", 5)):
        strongest = table[table["class"] == label].nlargest(5, "coefficient")["term"]
        assert set(strongest) == {f"g{j}" for j in range(first, first + 5)}


def test_rotating_wide_data_leaves_ridge_the_same(monkeypatch):
    data = cohort(90, 400)
    plain = chances(fit(data, "ridge").tables["predictions"])
    monkeypatch.setattr(rotation, "_MOST_CELLS", 0)
    np.testing.assert_allclose(chances(fit(data, "ridge").tables["predictions"]), plain, atol=1e-3)


@pytest.mark.parametrize("model", ["logistic", "random-lasso", "generalized-ridge"])
def test_a_model_that_cannot_apply_says_so(model):
    with pytest.raises(UserError, match="this one is multiclass"):
        fit(cohort(), model)


@pytest.mark.parametrize("method", ["correlation", "kendall", "mi"])
def test_a_loud_class_does_not_take_all_the_filters_places(method):
    data = make_cohort("multiclass", 400, 60, effect=0)
    values = data.values()
    values[data.y == 1, :30] += 10
    values[data.y == 2, 30:33] += 2.5
    assert {30, 31, 32} < set(prefilter(data.with_values(values), method=method, top=12).candidates)


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_sampler_evens_the_classes_with_parents_of_one_class(method):
    data = cohort().training
    result = resample(data, method=method)
    before, after = (np.bincount(each.fitting.y.astype(int)) for each in (data, result))
    if method in ("smote-tomek", "smote-enn", "enn", "allknn", "tomek"):
        assert after.min() >= 2 and after[0] < before[0] and (after[2] == before[2] or "smote" in method)
    else:
        assert set(after) == {before.min() if method in ("rus", "near-miss") else before.max()}
    for row in result.samples[result.samples["synthetic"]].itertuples():
        assert set(data.samples["y"][row.parents.split("; ")]) == {row.y}


def test_the_number_of_neighbours_is_searched_for_the_smallest_class():
    assert resample(cohort(80), neighbors="auto").steps[-1].chosen["neighbors"] in range(1, 8)
    tiny = cohort().training
    tiny = tiny.take((tiny.y < 2) | (np.cumsum(tiny.y == 2) == 1))
    with pytest.raises(UserError, match="'rare' has 1 training sample"):
        resample(tiny)


@pytest.mark.slow
@pytest.mark.parametrize("method", SAMPLERS)
def test_shuffled_classes_score_chance_after_any_sampler(method):
    scores, means = [], []
    for seed in range(3):
        data = make_cohort("multiclass", 700, 60, seed=seed).holding_out(np.arange(700) >= 120)
        shuffled = np.random.default_rng(seed).permutation(data.samples["y"])
        data = replace(data, samples=data.samples.assign(y=shuffled))
        found = chances(fit(resample(prefilter(data, top=20), method=method), "ridge").tables["predictions"])
        scores.append(roc_auc_score(data.held_out.y, found, multi_class="ovr"))
        means.append(found.mean(axis=0) - np.bincount(data.training.y.astype(int)) / 120)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.035)
    assert np.abs(np.mean(means, axis=0)).max() < 0.04
