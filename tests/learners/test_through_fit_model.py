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
from pathsieve_tools.resample import resample

TREES = ["random-forest", "extra-trees", "gradient-boosting", "lightgbm"]
NONLINEAR = ["svm", "knn", *TREES, "mlp"]
MODELS = ["logistic", "lda", *NONLINEAR]
EVERY = [(model, "binary") for model in MODELS] + [(model, "continuous") for model in NONLINEAR]


def cohort(kind="binary", samples=240, features=10, **design):
    return make_cohort(kind, samples, features, **design).holding_out(np.arange(samples) % 3 == 0)


def fit(data, model, threads=1, **options):
    quick = {"trees": [60]} if model in TREES else {"weight_decay": [4]} if model == "mlp" else {}
    return fit_model(data, model=model, inner_folds=3, threads=threads, **(quick | options))


def scores(table):
    return table["probability" if table["probability"].notna().any() else "predicted"].to_numpy(float)


@pytest.mark.parametrize(("model", "kind"), EVERY)
def test_it_learns_and_predicts_the_same_from_a_file_alone_or_on_two_threads(model, kind, tmp_path):
    data = cohort(kind)
    fitted = fit(data, model)
    predicted, y = scores(fitted.tables["predictions"]), data.held_out.y
    assert roc_auc_score(y, predicted) > 0.7 if kind == "binary" else np.var(y - predicted) < 0.65 * np.var(y)
    assert fitted.steps[-1].warnings == []

    h5ad.write(fitted, tmp_path / "fitted.h5ad")
    state = FittedModel.of(h5ad.read(tmp_path / "fitted.h5ad"))
    assert ("keeps_patient_values" in fitted.steps[-1].roles) == (model in ("svm", "knn"))
    np.testing.assert_allclose(scores(predictions(data.held_out, state)), predicted, rtol=1e-12)
    alone = data.take(np.arange(240) == 3)
    np.testing.assert_allclose(scores(predictions(alone, state)), predicted[1], rtol=1e-10)
    np.testing.assert_allclose(
        scores(fit(data, model, threads=2).tables["predictions"]), predicted, rtol=1e-9
    )


@pytest.mark.parametrize("columns", ["none", "constant", "a category"])
@pytest.mark.parametrize(("model", "kind"), EVERY)
def test_with_no_informative_column_it_predicts_about_the_mean(model, kind, columns):
    data = cohort(kind, samples=150, covariates=["sex"] * (columns == "a category"))
    data = replace(
        data.with_values(np.ones((150, 10))), features=data.features.assign(selected=columns != "none")
    )
    predicted, y = scores(fit(data, model).tables["predictions"]), data.training.y
    assert len(np.unique(predicted.round(9))) <= 1 + (columns == "a category")
    assert np.abs(predicted - y.mean()).max() < 0.4 * y.std()


@pytest.mark.parametrize("model", MODELS)
def test_two_separated_cases_after_smote_give_finite_probabilities(model):
    data = make_cohort(samples=40, features=50, prevalence=0.1)
    cases = np.flatnonzero(data.y)
    data = data.with_values(data.values() + 5 * data.y[:, None])
    data = data.holding_out(np.isin(np.arange(40), [*cases[:2], *np.flatnonzero(data.y == 0)[:6]]))
    predicted = scores(fit(resample(data), model).tables["predictions"])
    assert ((predicted > 0) & (predicted < 1)).all()
    assert roc_auc_score(data.held_out.y, predicted) > 0.7


@pytest.mark.parametrize("model", TREES)
def test_importance_finds_the_genes_that_matter(model):
    table = fit(cohort("continuous", samples=450), model).tables["importances"]
    assert set(table.nlargest(5, "importance")["term"]) == {f"g{j}" for j in range(5)}


def test_a_forest_with_a_patient_in_each_leaf_cannot_be_shared():
    with pytest.raises(UserError, match="cannot be shared"):
        registry.tool("share")(fit(cohort("continuous", samples=60), "extra-trees", min_leaf=1))


def test_out_of_bag_error_is_not_flattered_by_synthetic_rows():
    noise = resample(cohort(effect=0, prevalence=0.15, features=40), method="smote")
    share = noise.training.real.y.mean()
    chance = -2 * (share * np.log(share) + (1 - share) * np.log(1 - share))
    assert fit(noise, "random-forest", out_of_bag=True).tables["tuning"]["loss"].min() > 0.95 * chance


@pytest.mark.parametrize("model", ["svm", "knn", "lda"])
def test_rotating_wide_data_leaves_the_model_the_same(model, monkeypatch):
    data = cohort(samples=90, features=400)
    data = data.with_values(data.values() + 0.3 * data.y[:, None])
    options = {"svm": {"cost": [1]}, "knn": {"neighbors": [7]}, "lda": {"shrinkage": [0.5]}}[model]
    options |= {"gamma": [0.002]} if model == "svm" else {}
    plain = fit(data, model, **options)
    monkeypatch.setattr(rotation, "_MOST_CELLS", 0)
    rotated = fit(data, model, **options)
    # The inner folds, and so the calibration, scale their columns differently; the order must hold.
    orders = [scores(each.tables["predictions"]).round(9).argsort(kind="stable") for each in (plain, rotated)]
    np.testing.assert_array_equal(*orders)


@pytest.mark.parametrize("model", NONLINEAR)
def test_a_damaged_model_is_refused(model):
    state, x = fit(cohort(), model).steps[-1].state["fit"], np.zeros((3, 12))
    apply = registry.load(registry.MODELS, model).apply
    assert np.isfinite(apply(x, state)).all()
    for name, value in state.items():
        shorter = value[:-1] if np.ndim(value) else [value]
        for damage in (None, "text", shorter, np.full(np.shape(value), np.nan)):
            with pytest.raises(UserError, match="damaged"):
                apply(x, {**state, name: damage})
    with pytest.raises(UserError, match="damaged"):
        apply(x[:, :1], state)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "linear", "gamma": "0.1"}, "--gamma is for the radial kernel"),
        ({"epsilon": "0.1"}, "--epsilon is for continuous"),
        ({"cost": "0"}, "--cost must be above 0"),
        ({"cost": list(range(1, 200)), "gamma": list(range(1, 200))}, "combinations"),
    ],
)
def test_settings_that_cannot_apply_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        fit(cohort(), "svm", **options)
