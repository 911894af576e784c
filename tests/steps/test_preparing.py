"""impute, normalize and pathway-map."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Covariates
from pathsieve.declare import Attachment
from pathsieve.errors import UserError

split, impute, normalize, pathway_map = map(registry.tool, ["split", "impute", "normalize", "pathway-map"])


def with_columns(data, **columns):
    return replace(data, samples=data.samples.assign(**columns))


def gmt(**sets):
    return Attachment(
        "sets.gmt",
        "".join(f"{name}\t\t{genes.replace(' ', chr(9))}\n" for name, genes in sets.items()).encode(),
    )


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


def test_categories_are_one_hot_and_rare_levels_are_pooled():
    levels = ["white"] * 90 + ["black"] * 23 + ["asian"] * 4 + ["other"] * 3
    data = with_columns(make_cohort(), sex=levels)
    coding = Covariates.learn(data)
    assert coding.names == ["age", "sex=black", "sex=(rare)"]
    assert coding.encode(data)[:, 1:].sum(axis=0).tolist() == [23, 7]
    assert "'asian', 'other'" in coding.notes[0]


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
    data = data.with_values(data.values().round(1))
    np.testing.assert_allclose(
        normalize(data, method=method).values(), expected(data.values(), data.training.values())
    )


def test_a_logarithm_of_negative_values_is_refused():
    with pytest.raises(UserError, match="normalised already"):
        normalize(normalize(make_cohort(), method="z-score"), method="log2")


def test_sets_are_sized_and_merged_among_the_candidates():
    data = make_cohort(features=10)
    data = replace(data, features=data.features.assign(candidate=np.arange(10) < 6))
    sets = gmt(A="g0 g1 g2 g9", B="g2 g1 g0 g8 absent", tiny="g3 g7 g8", large="g0 g1 g2 g3 g4")
    mapped = pathway_map(data, gene_sets=sets, min_size=2, max_size=4, unmapped="group")
    assert mapped.tables["pathways"].to_numpy().tolist() == [["A", 3, 4, "B"], ["(in no gene set)", 3, 3, ""]]
    assert [members.tolist() for members in mapped.pathways.members] == [[0, 1, 2], [3, 4, 5]]


def test_sets_that_do_not_match_show_both_sides():
    with pytest.raises(UserError, match=r"names like 'ENSG1', 'ENSG2', and the data 'g0', 'g1'"):
        pathway_map(make_cohort(), gene_sets=gmt(A="ENSG1 ENSG2"))


def test_regions_take_the_variants_inside_them():
    data = make_cohort(features=4)
    places = pd.DataFrame(
        {"chromosome": ["1", "1", "1", "2"], "position": [100, 200, 1200, 150]}, data.features.index
    )
    data = replace(data, features=data.features.join(places))
    regions = Attachment("genes.txt", b"1 100 200 GENE\n")
    assert pathway_map(data, regions=regions, min_size=1).pathways.members[0].tolist() == [0, 1]
    assert pathway_map(data, regions=regions, min_size=1, flank_kb=1).pathways.members[0].tolist() == [
        0,
        1,
        2,
    ]
