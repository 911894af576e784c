from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score, f1_score

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.stats.calibration import best_threshold, recalibrate
from pathsieve.testing.examples import run_pipe, steps_in
from pathsieve_tools.fit_model import rotation

split, fit_model = registry.tool("split"), registry.tool("fit-model")


@pytest.mark.parametrize(
    ("kind", "before"),
    [("binary", "impute"), ("binary", "resample"), ("continuous", "impute"), ("survival", "impute")],
)
def test_the_coefficient_table_is_the_model_in_the_data_s_own_units(kind, before):
    data = run_pipe(steps_in(f"split | {before}"), make_cohort(kind, features=8))
    fitted = fit_model(replace(data, interactions=(("g0", "age"), ("g1", "sex=male"), ("g2", "g3"))))
    test = fitted.held_out
    columns = pd.DataFrame(test.values(), columns=test.features.index).assign(**{"(Intercept)": 1.0})
    for level in ("male", "female"):
        columns[f"sex={level}"] = (test.samples["sex"] == level).to_numpy()
    columns["age"] = test.samples["age"].to_numpy()
    table, predictions = fitted.tables["coefficients"], fitted.tables["predictions"]
    linear = sum(row.coefficient * columns[row.term.split(":")].prod(axis=1) for row in table.itertuples())
    assert "g2:g3" in set(table["term"])
    if kind == "binary":
        np.testing.assert_allclose(expit(linear), predictions["probability"])
        np.testing.assert_allclose(table["odds_ratio"], np.exp(table["coefficient"]))
    else:
        shift = (linear - predictions["predicted"]).mean() if kind == "survival" else 0
        np.testing.assert_allclose(linear - shift, predictions["predicted"], atol=1e-9)


def test_probabilities_after_resampling_match_the_prevalence():
    fitted = run_pipe(
        steps_in("split --test-fraction 0.5 | resample | fit-model"),
        make_cohort(samples=1000, prevalence=0.1, effect=0.5),
    )
    assert abs(fitted.tables["predictions"]["probability"].mean() - 0.1) < 0.025
    assert fitted.steps[-1].state["threshold"] == pytest.approx(0.1)


def test_recalibration_is_finite_on_separated_classes_and_never_reverses_the_order():
    y = np.repeat([0.0, 1.0], [40, 10])
    for scores in (y * 10, -y, np.zeros(50), 1 + 1e-13 * y):
        intercept, slope = recalibrate(scores, y)
        assert 0 < slope < 10
        assert expit(intercept + slope * scores).mean() == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("metric", "peer"), [("f1", f1_score), ("balanced-accuracy", balanced_accuracy_score)]
)
def test_a_tuned_threshold_is_the_best_of_all_cuts(metric, peer):
    rng = np.random.default_rng(1)
    probabilities = rng.beta(1, 3, 80).round(2)
    y = (rng.random(80) < probabilities).astype(float)
    best = max(peer(y, probabilities > cut) for cut in np.unique(probabilities))
    assert peer(y, probabilities > best_threshold(probabilities, y, metric)) == pytest.approx(best)


def test_a_given_threshold_decides_the_calls():
    predictions = fit_model(split(make_cohort()), threshold=0.6).tables["predictions"]
    assert ((predictions["probability"] > 0.6) == (predictions["predicted"] == "case")).all()
    with pytest.raises(UserError, match="binary outcome for --threshold"):
        fit_model(make_cohort("continuous"), threshold=0.6)


def test_an_empty_selection_is_a_model_of_the_covariates():
    fitted = run_pipe(steps_in("split | prefilter --top 0 | fit-model"), make_cohort())
    assert set(fitted.tables["coefficients"]["kind"]) == {"intercept", "covariate"}
    assert "no feature was selected" in fitted.steps[-1].summary


@pytest.mark.parametrize(
    ("kind", "steps", "column"),
    [
        ("binary", "resample | fit-model --model ridge", "probability"),
        ("continuous", "fit-model --model svm --cost 1 --gamma 0.001", "predicted"),
        ("continuous", "fit-model --model knn --neighbors 3", "predicted"),
    ],
)
def test_rotating_very_wide_data_changes_no_prediction(kind, steps, column, monkeypatch):
    data = split(make_cohort(kind, samples=60, features=500, effect=2))
    plain = run_pipe(steps_in(steps), data)
    monkeypatch.setattr(rotation, "_MOST_CELLS", 0)
    rotated = run_pipe(steps_in(steps), data)
    assert (rotated.steps[-1].state["rotation"] is None) == ("ridge" in steps)
    np.testing.assert_allclose(*(fit.tables["predictions"][column] for fit in (plain, rotated)), atol=5e-3)
