"""ogs-screen and the penalised models, as users run them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import Dataset, Design, GeneSets
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.modeling import Fold, Part, Problem, screening
from pathsieve_tools.fit_model.penalized import ridge

GENES = [f"g{j}" for j in range(120)]
SETS = {f"set {k}": GENES[5 * k : 5 * k + 7] for k in range(23)}
DESIGNS = {
    "binary": Design("status", "binary", "case", "control", covariates=("age",)),
    "continuous": Design("level", "continuous", covariates=("age",)),
    "survival": Design("time", "survival", event="event", covariates=("age",)),
}


def run(tool, data, **options):
    return registry.tool(tool)(data, **{"threads": 1, **options})


def cohort(kind, n=200, strength=1.0, seed=0):
    """`set 3` drives the outcome, and so does age. The last quarter of the rows is held out."""
    rng = np.random.default_rng(seed)
    x, age = rng.normal(size=(n, len(GENES))), rng.normal(size=n)
    signal = strength * x[:, 15:22].sum(axis=1) + age
    samples = pd.DataFrame(
        {
            "status": np.where(signal + rng.logistic(size=n) > 1.5, "case", "control"),
            "level": signal + rng.normal(size=n),
            "time": rng.exponential(np.exp(-signal)),
            "event": 1.0 * (rng.random(n) < 0.8),
            "age": 60 + 10 * age,
        },
        index=[f"s{i}" for i in range(n)],
    )
    sets = GeneSets.match(SETS, pd.Index(GENES))
    data = Dataset.create(x + 8, samples, pd.DataFrame(index=GENES), DESIGNS[kind], gene_sets=sets)
    return data.holding_out(np.arange(n) >= 0.75 * n)


def coefficients(fitted):
    return fitted.tables["coefficients"].set_index("term")["coefficient"]


@pytest.mark.parametrize("penalty", ["lasso", "mcp"])
@pytest.mark.parametrize("kind", DESIGNS)
def test_screen_finds_the_true_pathway(kind, penalty):
    screened = run("ogs-screen", cohort(kind), penalty=penalty)
    pathways, curve = screened.tables["pathways"], screened.tables["selection-path"]
    chosen = pathways["pathway"][pathways["selected"]]
    assert chosen[0] == "set 3"
    assert set(screened.features.index[screened.selected]) == {gene for name in chosen for gene in SETS[name]}
    assert curve["chosen"].argmax() == curve["cv_loss"].argmin()
    assert curve["pathways"][curve["chosen"]].item() == len(chosen)


def test_one_standard_error_rule_takes_a_larger_penalty():
    least, cautious = (run("ogs-screen", cohort("continuous"), rule=rule) for rule in ("min", "1se"))
    assert cautious.steps[-1].chosen["penalty"] > least.steps[-1].chosen["penalty"]


def test_screen_adjusts_for_covariates():
    data = cohort("continuous", strength=0)
    values = data.values()
    values[:, 15:22] += data.samples[["age"]].to_numpy()
    confounded = data.with_values(values)
    assert not run("ogs-screen", confounded, rule="1se").selected.size
    unadjusted = replace(confounded, design=replace(data.design, covariates=()))
    assert run("ogs-screen", unadjusted, rule="1se").selected.size


@pytest.mark.parametrize("model", ["ridge", "lasso", "elastic-net", "adaptive-lasso"])
@pytest.mark.parametrize("kind", DESIGNS)
def test_an_empty_selection_gives_a_model_of_the_covariates(kind, model):
    screened = run("ogs-screen", cohort(kind, strength=0), rule="1se")
    assert "none selected" in screened.steps[-1].summary and not screened.tables["pathways"]["selected"].any()
    found = coefficients(run("fit-model", screened, model=model)).drop("(Intercept)", errors="ignore")
    assert found.to_dict() == {"age": pytest.approx(0.1, abs=0.05)}


def test_a_replay_fits_the_chosen_penalty_without_tuning(monkeypatch):
    screened = run("ogs-screen", cohort("binary"))
    monkeypatch.delattr(screening, "cross_validate")
    for fold in inner_folds(screened.training, Context("fit-model")):
        assert fold.steps[-1].chosen == screened.steps[-1].chosen
        assert fold.tables["pathways"]["pathway"][0] == "set 3"


def test_balancing_first_does_not_make_noise_look_predictive():
    assert np.mean([balanced_loss_against_null(seed) for seed in range(4)]) == pytest.approx(1, rel=0.02)


def balanced_loss_against_null(seed):
    data = cohort("binary", strength=0, seed=seed)
    balanced = run("resample", replace(data, design=replace(data.design, covariates=())), method="smote")
    losses = run("ogs-screen", balanced).tables["selection-path"]["cv_loss"]
    share = data.training.y.mean()
    null_deviance = -2 * (share * np.log(share) + (1 - share) * np.log(1 - share))
    return losses.min() / null_deviance


def test_screen_says_what_is_wrong():
    data = cohort("binary")
    with pytest.raises(UserError, match="No gene set has enough"):
        run("ogs-screen", replace(data, gene_sets=replace(data.gene_sets, min_size=8)))
    values = data.values()
    values[0, 3] = np.nan
    with pytest.raises(UserError, match=r"'g3'.*impute"):
        run("ogs-screen", data.with_values(values))
    assert "so 8 are used" in run("ogs-screen", cohort("continuous", n=10)).steps[-1].warnings[0]


@pytest.mark.parametrize("model", ["ridge", "lasso", "elastic-net", "adaptive-lasso"])
@pytest.mark.parametrize("kind", DESIGNS)
def test_models_rank_the_true_genes_first(kind, model):
    found = coefficients(run("fit-model", cohort(kind, n=400), model=model))
    assert set(found.filter(regex="^g").nlargest(7).index) == set(SETS["set 3"])


def test_the_lasso_equals_scikit_learn_at_the_chosen_penalty():
    data = cohort("continuous")
    fitted = run("fit-model", replace(data, design=replace(data.design, covariates=())), model="lasso")
    x, penalty = data.training.values(), fitted.steps[-1].chosen["penalty"]
    expected = Lasso(penalty, tol=1e-8).fit((x - x.mean(axis=0)) / x.std(axis=0), data.training.y).coef_
    np.testing.assert_allclose(
        coefficients(fitted).reindex(GENES).fillna(0) * x.std(axis=0), expected, atol=3e-3
    )


def test_logistic_ridge_is_optimal_at_the_chosen_penalty():
    data = cohort("binary")
    fitted = run("fit-model", replace(data, design=replace(data.design, covariates=())), model="ridge")
    x, found = data.training.values(), coefficients(fitted)
    residuals = data.training.y - 1 / (1 + np.exp(-found["(Intercept)"] - x @ found[GENES].to_numpy()))
    pull = fitted.steps[-1].chosen["penalty"] * found[GENES] * x.var(axis=0)
    np.testing.assert_allclose(residuals @ x / len(x), pull, atol=3e-4)


@pytest.mark.parametrize("model", ["lasso", "elastic-net", "adaptive-lasso"])
def test_l1_weights_reach_every_l1_model(model):
    data = cohort("continuous")
    weighted = replace(data, features=data.features.assign(l1_weight=np.where(np.arange(120) == 15, 1e4, 1)))
    assert "g15" in coefficients(run("fit-model", data, model=model))
    assert "g15" not in coefficients(run("fit-model", weighted, model=model))


@pytest.mark.parametrize("useful", [False, True])
def test_ridge_shrinks_interactions_harder_only_if_they_are_useless(useful):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 60))
    y = x[:, : 60 if useful else 10].sum(axis=1) + rng.normal(size=150)

    def part(rows):
        return Part(
            x[rows].copy, y[rows], np.ones(rows.sum(), bool), GENES[:60], np.zeros(60, bool), np.ones(60), 50
        )

    number = np.arange(150) % 3
    folds = [Fold(part(number != k), part(number == k)) for k in range(3)]
    fit = ridge.function(Problem("continuous", part(number >= 0), folds), Context("fit-model"))
    factor = fit.chosen.get("interaction factor", 1)
    assert factor <= 5 if useful else factor >= 25
    assert np.abs(fit.state["coefficients"][10:]).mean() == pytest.approx(float(useful), abs=0.1)
