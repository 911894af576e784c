from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pathsieve.base.context import Context
from pathsieve.data import Dataset, Design
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve_tools.resample import resample

OVER = ["smote", "smote-tomek", "svm-smote", "adasyn", "borderline-smote"]
CLEANERS = ["enn", "allknn", "tomek", "smote-enn"]
ALL = [*OVER, "rus", "near-miss", *CLEANERS]


def imbalanced(cases=15, controls=60, features=8, shift=1.0, covariates=(), values=None):
    rng = np.random.default_rng(cases + controls + features)
    is_case = rng.permutation(cases + controls) < cases
    n = len(is_case)
    x = rng.normal(size=(n, features)) + shift * is_case[:, None] if values is None else values(rng, n)
    clinical = {
        "status": np.where(is_case, "case", "control"),
        "age": rng.normal(60, 10, n),
        "smoker": rng.integers(2, size=n),
        "region": rng.choice(["north", "south", "west"], n),
    }
    samples = pd.DataFrame(clinical, index=[f"s{i}" for i in range(n)])
    genes = pd.DataFrame(index=[f"g{j}" for j in range(x.shape[1])])
    return Dataset.create(
        x, samples, genes, Design("status", "binary", "case", "control", covariates=covariates)
    )


def counts(data):
    return data.training.fitting.samples["status"].value_counts().to_dict()


def warnings(data):
    return " ".join(data.steps[-1].warnings)


@pytest.mark.parametrize("features", [8, 300])
@pytest.mark.parametrize("method", [*OVER, "rus", "near-miss"])
def test_classes_end_equal_and_real_rows_stay(method, features):
    data = imbalanced(features=features, shift=0.3)
    result = resample(data, method=method)
    assert counts(result)["case"] == counts(result)["control"]
    np.testing.assert_array_equal(result.real.values(), data.values())


def test_none_changes_nothing_and_learns_nothing():
    result = resample(imbalanced(), method="none")
    assert counts(result) == {"case": 15, "control": 60}
    assert not result.outcome_was_used


def test_the_smaller_class_is_grown_even_if_it_is_the_negative_one():
    assert counts(resample(imbalanced(cases=40, controls=10), method="smote")) == {"case": 40, "control": 40}


@pytest.mark.parametrize("method", [*OVER, "smote-enn"])
def test_synthetic_rows_can_be_traced_to_real_training_parents(method):
    data = imbalanced(cases=20).holding_out(np.arange(80) < 20)
    result = resample(data, method=method)
    added = result.take(result.samples["synthetic"])
    assert result.samples.index.is_unique
    assert len(added.samples) > 20
    values = pd.DataFrame(data.values(), index=data.samples.index)
    for row, parents in zip(added.values(), added.samples["parents"].str.split("; "), strict=True):
        assert data.samples.loc[parents, ["status", "split"]].eq(["case", "train"]).all(axis=None)
        first, second = values.loc[parents].to_numpy()
        steps = (row - first) / (second - first)
        np.testing.assert_allclose(steps, steps[0], atol=1e-8)


def test_distances_ignore_units_and_unselected_features():
    data = imbalanced(covariates=("age",))
    data = replace(data, features=data.features.assign(selected=np.arange(8) < 5))
    values = data.values() * np.geomspace(1e-3, 1e3, 8) + 1e4
    values[:, 5:] = values[::-1, 5:]
    other = replace(data.with_values(values), samples=data.samples.assign(age=data.samples["age"] * 365))
    first, second = (resample(each).samples[["parents", "excluded"]] for each in (data, other))
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("method", ["smote", "borderline-smote", "smote-enn"])
def test_genotypes_are_mixed_exactly_and_not_truncated(method):
    data = imbalanced(values=lambda rng, n: rng.binomial(2, 0.3, (n, 500)).astype(np.int8))
    result = resample(data, method=method)
    assert result.matrix.holds_genotypes
    assert result.take(result.samples["synthetic"]).values().mean() == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize("features", [0, 8])
@pytest.mark.parametrize("method", ALL)
def test_categories_keep_valid_levels_even_with_nothing_else(method, features):
    data = imbalanced(covariates=("smoker", "region"))
    data = replace(data, features=data.features.assign(selected=np.arange(8) < features))
    result = resample(data, method=method)
    assert counts(result) != counts(data) or warnings(result) or (method, features) == ("tomek", 0)
    assert set(result.samples["smoker"]) == {0, 1}
    assert set(result.samples["region"]) == {"north", "south", "west"}


@pytest.mark.parametrize("neighbors", [None, "auto"])
def test_an_empty_selection_is_left_alone(neighbors):
    data = imbalanced()
    result = resample(replace(data, features=data.features.assign(selected=False)), neighbors=neighbors)
    assert counts(result) == counts(data)
    assert "nothing was resampled" in warnings(result)


def test_too_many_neighbours_names_the_class_its_size_and_the_option():
    with pytest.raises(UserError, match=r"'case' has 5 training samples.*--neighbors 4"):
        resample(imbalanced(cases=5), neighbors=5)


def test_the_default_is_lowered_with_a_warning():
    result = resample(imbalanced(cases=5))
    assert result.steps[-1].chosen == {"neighbors": 4}
    assert "at most 4" in warnings(result)


def test_one_minority_sample_is_refused():
    with pytest.raises(UserError, match="'case' has 1 training sample"):
        resample(imbalanced(cases=1))


def test_a_continuous_outcome_is_refused():
    with pytest.raises(UserError, match="binary"):
        resample(replace(imbalanced(), design=Design("age", "continuous")), method="smote")


@pytest.mark.parametrize("shift", [0, 20], ids=["noise", "separated"])
@pytest.mark.parametrize("cases", [2, 5])
@pytest.mark.parametrize("method", ALL)
def test_a_tiny_minority_works_in_every_inner_fold(method, cases, shift):
    result = resample(imbalanced(cases=cases, shift=shift), method=method)
    for fold in [result, *inner_folds(result, Context("test"))]:
        assert set(counts(fold)) == {"case", "control"}
        assert not fold.held_out.samples["synthetic"].any()
        if method not in CLEANERS:
            assert counts(fold)["case"] == counts(fold)["control"]


@pytest.mark.parametrize("method", ["adasyn", "borderline-smote"])
def test_separated_classes_get_plain_smote_and_a_word_of_it(method):
    result = resample(imbalanced(shift=20), method=method)
    assert counts(result) == {"case": 60, "control": 60}
    assert "separated" in warnings(result)


@pytest.mark.parametrize("method", ["borderline-smote", "smote-enn"])
def test_the_seed_alone_sets_the_new_rows(method):
    first, again, other = (resample(imbalanced(), method=method, seed=seed).values() for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_editing_never_wipes_out_a_class():
    result = resample(imbalanced(cases=30, controls=31, shift=0), method="enn", neighbors=20)
    assert counts(result) == {"case": 30, "control": 31}
    assert "no sample was left out" in warnings(result)


def test_a_second_sampler_builds_on_the_first():
    edited = resample(imbalanced(shift=0.5), method="enn")
    kept = counts(edited)["control"]
    assert kept < 60
    assert counts(resample(edited, method="smote")) == {"case": kept, "control": kept}


def test_auto_avoids_mixing_across_clusters_of_the_minority():
    # Cases lie in tight clusters of four, so a fourth neighbour is across the controls.
    data = imbalanced(cases=40, controls=400, features=2)
    rng = np.random.default_rng(0)
    values = rng.uniform(size=(440, 2))
    values[data.y == 1] = np.repeat(rng.uniform(size=(10, 2)), 4, axis=0) + rng.normal(0, 0.003, (40, 2))
    chosen = [
        resample(data.with_values(values), method="smote", neighbors="auto", threads=threads).steps[-1].chosen
        for threads in (1, 2)
    ]
    assert chosen[0] == chosen[1]
    assert chosen[0]["neighbors"] <= 3


@pytest.mark.parametrize("method", [*OVER, "enn", "allknn"])
def test_auto_works_on_a_minority_of_two(method):
    assert resample(imbalanced(cases=2), method=method, neighbors="auto").steps[-1].chosen == {"neighbors": 1}
