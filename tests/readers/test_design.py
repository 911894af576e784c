"""Clinical columns, the matching of samples, and the study design."""

import hashlib

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pathsieve.storage import h5ad


def matrix(*samples):
    return "\t".join(["gene", *samples]) + "\n" + "\t".join(["G1", *map(str, range(len(samples)))]) + "\n"


def clinical(**columns):
    table = pd.DataFrame(columns)
    return table.to_csv(sep="\t", index="sample" not in table, index_label="sample")


def test_positive_class_is_the_minority_and_is_printed(cli, example_files, tmp_path):
    expression = example_files / "expression.tsv.gz"
    files = ["--expression", expression, "--clinical", example_files / "clinical.tsv"]
    status, _, said = cli("import", *files, "--outcome", "tissue", "-o", tmp_path / "out.dat")
    data = h5ad.read(tmp_path / "out.dat")
    assert status == 0
    assert "positive class 'normal' (14) against 'tumor' (95)" in said
    assert data.design.group == "patient"
    assert data.steps[0].checksums["expression"] == hashlib.sha256(expression.read_bytes()).hexdigest()


def test_several_classes_stay_apart_unless_one_is_positive(load, refusal):
    table = clinical(y=["A", "B", "C", "A"])
    data = load(clinical=table, outcome="y")
    assert (data.kind, data.design.labels, list(data.y)) == ("multiclass", list("ABC"), [0, 1, 2, 0])
    assert "3 classes" in refusal(clinical=table, outcome="y", outcome_type="binary")
    assert "Choose from 'A', 'B', 'C'" in refusal(clinical=table, outcome="y", positive="Z")
    data = load(clinical=table, outcome="y", positive="a")
    assert (list(data.y), data.design.negative) == ([1, 0, 0, 1], "not A")


def test_outcome_type_is_inferred_or_stated(load, refusal):
    table = clinical(two=[0.0, 1.0, 0.0], three=[1, 2, 3], words=["a", "b", "a"])
    assert load(clinical=table, outcome="two").design.positive == "1"
    assert load(clinical=table, outcome="two", outcome_type="continuous").design.kind == "continuous"
    assert load(clinical=table, outcome="three").design.kind == "continuous"
    assert list(load(clinical=table, outcome="three", positive="2.0").y) == [0, 1, 0]
    assert "needs numbers" in refusal(clinical=table, outcome="words", outcome_type="continuous")


def test_samples_with_no_outcome_are_dropped_and_counted(load, warned):
    files = {"expression": matrix(*"abcde"), "clinical": clinical(sample=list("edcaz"), y=[1, 0, None, 0, 1])}
    data = load(**files, outcome="y")
    assert list(data.matrix.values[:, 0]) == [0, 3, 4]
    assert list(data.y) == [0, 0, 1]
    assert "Dropped 2 samples with no 'y': 'b', 'c'" in warned(data)
    assert "1 of 5 rows match no sample" in warned(data)
    assert len(load(**files).samples) == 5


def test_spellings_of_one_label_merge_aloud(load, warned):
    table = clinical(y=["tumor", "Tumor", "tumor", "normal", "tumor."], allele=["AA", "Aa", "aa", "AA", "aa"])
    data = load(clinical=table, outcome="y", categorical="allele")
    assert list(data.y) == [0, 0, 0, 1, 0]
    assert "'Tumor' as 'tumor'" in warned(data)
    assert data.samples["allele"].nunique() == 3


def test_a_stray_word_among_numbers_is_shown(load, refusal, warned):
    table = clinical(age=[50, 61, "old", 47], grade=[1, 2, 3, 1], y=list("abab"))
    assert "'old' for the sample '2'" in refusal(clinical=table, outcome="y", covariates="age")
    assert "'old' for the sample '2'" in refusal(clinical=table, outcome="age")
    assert "'age' ('old'" in warned(load(clinical=table, outcome="y"))
    data = load(clinical=table, outcome="y", covariates="age,grade", missing="OLD", categorical="grade")
    np.testing.assert_array_equal(data.samples["age"], [50, 61, np.nan, 47])
    assert list(data.samples["grade"]) == ["1", "2", "3", "1"]


def test_a_grading_with_a_word_is_categories(load):
    data = load(
        clinical=clinical(grade=[1, 2, 3, "X", "X", 1], y=list("ababab")), outcome="y", covariates="grade"
    )
    assert set(data.samples["grade"]) == {"1", "2", "3", "X"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"outcome": "tisue"}, "Did you mean 'tissue'?"),
        ({"outcome": "tissue", "covariates": "tissue"}, "both the outcome and a covariate"),
        ({"outcome": "tissue", "covariates": "G1"}, "and a feature"),
        ({"outcome": "same"}, "'x' for every sample"),
        ({"time": "days"}, "--time needs --event"),
        ({"time": "days", "event": "G1", "outcome": "tissue"}, "not both"),
        ({"time": "days", "event": "tissue", "positive": "t"}, "negative for 'b'"),
        ({"expression": matrix("q", "r")}, "named 'q', 'r'; its column 'sample' has 'a', 'b'"),
    ],
)
def test_mistakes_in_the_design_are_named(refusal, options, expected):
    table = clinical(sample=["a", "b"], tissue=["t", "n"], G1=[1, 2], same=["x", "x"], days=[3, -1])
    assert expected in refusal(**{"expression": matrix("a", "b"), "clinical": table, **options})


@pytest.mark.parametrize(
    ("labels", "positive"),
    [((1, 0), None), (("1:DECEASED", "0:LIVING"), None), (("Dead", "Alive"), None), ((2, 1), "2")],
)
def test_survival_from_a_clinical_table_alone(load, labels, positive):
    table = clinical(days=[5, 0, 7.5, None], status=[*labels, *labels])
    data = load(clinical=table, time="days", event="status", positive=positive)
    assert data.y.tolist() == [[5, 1], [0, 0], [7.5, 1]]
    assert data.matrix.shape == (3, 0)


def test_events_coded_one_and_two_are_not_guessed(refusal):
    assert "unclear" in refusal(clinical=clinical(days=[5, 6], status=[1, 2]), time="days", event="status")


def test_a_table_with_no_names_keeps_every_row(load):
    assert load(clinical="days,dead\n5,1\n5,1\n6,0\n", time="days", event="dead").y.shape == (3, 2)


def test_odd_names_and_gaps_survive_saving(load, tmp_path):
    names = ["a b", 'say "x"', "$HOME;|", "PI3K/AKT", "x, y"]
    table = clinical(y=list("aab"), split=["p", None, "q"], **{name: ["u", None, "007"] for name in names})
    h5ad.write(load(clinical=table, outcome="y", covariates=names), tmp_path / "out")
    data = h5ad.read(tmp_path / "out")
    assert data.design.covariates == tuple(names)
    for name in names:
        assert data.samples[name].fillna("gap").tolist() == ["u", "gap", "007"]
    assert data.samples["clinical_split"].iloc[0] == "p"


@pytest.mark.parametrize("layout", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_brings_its_own_clinical_table(load, refusal, tmp_path, layout):
    values = np.array([[0, 1], [2, 0], [0, 0]], np.int8)
    obs = pd.DataFrame(
        {"y": [True, False, False], "batch": pd.Categorical([1, 2, 3]), "age": [1.5, None, 3]},
        index=pd.Index(["007", "b", "c"], dtype=object),
    )
    anndata.AnnData(layout(values), obs).write_h5ad(tmp_path / "in.h5ad")
    data = load(expression=tmp_path / "in.h5ad", outcome="y", covariates="batch,age")
    np.testing.assert_array_equal(data.matrix.values, values)
    assert "genotypes" not in data.has
    assert (list(data.y), list(data.samples["batch"])) == ([1, 0, 0], ["1", "2", "3"])
    assert "already a pathsieve dataset" in refusal(expression=bytes(h5ad.to_bytes(data)))
    assert "not a readable h5ad" in refusal(expression=(tmp_path / "in.h5ad").read_bytes()[:2000])


BARCODES = ["TCGA.AA.0001.01A.11R", "TCGA.AA.0001.11A.01R", "TCGA.AA.0002.01B", "TCGA.AA.0003.06A"]


def test_barcodes_give_patient_and_tissue(load):
    table = clinical(sample=["tcga-aa-0003", "TCGA-AA-0001", "TCGA-AA-0002"], age=[3, 1, 2])
    files = {"expression": matrix(*BARCODES), "clinical": table, "outcome": "tissue"}
    data = load(**files)
    assert list(data.samples["age"]) == [1, 1, 2, 3]
    assert list(data.y) == [0, 1, 0, 0]
    assert list(data.groups) == ["TCGA-AA-0001", "TCGA-AA-0001", "TCGA-AA-0002", "TCGA-AA-0003"]
    assert list(load(**files, prefer_normal=True).samples.index) == BARCODES[1:]
    assert load(**files, group="none").design.group is None


def test_two_tcga_patients_are_grouped_too(load):
    assert len(set(load(expression=matrix(*BARCODES[:3])).groups)) == 2


def test_a_normal_sample_never_takes_its_tumours_row(load):
    patients = ["TCGA-AA-0001", "TCGA-AA-0002", "TCGA-AA-0003"]
    table = clinical(
        patient=patients, sample=["TCGA-AA-0001-01", "TCGA-AA-0002-01A", "TCGA-AA-0003-06"], purity=[1, 2, 3]
    )
    data = load(expression=matrix(*BARCODES), clinical=table)
    np.testing.assert_array_equal(data.samples["purity"], [1, np.nan, 2, 3])
    assert data.groups[0] == data.groups[1]


def test_repeated_rows_merge_unless_the_design_disagrees(load, refusal, warned):
    files = {
        "expression": matrix("a", "b"),
        "clinical": clinical(sample=list("aab"), y=list("ppq"), drug=list("rss")),
    }
    data = load(**files, outcome="y")
    assert data.samples["drug"].isna().tolist() == [True, False]
    assert "disagree, in 'drug'" in warned(data)
    assert "disagree on 'drug'" in refusal(**files, outcome="y", covariates="drug")


def test_names_respelled_by_r_match_but_lost_zeros_do_not(load, refusal):
    data = load(
        expression=matrix("X01005", "MB.0001"), clinical=clinical(sample=["MB-0001", "01005"], age=[2, 1])
    )
    assert list(data.samples["age"]) == [1, 2]
    assert "No sample" in refusal(expression=matrix("007", "008"), clinical=clinical(sample=[7, 8], y=[1, 2]))


def test_numbered_samples_do_not_match_ages(refusal):
    table = clinical(sample=[f"P{i}" for i in range(6)], age=[1, 2, 40, 50, 60, 70])
    assert "No sample" in refusal(expression=matrix(*"123456"), clinical=table)


def test_copy_number_is_matched_by_gene_and_sample(load, refusal, warned):
    expression = "g\ta\tb\tc\nX\t1\t2\t3\nY\t4\t5\t6\n"
    for copy_number in ("g\tc\tz\ta\nW\t9\t9\t9\nY\t-1\t9\t2\n", "s\tW\tY\nc\t9\t-1\nz\t9\t9\na\t9\t2\n"):
        data = load(expression=expression, copy_number=copy_number)
        np.testing.assert_array_equal(
            data.matrix.layers["copy_number"], [[np.nan, 2], [np.nan] * 2, [np.nan, -1]]
        )
        for count in ("1 of 3 samples: 'b'", "1 of 2 genes: 'X'", "1 of its 3 samples", "1 of its 2 genes"):
            assert count in warned(data)
    assert "none of the genes" in refusal(expression=expression, copy_number="g\ta\tb\nQ\t1\t2\n")


def test_a_normal_sample_never_takes_its_patients_copy_number(load, warned):
    data = load(expression=matrix(*BARCODES[:3]), copy_number=matrix("TCGA-AA-0002", "TCGA-AA-0001"))
    np.testing.assert_array_equal(data.matrix.layers["copy_number"][:, 0], [1, np.nan, 0])
    assert "no copy number for 1 of 3 samples" in warned(data)


@pytest.mark.parametrize("heading", ["patient", "Patient No.", "subject_number"])
def test_numbered_patients_in_a_matrix_are_groups_and_no_feature(load, heading):
    rows = [f"s{i},{i // 2},{i % 2},{i}.5,2" for i in range(6)]
    data = load(expression="\n".join([f"id,{heading},y,G1,G2", *rows]), outcome="y")
    assert list(data.features.index) == ["G1", "G2"]
    assert list(data.groups) == list("001122")


def test_pairs_are_patients_whatever_the_group(load):
    tissue = ["normal", "tumor", "abnormal", "tumor", "tumor"]
    table = clinical(sample=list("abcde"), donor=list("ppqqr"), site=list("xxxxy"), tissue=tissue)
    assert list(load(clinical=table, group="site", prefer_normal=True).samples.index) == list("acde")


def test_an_unknown_outcome_is_not_a_negative(load, warned):
    table = clinical(days=[1, 2, 3, 4], status=["Dead", "Alive", "Not Reported", "Alive"])
    for design in ({"outcome": "status"}, {"time": "days", "event": "status"}):
        data = load(clinical=table, positive="Dead", **design)
        assert list(data.samples.index) == ["0", "1", "3"]
        assert "Dropped 1 samples" in warned(data)
    assert len(load(clinical=table, outcome="status", positive="Dead", categorical="status").samples) == 4


def test_a_code_for_missing_does_not_make_classes_continuous(load, refusal):
    table = clinical(y=[1, 2, -9, 1])
    assert "--missing=-9" in refusal(clinical=table, outcome="y")
    assert load(clinical=table, outcome="y", missing="-9").design.kind == "binary"
    assert load(clinical=table, outcome="y", not_missing="-9").design.kind == "continuous"


@pytest.mark.parametrize("code", [-1, -7, -888, 888, 997, 9999999])
def test_any_usual_code_far_from_a_covariates_values_is_named(load, refusal, code):
    given = {
        "clinical": clinical(y=list("abab"), age=[30, 75, code, 51]),
        "outcome": "y",
        "covariates": "age",
    }
    assert f"--missing={code};" in refusal(**given)
    np.testing.assert_array_equal(load(**given, missing=str(code)).samples["age"], [30, 75, np.nan, 51])


@pytest.mark.parametrize("values", [[-1, 0, 1, 1], [-1, 1, 9, 20], [30, 77, 88, 51]])
def test_a_number_among_its_like_is_no_code(load, values):
    data = load(clinical=clinical(y=list("abab"), change=values), outcome="y", covariates="change")
    assert list(data.samples["change"]) == values


def test_a_column_of_censoring_is_not_taken_for_events(load, refusal):
    table = clinical(days=[5, 6], censored=[1, 0], dead_or_alive=["alive", "dead"])
    assert "--positive" in refusal(clinical=table, time="days", event="censored")
    for options in ({"event": "censored", "positive": "0"}, {"event": "dead_or_alive"}):
        assert list(load(clinical=table, time="days", **options).y[:, 1]) == [0, 1]


@pytest.mark.parametrize("first", [[61, 61, 70], [22.5, 31.2, 27.0]])
def test_a_measure_in_the_first_column_does_not_name_the_samples(load, first):
    table = pd.DataFrame({"measure": first, "y": list("aab")}).to_csv(index=False)
    assert list(load(clinical=table, outcome="y").samples["measure"]) == first


def test_decimal_commas_between_tabs_are_announced(load, warned):
    assert "decimal points" in warned(load(clinical=clinical(sites=["1,2", "3"])))
