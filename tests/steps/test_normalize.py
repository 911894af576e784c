from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.comparison.presets import normalization_for
from pathsieve.errors import UserError

split, normalize, share = map(registry.tool, ["split", "normalize", "share"])


def cohort_of(values, **columns):
    data = make_cohort(samples=len(values), features=values.shape[1])
    return replace(data.with_values(np.array(values, float)), samples=data.samples.assign(**columns))


def two_assays(first, second):
    data = cohort_of(np.hstack([first, second]))
    assays = ["expression"] * first.shape[1] + ["protein"] * second.shape[1]
    return replace(data, features=data.features.assign(assay=assays, gene=data.features.index))


@pytest.fixture(scope="module")
def counts(reference):
    return pd.read_csv(reference / "normalize" / "counts.tsv", sep="\t").to_numpy(float).T


@pytest.fixture(scope="module")
def expected(reference):
    return lambda name: pd.read_csv(reference / "normalize" / f"{name}.tsv", sep="\t").to_numpy().T


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("log2", lambda x, train: np.log2(x + 1)),
        ("cpm", lambda x, train: 1e6 * x / x.sum(axis=1, keepdims=True)),
        ("z-score", lambda x, train: (x - train.mean(axis=0)) / train.std(axis=0, ddof=1)),
        ("min-max", lambda x, train: (x - train.min(axis=0)) / np.ptp(train, axis=0)),
        ("rank", lambda x, train: stats.rankdata(x, axis=1) / x.shape[1]),
    ],
)
def test_each_scale_follows_its_formula(method, expected):
    data = split(make_cohort())
    data = data.with_values(np.exp(2 * data.values() - 13).round(1) + 1)
    np.testing.assert_allclose(
        normalize(data, method=method).values(), expected(data.values(), data.training.values())
    )


@pytest.mark.parametrize("method", ["log2", "cpm", "tmm"])
def test_logarithms_are_not_transformed_again(method):
    for logged in (make_cohort(), normalize(make_cohort(), method="z-score")):
        with pytest.raises(UserError, match="look like logarithms"):
            normalize(logged, method=method)


def test_small_unlogged_values_can_be_vouched_for():
    data = make_cohort()
    np.testing.assert_allclose(normalize(data, check_scale=False).values(), np.log2(data.values() + 1))
    with pytest.raises(UserError, match="negative"):
        normalize(data.with_values(data.values() - 8), check_scale=False)


def test_tmm_equals_edger(counts, expected):
    every = normalize(cohort_of(counts), method="tmm", min_count=0)
    np.testing.assert_allclose(every.samples["tmm_factor"], expected("factors")[0], rtol=1e-10)
    filtered = normalize(cohort_of(counts), method="tmm", min_share=0.25)
    np.testing.assert_allclose(filtered.samples["tmm_factor"], expected("factors")[1], rtol=1e-10)
    np.testing.assert_allclose(filtered.values(filtered.candidates), expected("log_cpm"), atol=1e-5)


def test_held_out_counts_change_nothing_and_their_depth_does_not_matter(counts):
    held = np.arange(len(counts)) < 3
    first = normalize(cohort_of(counts).holding_out(held), method="tmm")
    deeper = normalize(cohort_of(counts * np.where(held, 7, 1)[:, None]).holding_out(held), method="tmm")
    alone = normalize(cohort_of(counts).take(~held), method="tmm")
    np.testing.assert_array_equal(first.training.values(), alone.values())
    np.testing.assert_allclose(deeper.values(), first.values(), atol=0.05)  # the weights change


def test_each_scale_is_told_and_each_assay_gets_its_own_method(counts):
    rng = np.random.default_rng(0)
    tpm = counts / rng.uniform(1, 5, counts.shape[1])
    tpm *= 1e6 / tpm.sum(axis=1, keepdims=True)
    intensities, logs = np.exp(rng.normal(15, 2, counts.shape)).round(), np.log2(counts + 1)
    estimated = counts * rng.uniform(90, 110, counts.shape)
    for values, method in [
        (counts, "tmm"),
        (estimated, "tmm"),
        (tpm, "log2"),
        (intensities, "log2"),
        (logs, None),
    ]:
        assert normalization_for(cohort_of(values)) == method
    with pytest.raises(UserError, match="Use --method log2"):
        normalize(cohort_of(tpm), method="tmm")
    intensities[:4] = np.nan
    mixed = two_assays(counts, intensities)
    assert normalization_for(mixed) == "auto"
    each = [normalize(cohort_of(counts), method="tmm").values(), np.log2(intensities + 1)]
    np.testing.assert_allclose(normalize(mixed, method="auto").matrix.read(), np.hstack(each))
    np.testing.assert_allclose(
        normalize(two_assays(counts, logs), method="tmm").values(), np.hstack([each[0], logs])
    )


def test_batches_are_corrected_as_by_combat(counts, expected):
    data = cohort_of(expected("log_cpm"), plate=np.arange(len(counts)) % 3 + 1.0)
    np.testing.assert_allclose(
        normalize(data, method="batch", batch="plate").values(), expected("combat"), atol=2e-3
    )


def test_an_unseen_batch_is_corrected_by_itself_if_it_is_large_enough():
    clean = make_cohort(samples=124, features=200).values()
    study = np.repeat(["a", "b", "new", "tiny"], [40, 40, 40, 4])
    shifts = np.random.default_rng(1).normal(size=(4, 200))[pd.factorize(study)[0]]
    data = cohort_of(clean + 3 * shifts, study=study).holding_out(np.isin(study, ["new", "tiny"]))
    corrected = normalize(data, method="batch", batch="study")
    alone = normalize(data.training, method="batch", batch="study")
    np.testing.assert_array_equal(corrected.training.values(), alone.values())
    assert np.abs(corrected.values()[study == "new"].mean(axis=0) - alone.values().mean(axis=0)).max() < 0.1
    np.testing.assert_allclose(corrected.values()[study == "tiny"], data.values()[study == "tiny"])


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ("y", "is the outcome"),
        ("age", "too few to correct"),
        ("Sexx", "Did you mean 'sex'"),
        (None, "go together"),
    ],
)
def test_a_column_that_holds_no_batches_is_refused(batch, message):
    with pytest.raises(UserError, match=message):
        normalize(make_cohort(), method="batch", batch=batch)
