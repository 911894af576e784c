"""Who is who: joining tables, finding repeated people, and choosing the samples."""

import numpy as np
import pandas as pd
import pytest

from pathsieve.stats.repeats import find_repeats
from readers import layouts


def table(**columns):
    return pd.DataFrame(columns).to_csv(sep="\t", index=False)


def matrix(names, values=None):
    values = np.arange(len(names))[:, None] if values is None else values
    return pd.DataFrame(values.T, [f"G{j}" for j in range(values.shape[1])], names).to_csv(index_label="gene")


def partition(labels):
    return list(pd.factorize(np.asarray(labels))[0])


@pytest.mark.parametrize("heading", ["", "row", "No."])
@pytest.mark.parametrize("ids", [[3, 1, 4, 2], [3, 1, 4, 9]])
def test_row_numbers_are_not_the_samples_names(load, heading, ids):
    clinical = table(**{heading: [1, 2, 3, 4]}, sample_id=ids, age=[30, 10, 40, 20])
    assert list(load(expression=matrix(list("1234")), clinical=clinical).samples["age"][["1", "3"]]) == [
        10,
        30,
    ]


@pytest.mark.parametrize("headings", [("id", "sample_id"), ("array", "order")])
def test_two_columns_that_match_and_disagree_are_ambiguous(load, refusal, headings):
    clinical = table(**dict(zip(headings, ([1, 2, 3], [3, 1, 2]), strict=True)), age=[30, 10, 20])
    files = {"expression": matrix(list("123")), "clinical": clinical}
    assert "--sample-column" in refusal(**files)
    assert list(load(**files, sample_column=headings[1]).samples["age"]) == [10, 20, 30]


def raw(families, names):
    rows = [f"{f} {name} 0 0 1 -9 {i % 3}" for i, (f, name) in enumerate(zip(families, names, strict=True))]
    return "\n".join(["FID IID PAT MAT SEX PHENOTYPE rs1_A", *rows])


@pytest.mark.parametrize("header", ["FID IID PHENO1\n", "#FID IID PHENO1\n", ""])
@pytest.mark.parametrize(("families", "names"), [("2341", "1234"), ("1122", "1212")])
def test_plink_tables_join_on_the_individual(load, header, families, names):
    rows = [f"{family} {name} {i}.5" for i, (family, name) in enumerate(zip(families, names, strict=True))]
    data = load(genotypes=raw(families, names), clinical=header + "\n".join(rows[::-1]), outcome="PHENO1")
    assert list(data.y) == [0.5, 1.5, 2.5, 3.5]


def test_plinks_codes_are_missing_and_two_is_a_case(load):
    ids = list("abcdef")
    clinical = table(
        FID=ids,
        IID=ids,
        y=[2, 0, 1, -9, 2, 2],
        age=[50, 1, -9, 1, 60, 70],
        sex=[1, 1, 2, 2, 0, 1],
        kids=[0, 1, 2] * 2,
    )
    data = load(genotypes=raw(ids, ids), clinical=clinical, outcome="y", covariates="age,sex,kids")
    assert list(data.y) == [1, 0, 1, 1]
    expected = [[50, 1, 0], [np.nan, 2, 2], [60, np.nan, 1], [70, 1, 2]]
    np.testing.assert_array_equal(data.samples[["age", "sex", "kids"]], expected)


@pytest.mark.parametrize("code", [-9, -666, 999])
def test_a_code_far_from_a_covariates_values_is_a_question(load, refusal, code):
    options = {"clinical": table(id=list("abcd"), y=list("ppqq"), age=[50, code, 61, 70]), "outcome": "y"}
    assert f"--missing={code}" in refusal(**options, covariates="age")
    assert load(**options, covariates="age", missing=str(code)).samples["age"].count() == 3
    assert load(**options, covariates="age", not_missing=str(code)).samples["age"]["b"] == code


def test_rs_integer_na_is_missing(load):
    assert len(load(clinical=table(id=list("abc"), y=[0, -(2**31), 1]), outcome="y").samples) == 2


PEOPLE = np.repeat(np.arange(16), 3)
NAMES = [f"s{number}" for number in range(len(PEOPLE))]


def visits(likeness):
    rng = np.random.default_rng(0)
    return likeness * rng.normal(size=(16, 60))[PEOPLE] + rng.normal(size=(len(PEOPLE), 60))


@pytest.mark.parametrize(
    ("column", "likeness", "outcome"),
    [
        ({"USUBJID": PEOPLE}, 0, PEOPLE % 2),
        ({"who": [f"p{number}" for number in PEOPLE]}, 0, PEOPLE % 2),
        ({"who": [f"p{number}" for number in PEOPLE]}, 0.8, np.arange(48) % 2),
        ({"mouse": PEOPLE}, 0.8, PEOPLE % 2),
        ({"age": 40 + PEOPLE // 2}, 5, PEOPLE % 2),
        ({}, 5, PEOPLE % 2),
    ],
)
def test_people_are_found_by_the_data(load, column, likeness, outcome):
    files = {
        "expression": matrix(NAMES, visits(likeness)),
        "clinical": table(sample=NAMES, y=outcome, **column),
    }
    assert partition(load(**files, outcome="y").groups) == list(PEOPLE)
    assert load(**files, outcome="y", group="none").design.group is None


def test_people_are_found_in_the_samples_names(load):
    names = [f"P{person}_{number % 3}" for number, person in enumerate(PEOPLE)]
    data = load(
        expression=matrix(names, visits(0.8)), clinical=table(sample=names, y=PEOPLE % 2), outcome="y"
    )
    assert partition(data.groups) == list(PEOPLE)


def test_ties_and_chance_group_no_strangers(load):
    plates = [f"plate {number % 15}" for number in range(48)]
    clinical = table(sample=NAMES, obese=PEOPLE > 9, bmi=20 + PEOPLE, plate=plates)
    assert load(expression=matrix(NAMES, visits(0)), clinical=clinical, outcome="obese").design.group is None


def test_a_copy_joins_the_named_groups(load):
    values = visits(0)
    values[47] = values[0]
    clinical = table(sample=NAMES, y=PEOPLE % 2, site=PEOPLE // 4)
    data = load(expression=matrix(NAMES, values), clinical=clinical, outcome="y", group="site")
    assert partition(data.groups) == list(PEOPLE // 4 % 3)


def test_twins_in_real_expression_and_no_strangers(example_files):
    values = pd.read_csv(example_files / "expression.tsv.gz", sep="\t", index_col=0).to_numpy().T
    again = values[:4] + 0.1 * values.std(axis=0) * np.random.default_rng(0).normal(size=values[:4].shape)
    assert partition(find_repeats(np.vstack([values, again])).twins) == [*range(len(values)), 0, 1, 2, 3]


@pytest.mark.parametrize("factors", [1, 2, 5, 100])
def test_chance_neighbours_and_rare_classes_are_no_twins(factors):
    rng = np.random.default_rng(factors)
    values = rng.normal(size=(300, factors)) @ rng.normal(size=(factors, 100)) + 0.01 * rng.normal(
        size=(300, 100)
    )
    values[:3, :50] += 200
    assert len(set(find_repeats(values).twins)) == 300


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cohort", "outcome"),
    [
        ("gse25066", "response"),
        ("metabric", "pam50"),
        ("panel/breast_expo", "er"),
        ("panel/sarcoma_nakayama", "histology"),
        ("panel/melanoma_pooled", "response"),
    ],
)
def test_real_cohorts_of_strangers_have_no_groups(load, shared_data, cohort, outcome):
    folder = shared_data / "data" / cohort
    data = load(expression=folder / "expression.tsv.gz", clinical=folder / "clinical.tsv", outcome=outcome)
    assert data.design.group is None


def test_where_keeps_samples_and_the_flow_counts_the_rest(load, refusal):
    clinical = table(
        id=list("abcdef"), site=list("xxyyzz"), grade=[1.0, 2, 1, 2, 1, None], y=[0, 1, 1, None, 0, 0]
    )
    assert list(load(clinical=clinical, where=["site=X", "site=y", "grade=1"]).samples.index) == ["a", "c"]
    data = load(clinical=clinical, where="site!=z", outcome="y")
    flow = [["in the files", 6], ["site is z", 2], ["outcome not known", 1]]
    assert data.tables["sample-flow"].to_numpy().tolist() == flow
    assert "Choose from 'x', 'y', 'z'" in refusal(clinical=clinical, where="site=w")
    assert "Did you mean 'site'?" in refusal(clinical=clinical, where="sit=x")
    assert "COLUMN=VALUE" in refusal(clinical=clinical, where="site")


def test_a_few_whole_numbers_are_ambiguous(load, refusal):
    options = {"clinical": table(id=list("abcdef"), y=[1, 2, 10] * 2), "outcome": "y"}
    assert "--outcome-type multiclass" in refusal(**options)
    assert load(**options, outcome_type="multiclass").design.labels == ["1", "2", "10"]
    assert list(load(**options, outcome_type="continuous").y) == [1, 2, 10] * 2


@pytest.mark.parametrize("outcome", ["sample", "title"])
def test_names_are_no_outcome(refusal, outcome):
    clinical = table(sample=NAMES, title=[f"the {name}" for name in NAMES])
    assert "names the samples" in refusal(clinical=clinical, outcome=outcome)
    assert "names the samples" in refusal(clinical=clinical, outcome=outcome, positive="s1")


def test_times_come_from_both_columns(load, refusal):
    columns = {"death": [5, 6, 7, None, None, None], "contact": [2, None, None, 8, 9, 10]}
    options = {
        "clinical": table(id=list("abcdef"), status=["Dead"] * 3 + ["Alive"] * 3, **columns),
        "event": "status",
    }
    assert "`--time death,contact`" in refusal(**options, time="death")
    for time in ("death,contact", "contact,death"):
        assert load(**options, time=time).y.tolist() == [[5, 1], [6, 1], [7, 1], [8, 0], [9, 0], [10, 0]]


def test_times_that_differ_by_rounding_are_tied(load):
    clinical = table(id=list("abcd"), years=[60.3 - 60, 0.3, 70.3 - 70, 0.3001], dead=[1, 0, 1, 1])
    assert partition(load(clinical=clinical, time="years", event="dead").y[:, 0]) == [0, 0, 0, 1]


def test_survival_takes_one_tumour_of_each_patient(load):
    names = ["TCGA-AA-0001-11", "TCGA-AA-0001-06", "TCGA-AA-0001-01", "TCGA-AA-0002-01", "TCGA-AA-0003-11"]
    clinical = table(id=[f"TCGA-AA-000{number}" for number in (1, 2, 3)], days=[5, 6, 7], dead=[1, 0, 1])
    options = {"expression": matrix(names), "clinical": clinical, "time": "days", "event": "dead"}
    assert list(load(**options).samples.index) == names[2:4]
    assert list(load(**options, where="tissue=normal").samples.index) == names[::4]


def test_survival_asks_which_visit_to_take(load, refusal):
    clinical = table(
        sample=NAMES, patient=PEOPLE, visit=["pre", "on", "post"] * 16, days=PEOPLE + 1, dead=PEOPLE % 2
    )
    options = {"expression": matrix(NAMES), "clinical": clinical, "time": "days", "event": "dead"}
    assert "--where 'visit=pre'" in refusal(**options)
    assert load(**options, where="visit=pre").y[:, 1].sum() == 8


def test_a_carriage_return_inside_a_geo_field(load, refusal):
    data = load(expression=layouts.SERIES_MATRIX.replace("state: sick", "state: very\rsick"), outcome="state")
    assert list(data.samples["state"]) == ["very sick", "well", "well"]
    assert "line 5: a quote opens" in refusal(
        expression=layouts.SERIES_MATRIX.replace('well"\n!S', "well\n!S")
    )


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_an_encoding_is_named_and_never_guessed(load, refusal, encoding):
    expression, clinical = matrix(["Zoë", "b"]), "sample\tsite\r\nb\tKöln\r\nZoë\tMálaga\r\n".encode(encoding)
    assert "--encoding" in refusal(expression=expression, clinical=clinical)
    for options in (
        {"expression": expression.encode(encoding), "encoding": encoding},
        {"expression": expression, "clinical_encoding": encoding},
    ):
        assert list(load(clinical=clinical, **options).samples["site"]) == ["Málaga", "Köln"]
    assert "no encoding 'hex'" in refusal(clinical=clinical, encoding="hex")
