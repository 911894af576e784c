"""run --validate, --leave-out, and confounding."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.comparison import plan, validation
from pathsieve.comparison.confounding import confounding
from pathsieve.comparison.crossval import fitted_contenders
from pathsieve.comparison.results import gather
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.storage import h5ad

cross_validate, evaluate = map(registry.tool, ["cross-validate", "evaluate"])
STUDY = np.repeat(["a", "b", "c"], 40)


def with_columns(data, **columns):
    return replace(data, samples=data.samples.assign(**columns))


def other_study(kind="binary", genes=slice(2, None), shift=-8):
    """On another scale, and without two of the genes that carry the signal."""
    data = make_cohort(kind, samples=80, seed=1)
    samples = data.samples.drop(columns=["split", "synthetic", "excluded"]).rename(index="new-{}".format)
    return Dataset.create(data.values()[:, genes] + shift, samples, data.features.iloc[genes], data.design)


def validated(train, *studies, baselines=False):
    context = Context("run")
    comparison = plan.comparison_for(
        train, context, steps=["fit-model"], validate=studies, baselines=baselines
    )
    ((best, final, _),) = fitted_contenders(comparison.cohort, comparison.recipes, context)
    return validation.validated(comparison, best, final, context), final


def test_a_study_is_aligned_and_scored_beside_the_baselines_on_the_shared_features():
    study = other_study()
    tables, final = validated(make_cohort(), study, other_study(shift=0), baselines=True)
    assert tables["validation-cohorts"].to_numpy().tolist() == [
        ["cohort 2", 80, 58, True],
        ["cohort 3", 80, 58, False],
    ]
    assert final.steps[-1].inputs == study.features.index.tolist()
    metrics = tables["validation"].set_index(["cohort", "recipe", "metric"])["value"]["cohort 2"]
    own = tables["validation-predictions"].query("cohort == 'cohort 2' and not recipe.str.startswith('base')")
    recipe = own["recipe"].iloc[0]
    assert metrics[recipe, "roc_auc"] == pytest.approx(roc_auc_score(study.y, own["probability"]))
    assert (
        metrics[recipe, "balanced_accuracy"] > 0.6 > metrics["baseline: covariates only", "balanced_accuracy"]
    )
    assert np.isfinite(metrics["baseline: ridge", "calibration_slope"])


@pytest.mark.slow
def test_no_validation_outcome_changes_a_prediction():
    study = other_study()
    reversed_outcomes = with_columns(study, y=study.samples["y"].to_numpy()[::-1])
    first, second = (
        validated(make_cohort(), each)[0]["validation-predictions"] for each in (study, reversed_outcomes)
    )
    np.testing.assert_array_equal(first["probability"], second["probability"])


def test_training_samples_in_a_study_are_not_scored():
    study = other_study(genes=slice(None), shift=0)
    values = study.values()
    values[:7] = make_cohort().values()[:7]
    tables, _ = validated(make_cohort(), study.with_values(values))
    assert tables["validation-predictions"]["sample"].tolist() == study.samples.index[7:].tolist()


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (lambda: other_study("survival"), "imported with a survival"),
        (lambda: replace(other_study(), design=type(other_study().design)()), "no outcome to score"),
        (lambda: with_columns(other_study(), age=np.arange(80) * 365.0), "'age' is on another scale"),
        (
            lambda: replace(other_study(), features=other_study().features.rename(index=str.upper)),
            "No feature is in",
        ),
    ],
)
def test_a_study_that_cannot_be_scored_stops_the_run_at_once(study, message):
    with pytest.raises(UserError, match=f"--validate cohort 2: .*{message}"):
        plan.comparison_for(make_cohort(), Context("run"), validate=[study()])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["binary", "survival"])
def test_run_writes_the_validation(kind, cli, tmp_path):
    h5ad.write(make_cohort(kind), tmp_path / "cohort.h5ad")
    h5ad.write(other_study(kind), tmp_path / "india.h5ad")
    options = ["--validate", tmp_path / "india.h5ad", "--folds", 3, "-o", tmp_path / "out"]
    status, _, said = cli("run", tmp_path / "cohort.h5ad", *options)
    assert status == 0, said
    assert "In india it does better than chance" in said
    assert (
        (tmp_path / "out" / "validation.tsv")
        .read_text()
        .startswith("cohort\trecipe\tmetric\tvalue\tlow\thigh")
    )


def pooled(kind="binary"):
    """The study sets both the outcome and the genes' levels, and nothing else links the two."""
    data, rng = make_cohort(kind, effect=0, covariates=()), np.random.default_rng(3)
    level = np.repeat([0, 1, 2], 40)
    high = rng.random(120) < np.array([0.85, 0.15, 0.15])[level]
    y = np.where(high, "case", "control") if kind == "binary" else rng.exponential(np.where(high, 1, 20))
    return with_columns(data.with_values(data.values() + rng.normal(size=(3, 60))[level]), y=y, study=STUDY)


def area(compared):
    return evaluate(compared).set_index("metric").loc["roc_auc"]


@pytest.mark.slow
def test_a_confounded_outcome_is_named_and_scores_chance_in_a_study_left_out():
    ordinary = cross_validate(pooled(), steps="fit-model", baselines=False, folds=3)
    assert area(ordinary)["low"] > 0.5
    assert "confounded with 'study'" in ordinary.steps[-1].warnings[0]
    alone = roc_auc_score(
        pooled().y, pooled().samples.assign(y=pooled().y).groupby("study")["y"].transform("mean")
    )
    assert ordinary.tables["confounding"]["value"].tolist() == pytest.approx([alone])
    apart = cross_validate(pooled(), steps="fit-model", baselines=False, leave_out="study")
    assert area(apart)["low"] < 0.5 < area(apart)["high"]
    assert apart.tables["predictions"]["left_out"].tolist() == STUDY.tolist()
    each = validation.by_left_out_study(gather([apart])).query("metric == 'roc_auc'")
    assert each["value"].mean() == pytest.approx(area(apart)["value"])


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_only_a_batch_that_predicts_the_outcome_is_named(kind):
    assert confounding(pooled(kind))["column"].tolist() == ["study"]
    assert confounding(with_columns(make_cohort(kind), study=STUDY)).empty


def test_two_studies_are_enough_though_neither_level_is_seen_in_training():
    data = with_columns(
        make_cohort(features=20, effect=2, covariates=("age", "study")), study=np.repeat(["a", "b"], 60)
    )
    shifted = data.values() + np.outer(np.arange(120) >= 60, np.linspace(-4, 4, 20))
    data = replace(data.with_values(shifted), design=replace(data.design, group="study"))
    steps = "normalize --method batch --batch study | fit-model"
    compared = cross_validate(data, steps=steps, leave_out="study", baselines=False)
    assert area(compared)["low"] > 0.6
    assert evaluate(compared).set_index("metric")["value"]["balanced_accuracy"] > 0.65


def test_a_patient_in_two_studies_is_never_on_both_sides():
    data = with_columns(make_cohort(), study=STUDY, patient=np.arange(120) % 110)
    data = replace(data, design=replace(data.design, group="patient"))
    for split in plan.comparison_for(data, Context("run"), leave_out="study").splits:
        assert not set(data.groups[split.test]) & set(data.groups[~split.test])


@pytest.mark.parametrize(
    ("y", "message"),
    [(STUDY == "a", "without 'a', only 0 'case'"), (np.arange(120) // 30 % 2, "holds one class")],
)
def test_an_outcome_that_is_the_study_cannot_be_tested(y, message):
    study = STUDY if y.dtype == bool else np.arange(120) // 30
    with pytest.raises(UserError, match=f"{message}.*confounded"):
        cross_validate(
            with_columns(make_cohort(), study=study, y=np.where(y, "case", "control")), leave_out="study"
        )
