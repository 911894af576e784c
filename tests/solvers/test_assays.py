"""A large noisy assay must not drown a small good one."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve_tools.fit_model import fit_model
from pathsieve_tools.prefilter import prefilter


def two_assays(kind):
    """Twenty proteins, five of which matter, beside 600 features of noise."""
    data = make_cohort(kind, samples=600, features=620, covariates=()).holding_out(np.arange(600) >= 100)
    assays = np.where(np.arange(620) < 20, "protein", "noise")
    return replace(data, features=data.features.assign(assay=assays, gene=data.features.index))


def error(data, model):
    table = fit_model(data, model=model, threads=1).tables["predictions"]
    return np.mean((table["observed"] - table["predicted"]) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ridge", "lasso", "elastic-net", "adaptive-lasso"])
def test_noise_costs_little_beside_the_good_assay_alone(model):
    data = two_assays("continuous")
    alone = replace(data, features=data.features.assign(selected=np.arange(620) < 20))
    assert error(data, model) < 1.15 * error(alone, model)


def test_ridge_names_the_assay_that_it_leaves_out():
    assert fit_model(two_assays("multiclass"), model="ridge").steps[-1].chosen["noise"] == "left out"


def test_each_assay_is_filtered_by_itself():
    filtered = prefilter(two_assays("binary"), top=15)
    assert filtered.features["assay"][filtered.features["candidate"]].value_counts().tolist() == [15, 15]
    assert filtered.steps[-1].summary.endswith("15 protein, 15 noise")
