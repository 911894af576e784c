"""impute, and the coding of covariates."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Covariates
from pathsieve.errors import UserError

split, impute = map(registry.tool, ["split", "impute"])


def with_columns(data, **columns):
    return replace(data, samples=data.samples.assign(**columns))


def test_gaps_get_the_training_median_or_commonest_level():
    data = split(make_cohort())
    gaps = np.random.default_rng(0).random(data.matrix.shape) < 0.1
    values = np.where(gaps, np.nan, data.values())
    data = with_columns(
        data.with_values(values),
        age=data.samples["age"].mask(gaps[:, 0]),
        sex=data.samples["sex"].mask(gaps[:, 1]),
    )
    filled, train = impute(data), data.training
    np.testing.assert_allclose(
        filled.values(), np.where(gaps, np.nanmedian(train.matrix.read(), axis=0), values)
    )
    assert set(filled.samples["age"][gaps[:, 0]]) == {train.samples["age"].median()}
    assert set(filled.samples["sex"][gaps[:, 1]]) == {train.samples["sex"].mode()[0]}


def test_boosting_recovers_covariates_that_the_genes_tell():
    data = make_cohort(samples=300)
    age, sex = 60 + 5 * data.values()[:, 7], np.where(data.values()[:, 9] > 8, "male", "female")
    gaps = np.arange(300) % 5 == 0
    data = with_columns(data, age=np.where(gaps, np.nan, age), sex=np.where(gaps, None, sex))
    filled = impute(data, method="boosting").samples
    assert np.sqrt(np.mean((filled["age"] - age)[gaps] ** 2)) < 0.2 * age.std()
    assert (filled["sex"] == sex)[gaps].mean() > 0.9
    assert (filled["age"] == age)[~gaps].all()


def test_missing_covariates_stop_a_model_and_are_counted_by_class():
    data = make_cohort()
    cases = np.flatnonzero(data.y == 1)[:3]
    data = with_columns(data, age=data.samples["age"].mask(np.isin(np.arange(120), cases)))
    with pytest.raises(UserError, match=r"'age' is missing for 3 samples \(3 case\).*`impute`"):
        registry.tool("fit-model")(data)


def test_categories_are_one_hot_and_rare_levels_stay_apart():
    levels = ["white"] * 90 + ["black"] * 23 + ["asian"] * 4 + ["other"] * 3
    data = with_columns(make_cohort(), sex=levels)
    coding = Covariates.learn(data)
    assert coding.names == ["age", "sex=asian", "sex=black", "sex=other"]
    assert coding.encode(data)[:, 1:].sum(axis=0).tolist() == [4, 23, 3]
    assert coding.references["sex=black"] == "white"


def test_an_assay_that_one_class_often_lacks_makes_no_difference_between_the_classes():
    data = make_cohort(samples=120, features=400)
    values = data.values()
    values[:, 200:] = np.random.default_rng(0).lognormal(0, 0.6, (120, 200))
    lacking = np.flatnonzero(data.y == 0)[10:]
    values[lacking, 200:] = np.nan
    features = data.features.assign(assay=np.repeat(["expression", "protein"], 200))
    protein = impute(replace(data.with_values(values), features=features)).values()[:, 200:]
    np.testing.assert_allclose(protein[lacking[0]], np.nanmean(values[:, 200:], axis=0))
    assert abs(protein[data.y == 1].mean() - protein[data.y == 0].mean()) < 0.02
