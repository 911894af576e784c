"""Cohorts from another platform."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in

predict, share = map(registry.tool, ["predict", "share"])
GENES = 300
LEVELS = np.random.default_rng(0).uniform(-2, 4, GENES)


def logs(seed, samples=80):
    """The outcome moves a third of the genes together."""
    data = make_cohort(samples=samples, features=GENES, seed=seed, covariates=())
    values = (
        (data.values() - 8) / 2 + 8 + LEVELS + np.outer(data.y, np.resize([0.6, -0.6, 0, 0, 0, 0], GENES))
    )
    return replace(data.with_values(values), samples=data.samples.rename(index=lambda name: f"{seed}{name}"))


def as_counts(data):
    depths = np.random.default_rng(1).uniform(0.3, 3, (len(data.samples), 1))
    return data.with_values((2 ** data.values() * depths).round())


def elsewhere(data, shift=5.0):
    rng = np.random.default_rng(2)
    return data.with_values(data.values() + shift * rng.normal(size=GENES))


def fit(data, steps="impute"):
    return run_pipe(steps_in(f"{steps} | fit-model"), data)


def log_odds(cohort, model, **options):
    chance = predict(cohort, model=model, **options).tables["predictions"]["probability"].to_numpy()
    return np.log(chance / (1 - chance))


@pytest.fixture(scope="module")
def on_logs():
    return fit(logs(0))


@pytest.fixture(scope="module")
def on_counts():
    return fit(as_counts(logs(0)), "normalize --method tmm | impute")


def test_aligning_gives_each_feature_the_training_s_mean_and_sd(on_logs):
    train, new = logs(0).values(), logs(1)
    by_hand = (new.values() - new.values().mean(0)) / new.values().std(0) * train.std(0) + train.mean(0)
    moved = elsewhere(new.with_values(new.values() * np.linspace(0.2, 2, GENES)))
    np.testing.assert_allclose(
        log_odds(moved, on_logs, align="cohort"), log_odds(new.with_values(by_hand), on_logs)
    )
    with pytest.raises(UserError, match="at least 20 samples, and the cohort has 12"):
        predict(moved.take(np.arange(80) < 12), model=on_logs, align="cohort")


def test_counts_and_logarithms_meet_either_way(on_logs, on_counts):
    new = logs(1)
    expected = log_odds(new, on_logs, align="cohort")
    for cohort, model in [(as_counts(new), on_logs), (new, on_counts)]:
        with pytest.raises(UserError, match="another scale: it holds"):
            predict(cohort, model=model)
    for cohort, model in [
        (as_counts(new), on_logs),
        (elsewhere(new), on_counts),
        (as_counts(new), on_counts),
    ]:
        assert np.corrcoef(log_odds(cohort, model, align="cohort"), expected)[0, 1] > 0.99
    assert np.corrcoef(log_odds(as_counts(new), on_counts), expected)[0, 1] > 0.99


def test_absent_genes_are_filled_after_the_counts_are_normalised(on_counts):
    deep = as_counts(logs(1))
    deep = deep.with_values(deep.values() * 20)
    lacking = replace(deep, features=deep.features.rename(index=lambda name: name.replace("g29", "other")))
    assert np.abs(log_odds(lacking, on_counts, missing="fill") - log_odds(deep, on_counts)).mean() < 0.3


def test_a_platform_s_small_shifts_stop_it_and_a_cohort_of_cases_does_not(on_logs):
    new = logs(1, samples=200)
    with pytest.raises(UserError, match="another scale"):
        predict(elsewhere(new, shift=0.5), model=on_logs)
    for model in (on_logs, share(on_logs)):
        assert np.median(log_odds(new.take(new.y == 1), model)) > 0


def test_each_assay_is_checked_by_itself():
    def in_two(data):
        assays = np.where(np.arange(GENES) < 250, "expression", "protein")
        return replace(data, features=data.features.assign(assay=assays, gene=data.features.index))

    model, new = fit(in_two(logs(0))), in_two(logs(1))
    values = new.values()
    values[:5, 250:] = np.nan
    assert len(log_odds(new.with_values(values), model)) == 80
    values[:, 250:] -= 8
    with pytest.raises(UserError, match="protein assay is on another scale"):
        predict(new.with_values(values), model=model)


def test_training_samples_are_recognised_on_another_platform(on_counts):
    values = logs(1).values()
    values[:10] = logs(0).values()[:10]
    table = predict(elsewhere(logs(1).with_values(values)), model=on_counts, align="cohort").tables[
        "predictions"
    ]
    assert np.flatnonzero(table["in_training"]).tolist() == list(range(10))


def test_a_shared_model_holds_no_patient_s_counts(on_counts, tmp_path):
    h5ad.write(share(on_counts), tmp_path / "shared")
    content = (tmp_path / "shared").read_bytes()
    assert not [row for row in as_counts(logs(0)).values() if row[:4].tobytes() in content]
    new = as_counts(logs(1))
    np.testing.assert_allclose(log_odds(new, tmp_path / "shared"), log_odds(new, on_counts), atol=0.2)


def test_a_new_batch_is_corrected_and_named():
    def of_study(data, study):
        return replace(data, samples=data.samples.assign(study=study))

    model = fit(of_study(logs(0), ["a", "b"] * 40), "normalize --method batch --batch study")
    result = predict(of_study(elsewhere(logs(1)), "c"), model=model)
    assert "never saw the batches 'c'" in result.steps[-1].warnings[0]
    table = result.tables["predictions"]
    assert (table["predicted"] == table["observed"]).mean() > 0.9
    with pytest.raises(UserError, match="another scale"):
        predict(elsewhere(logs(1)), model=model)
