from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.outcomes import SURVIVAL, Design
from pathsieve.stats.survival import censoring_weights, default_horizon

simulate, split, fit_model, predict = map(registry.tool, ("simulate", "split", "fit-model", "predict"))


def measured(horizon):
    i = np.arange(1, 121)
    bmi = 18 + i * 7 % 19
    columns = {"observed": 1.0 + i * 13 % 17 + (bmi >= 30) * 4, "event": i % 4 > 0, "horizon": horizon}
    risk = (37 - bmi + i % 5) / 25
    table = pd.DataFrame({**columns, "predicted": risk, "survival": 1 - risk})
    found = SURVIVAL.metrics(table, np.ones((1, 120)), np.zeros((1, 4)), Design(), {})
    return [found[name][0] for name in ("time_auc", "brier", "observed_expected")]


def test_metrics_agree_with_riskregression():
    # i <- 1:120; bmi <- 18 + (i * 7) %% 19; risk <- (37 - bmi + i %% 5) / 25
    # d <- data.frame(time = 1 + (i * 13) %% 17 + (bmi >= 30) * 4, event = as.integer(i %% 4 > 0))
    # Score(list(risk), Hist(time, event) ~ 1, d, times = 9); and survfit's risk at 9, over mean(risk)
    assert measured(9) == pytest.approx([0.6299417592, 0.2498995642, 0.7366774094], abs=1e-9)
    assert measured(12.5) == pytest.approx([0.6610971842, 0.2395843823, 1.0676282892], abs=1e-9)


def test_a_weight_counts_as_so_many_copies_of_a_patient():
    rng = np.random.default_rng(0)
    time, event, copies = rng.integers(1, 12, 40), rng.random(40) < 0.6, rng.integers(1, 4, 40)
    weighted = censoring_weights(time, event, 7, 1.0 * copies[None])[0]
    repeated = censoring_weights(time.repeat(copies), event.repeat(copies), 7, np.ones((1, copies.sum())))[0]
    np.testing.assert_allclose(weighted / copies, repeated[copies.cumsum() - 1])


def test_nothing_is_known_past_the_end_of_follow_up_unless_nobody_is_left():
    time, weights = np.array([1.0, 2, 3]), np.ones((1, 3))
    assert np.isnan(censoring_weights(time, time < 3, 5, weights)).all()
    assert censoring_weights(time, time != 2, 5, weights).tolist() == [[1, 0, 2]]


@pytest.mark.parametrize(
    ("time", "expected"),
    [(np.arange(1.0, 1220), 600), (np.arange(1, 60) / 100, 0.3), (np.minimum(np.arange(1.0, 30), 5), 4)],
)
def test_the_default_horizon_is_round_and_patients_are_followed_past_it(time, expected):
    assert default_horizon(time, np.ones(len(time))) == expected


def test_every_fold_has_one_horizon_and_a_given_one_wins():
    data = simulate(design="survival", samples=100, features=20)
    folds = [split(data, folds=3, fold=fold) for fold in (1, 2, 3)]
    assert {fold.design.horizon for fold in folds} == {default_horizon(*data.y.T)}
    early, late = (fit_model(folds[0], horizon=time).tables["predictions"] for time in (2, 8))
    assert (early["horizon"] == 2).all()
    assert (early["survival"] > late["survival"]).all()
    with pytest.raises(UserError, match="longest follow-up"):
        fit_model(folds[0], horizon=1826)
    with pytest.raises(UserError, match="--horizon is for survival"):
        fit_model(make_cohort(), horizon=5)


def test_a_shared_model_gives_each_patient_the_same_chance_and_group_alone():
    model = fit_model(split(simulate(design="survival", samples=150, features=20)))
    held_out, columns = model.tables["predictions"], ["survival", "horizon", "risk_group"]
    one = simulate(design="survival", samples=150, features=20)
    one = one.take(one.samples.index == held_out["sample"][0])
    alone = predict(one, model=registry.tool("share")(model)).tables["predictions"]
    pd.testing.assert_frame_equal(alone[columns], held_out[columns][:1])
    by_group = held_out.groupby("risk_group")["survival"]
    assert by_group.min()["low"] > by_group.max()["intermediate"] > by_group.max()["high"]


def test_with_nothing_to_go_on_the_chance_is_kaplan_meiers():
    data = simulate(design="survival", samples=300, features=5)
    data = replace(
        data, design=replace(data.design, covariates=()), features=data.features.assign(selected=False)
    )
    fitted = fit_model(split(data), horizon=5)
    time, event = fitted.training.y[np.argsort(fitted.training.y[:, 0])].T
    expected = np.prod(1 - (event / np.arange(len(time), 0, -1))[time <= 5])
    assert fitted.tables["predictions"]["survival"].tolist() == pytest.approx([expected] * 60, abs=2e-3)
    assert set(fitted.tables["predictions"]["risk_group"]) == {"intermediate"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ridge", "lasso"])
def test_predicted_survival_is_calibrated(name):
    """The true chance, regressed on the predicted one in a new cohort, has slope 1 and the same mean."""
    new = simulate(design="survival", samples=2000, features=200, seed=100)
    truth = np.exp(-(0.5**1.3) * np.exp(new.samples["true_log_hazard"].to_numpy()))
    found = []
    for seed in range(6):
        model = fit_model(simulate(design="survival", features=200, seed=seed), horizon=5, model=name)
        chance = predict(new, model=model).tables["predictions"]["survival"]
        found.append([np.polyfit(chance, truth, 1)[0], chance.mean() - truth.mean()])
    slope, bias = np.mean(found, axis=0)
    assert slope == pytest.approx(1, abs=0.12)
    assert abs(bias) < 0.025
