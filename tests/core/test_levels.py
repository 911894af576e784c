from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Covariates
from pathsieve.data.levels import in_order


def with_covariate(name, counts):
    data = make_cohort(samples=sum(counts.values()), features=10)
    samples = data.samples.assign(**{name: np.repeat(list(counts), list(counts.values()))})
    return replace(data, samples=samples, design=replace(data.design, covariates=(name,)))


@pytest.mark.parametrize(
    "scale",
    [
        "1,2,10",
        "G1,G2,G3",
        "pT1,pT1c,pT2a,pT4",
        "Stage I,Stage IA,Stage IIB,Stage IIIA1,Stage IV",
        "I,II,III,IV",
        "0,1+,2+,3+",
        "<40,40-49,50-59,>=60",
        "very low,Low,intermediate,high,very high",
        "well differentiated,moderately differentiated,poorly differentiated",
    ],
)
def test_scales(scale):
    assert in_order("x", [*sorted(scale.split(","), reverse=True), "unknown"]) == scale.split(",")


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("x", "asian,black,white"),
        ("x", "A,B,C"),
        ("batch", "1,2,3"),
        ("x", "site 1,site 2,site 3"),
        ("x", "A1,B2,C3"),
    ],
)
def test_what_has_no_order(name, levels):
    assert in_order(name, levels.split(",")) == []


@pytest.mark.parametrize(
    ("counts", "names", "reference"),
    [
        ({"1": 3, "2": 30, "3": 60}, ["1 or 2"], "3"),
        ({"G1": 60, "G2": 30, "G3": 2, "GX": 1}, ["G2 or G3", "GX"], "G1"),
        ({"I": 50, "IIB": 6, "IIIA": 2, "IIIB": 30}, ["IIB", "IIIA or IIIB"], "I"),
        ({"1": 3, "2": 90}, ["1"], "2"),
    ],
)
def test_a_rare_ordered_level_joins_a_neighbour(counts, names, reference):
    coding = Covariates.learn(with_covariate("grade", counts))
    assert coding.references == {f"grade={name}": reference for name in names}


def test_an_unseen_ordered_level_counts_as_the_nearest():
    coding = Covariates.learn(with_covariate("grade", {"2": 30, "3": 60}))
    new = with_covariate("grade", dict.fromkeys(["1", "2", "3", "4", "other"], 2))
    assert coding.encode(new)[::2, 0].tolist() == [1, 1, 0, 0, 0]
    of_format_1 = Covariates([{"name": "grade=2", "covariate": "grade", "levels": ["2"]}])
    assert of_format_1.encode(new)[::2, 0].tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("model", ["ridge", "logistic"])
def test_a_level_of_one_sample_has_a_finite_effect(model):
    fitted = registry.tool("fit-model")(with_covariate("race", {"white": 119, "asian": 1}), model=model)
    assert abs(fitted.tables["coefficients"].set_index("term").at["race=asian", "coefficient"]) < 10


def test_a_covariate_named_like_a_level_keeps_a_term_of_its_own():
    data = with_covariate("site", {"a": 20, "b": 10})
    design = replace(data.design, covariates=("site", "site=b"))
    data = replace(data, samples=data.samples.assign(**{"site=b": np.arange(30.0)}), design=design)
    assert Covariates.learn(data).names == ["site=b", "site=b (covariate)"]
