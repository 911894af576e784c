from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.comparison import crossval
from pathsieve.comparison.results import gather
from pathsieve.comparison.scoring import Scores
from pathsieve.comparison.verdict import verdict_of
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in

cross_validate, evaluate, predict = map(registry.tool, ["cross-validate", "evaluate", "predict"])
COLUMNS = ["sample", "observed", "predicted", "probability"]


@pytest.fixture(scope="module")
def compared():
    return cross_validate(
        make_cohort(), steps="prefilter --top 10 | fit-model --model {ridge,lasso}", threads=2
    )


def metric(table, name):
    return table[table["metric"] == name].set_index("steps")


@pytest.mark.slow
@pytest.mark.parametrize("model", registry.names(registry.MODELS))
def test_a_fold_equals_the_pipe_by_hand_and_predict_equals_its_stored_predictions(model, tmp_path):
    data = make_cohort(samples=60, features=12)
    steps = [
        "impute",
        "prefilter --top 6",
        "resample --method smote",
        f"fit-model --model {model} --inner-folds 2",
    ]
    fold = cross_validate(data, steps=" | ".join(steps), folds=3, only_split=2, baselines=False, seed=7)
    by_hand = run_pipe(
        steps_in(" | ".join(f"{step} --seed 7" for step in ["split --folds 3 --fold 2", *steps])), data
    )
    stored = by_hand.tables["predictions"][COLUMNS]
    pd.testing.assert_frame_equal(fold.tables["predictions"][COLUMNS], stored, rtol=1e-6)
    pd.testing.assert_frame_equal(evaluate(fold), evaluate(by_hand), rtol=1e-6)

    h5ad.write(by_hand, tmp_path / "fitted")
    new = predict(data.take(by_hand.real.samples["split"] == "test"), model=tmp_path / "fitted")
    pd.testing.assert_frame_equal(new.tables["predictions"][COLUMNS], stored)


def test_every_comparison_has_baselines_on_the_same_folds_and_fit_times(compared):
    fits = compared.tables["fits"]
    assert fits["recipe"].unique().tolist()[2:] == [
        "baseline: covariates only",
        "baseline: ridge",
        "baseline: lasso",
    ]
    assert (fits.groupby("split").size() == 5).all()
    assert (fits["seconds"] > 0).all()


def test_a_metric_is_the_mean_over_folds_and_its_interval_allows_for_their_overlap(compared):
    predictions = compared.tables["predictions"]
    for recipe, row in metric(evaluate(compared), "roc_auc").iterrows():
        folds = predictions[predictions["recipe"] == recipe].groupby("fold")
        each = [roc_auc_score(fold["observed"] == "case", fold["probability"]) for _, fold in folds]
        assert row["value"] == pytest.approx(np.mean(each))
        reach = stats.t.ppf(0.975, 4) * np.sqrt((1 / 5 + 1 / 4) * np.var(each, ddof=1))
        assert row["low"] <= row["value"] - reach + 1e-9


def test_a_perfect_score_on_few_samples_gets_jeffreys_interval():
    fitted = run_pipe(steps_in("split | fit-model"), make_cohort())
    perfect = fitted.tables["predictions"].assign(predicted=lambda table: table["observed"])
    row = metric(evaluate(fitted.with_tables({"predictions": perfect})), "sensitivity").iloc[0]
    assert (row["value"], row["high"]) == (1, 1)
    assert row["low"] == pytest.approx(stats.beta.ppf(0.025, 6.5, 0.5), abs=0.04)


def test_copies_of_a_patient_do_not_narrow_an_interval():
    fitted = run_pipe(steps_in("split --test-fraction 0.5 | fit-model"), make_cohort("continuous"))
    once = gather([fitted])
    copies = pd.concat(
        [once.predictions.assign(sample=lambda table, i=i: table["sample"] + str(i)) for i in range(4)]
    )
    pd.testing.assert_frame_equal(Scores(replace(once, predictions=copies)).table, Scores(once).table)


@pytest.mark.slow
def test_files_of_separate_splits_merge_into_the_same_table(compared):
    steps = "prefilter --top 10 | fit-model --model {ridge,lasso}"
    parts = [cross_validate(make_cohort(), steps=steps, only_split=number) for number in (3, 1, 2, 5, 4)]
    pd.testing.assert_frame_equal(evaluate(*parts, parts[0]), evaluate(compared), atol=1e-6)


def test_shared_first_steps_run_once_a_fold(monkeypatch):
    ran, apply_step = [], crossval.apply_step
    monkeypatch.setattr(
        crossval, "apply_step", lambda step, *rest: ran.append(step.tool.name) or apply_step(step, *rest)
    )
    cross_validate(
        make_cohort(),
        steps="impute | prefilter --top {5,9} | fit-model --model {ridge,lasso}",
        folds=2,
        baselines=False,
    )
    assert [ran.count(name) for name in ("impute", "prefilter", "fit-model")] == [2, 4, 8]


def test_one_failure_is_reported_and_loses_nothing_else(compared, monkeypatch):
    apply_step = crossval.apply_step

    def failing(step, data, context):
        if (
            step.options.get("model") == "lasso"
            and "s0000" in data.held_out.samples.index
            and len(data.selected) == 10
        ):
            raise FloatingPointError("overflow")
        return apply_step(step, data, context)

    monkeypatch.setattr(crossval, "apply_step", failing)
    damaged = cross_validate(make_cohort(), steps="prefilter --top 10 | fit-model --model {ridge,lasso}")
    assert "failed in 1 of 5 splits" in damaged.steps[-1].warnings[0]
    before, after = metric(evaluate(compared), "roc_auc"), metric(evaluate(damaged), "roc_auc")
    assert "FloatingPointError: overflow" in after["note"].iloc[1]
    np.testing.assert_allclose(after["value"].drop(after.index[1]), before["value"].drop(after.index[1]))


def test_a_recipe_that_never_works_is_an_error():
    with pytest.raises(UserError, match="Every recipe failed"):
        cross_validate(make_cohort(), steps="resample --neighbors 50 | fit-model", folds=2)


def test_a_file_that_was_learned_from_is_refused_and_held_out_rows_stay_out():
    with pytest.raises(UserError, match="`prefilter` has already learned"):
        cross_validate(registry.tool("prefilter")(make_cohort()), steps="fit-model")
    data = registry.tool("split")(make_cohort())
    used = cross_validate(data, steps="fit-model", folds=2, baselines=False).tables["predictions"]["sample"]
    assert sorted(used) == list(data.training.samples.index)


def test_training_rows_are_never_scored():
    with pytest.raises(UserError, match="No samples were held out"):
        evaluate(registry.tool("fit-model")(make_cohort()))


def test_a_model_of_nothing_scores_exactly_chance_and_undefined_metrics_say_why():
    empty = cross_validate(
        make_cohort(covariates=()),
        steps="prefilter --top 0 | fit-model --threshold 0.9",
        folds=30,
        baselines=False,
    )
    table = evaluate(empty).set_index("metric")
    assert table.loc["roc_auc", "value"] == 0.5
    assert np.isnan(table.loc["precision", "value"])
    assert table.loc["precision", "note"] == "undefined: no sample was called positive"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "effect", "words"),
    [
        ("binary", 0, "no evidence that the model predicts"),
        ("continuous", 0, "model does not predict"),
        ("survival", 1, "survival (y) better than chance"),
    ],
)
def test_the_verdict_claims_no_more_than_the_intervals(kind, effect, words):
    result = cross_validate(make_cohort(kind, effect=effect), steps="prefilter --top 10 | fit-model")
    assert words in verdict_of(Scores(gather([result]))).headline


def test_recovery_is_scored_against_a_simulation_s_truth():
    truth = pd.DataFrame(
        {"kind": "feature", "name": ["g0", "g1", "g2", "g3", "g4", "g50"], "coefficient": 1.0}
    )
    fitted = run_pipe(
        steps_in("split | prefilter --top 10 | fit-model"),
        make_cohort("continuous", samples=400).with_tables({"truth": truth}),
    )
    table = evaluate(fitted).set_index("metric")["value"]
    found = 5 + fitted.features.loc["g50", "selected"]
    assert (table["feature_recovery"], table["feature_false_discovery"]) == pytest.approx(
        (found / 6, 1 - found / 10)
    )


@pytest.mark.slow
def test_an_interrupted_run_resumes_from_its_finished_splits(cli, tmp_path, monkeypatch):
    h5ad.write(make_cohort(), tmp_path / "cohort")
    arguments = [
        "run",
        tmp_path / "cohort",
        "--steps",
        "prefilter --top 9 | fit-model",
        "--folds",
        3,
        "--threads",
        1,
    ]
    ran, run_split = [], crossval._run_split

    def interrupted_once(data, contenders, split, *rest):
        ran.append(split.fold)
        if ran == [1, 2, 3]:
            raise KeyboardInterrupt
        return run_split(data, contenders, split, *rest)

    monkeypatch.setattr(crossval, "_run_split", interrupted_once)
    assert cli(*arguments, "-o", tmp_path / "results")[0] == 130
    assert [path.name for path in (tmp_path / "results").iterdir()] == [".finished-splits"]
    assert "resuming: 2 of 3" in cli(*arguments, "-o", tmp_path / "results")[2]
    assert ran == [1, 2, 3, 3]
    written = {path.name for path in (tmp_path / "results").iterdir()}
    assert {"report.html", "report.pdf", "model.h5ad", "coefficients.tsv"} <= written
    assert ".finished-splits" not in written
    straight = evaluate(cross_validate(make_cohort(), steps="prefilter --top 9 | fit-model", folds=3))
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "results" / "metrics.tsv", sep="\t")["value"], straight["value"]
    )


def test_the_same_recipe_on_another_assay_of_the_same_samples_is_not_lost():
    data = make_cohort()
    assays = [data, data.with_values(make_cohort(seed=1).values())]
    results = [cross_validate(assay, steps="fit-model", folds=2, baselines=False) for assay in assays]
    merged = metric(evaluate(*results), "roc_auc")["value"]
    assert merged.index.tolist() == ["fit-model --model ridge", "fit-model --model ridge #2"]
    assert merged.tolist() == [metric(evaluate(result), "roc_auc")["value"].iloc[0] for result in results]


def test_leaving_one_out_gives_the_pooled_rmse_however_often_it_is_repeated():
    data = make_cohort("continuous", samples=12, features=6, covariates=())
    result = cross_validate(data, steps="fit-model --inner-folds 2", folds=12, repeats=2, baselines=False)
    errors = result.tables["predictions"].eval("observed - predicted")
    assert metric(evaluate(result), "rmse")["value"].iloc[0] == pytest.approx(np.sqrt((errors**2).mean()))


def test_baselines_do_not_see_excluded_features():
    result = cross_validate(
        make_cohort(effect=3), steps="prefilter --exclude g0,g1,g2,g3,g4 | fit-model", folds=2
    )
    assert not {"g0", "g4"} & set(result.tables["selections"]["name"])
    assert metric(evaluate(result), "roc_auc")["value"].max() < 0.7


def test_a_file_of_nothing_but_failures_gives_their_error():
    failed = cross_validate(
        make_cohort(), steps="resample --neighbors 90 | fit-model", only_split=1, baselines=False
    )
    with pytest.raises(UserError, match=r"Every fit failed.*resample"):
        evaluate(failed)
