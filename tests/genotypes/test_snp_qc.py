from dataclasses import replace
from fractions import Fraction
from math import factorial

import numpy as np
import pandas as pd
import pytest

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import Matrix
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.genetics.linkage import pack, prune
from pathsieve.storage import h5ad
from pathsieve_tools.clump import clump
from pathsieve_tools.snp_qc import control, snp_qc
from pathsieve_tools.snp_qc.components import principal_components
from pathsieve_tools.snp_qc.equilibrium import exact_test


def two_populations(rng, rows, snps, drift):
    side = np.arange(rows) % 2 * 2 - 1
    frequency = rng.uniform(0.2, 0.8, snps) + side[:, None] * rng.uniform(-drift, drift, snps)
    return rng.binomial(2, frequency).astype(np.int8), side


def test_hardy_weinberg_p_values_equal_exact_fractions():
    tables = [(a, h, b) for a in (0, 1, 2, 7, 60) for h in (0, 1, 2, 5, 21, 90) for b in (0, 1, 4, 33)]
    for (a, h, b), ours in zip(tables, exact_test(*np.array(tables).T.copy()), strict=True):
        ways = {
            h + 2 * k: Fraction(2 ** (h + 2 * k), factorial(a - k) * factorial(h + 2 * k) * factorial(b - k))
            for k in range(-(h // 2), min(a, b) + 1)
        }
        exact = sum(way for way in ways.values() if way <= ways[h]) / sum(ways.values())
        assert ours == pytest.approx(float(exact), rel=1e-9, abs=0)


def test_hardy_weinberg_survives_a_biobank():
    p = exact_test(*np.array([[125_000, 250_000], [250_000, 0], [125_000, 250_000]]))
    assert p.tolist() == pytest.approx([1, 0], abs=1e-6)


@pytest.fixture(scope="module")
def faulty(study):
    """One fault of each kind among the training samples (rows 0 to 2), and among the held-out ones."""
    clean = study.take(study.samples.index.isin(snp_qc(study, components=0).samples.index))
    calls, sex = clean.matrix.read().astype(np.float32), clean.samples["fam_sex"].to_numpy(copy=True)
    calls = np.nan_to_num(calls, nan=-1).astype(np.int8)
    is_x = (clean.features["chromosome"] == "X").to_numpy()
    for first in (0, 3):
        calls[first, ::10] = -1
        calls[first + 1, is_x], sex[first + 1] = 2 * (calls[first + 1, is_x] > 1), "female"
        calls[first + 2, ~is_x & (calls[first + 10] == 1)] = 1  # contaminated with another sample
    data = replace(clean, matrix=Matrix.of(calls), samples=clean.samples.assign(fam_sex=sex))
    return data.holding_out(np.isin(np.arange(len(sex)), [3, 4, 5, 6]))


def test_failing_training_samples_go_and_held_out_ones_are_flagged(faulty, tmp_path):
    h5ad.write(snp_qc(faulty), tmp_path / "checked")
    checked, reasons = h5ad.read(tmp_path / "checked"), ["call rate", "sex", "heterozygosity"]
    removed = checked.tables["removed-samples"]
    assert removed["sample"].tolist() == faulty.samples.index[:3].tolist()
    assert removed["qc_failure"].tolist() == reasons
    assert checked.held_out.samples["qc_failure"].tolist() == [*reasons, ""]
    assert checked.tables["qc"].query("unit == 'sample'")["failed"].tolist() == [1, 1, 1]
    assert checked.values().shape == (len(faulty.samples) - 3, 2400)


def test_each_sample_check_can_be_turned_off(faulty):
    checked = snp_qc(faulty, sample_call_rate=0, sex_check=False, heterozygosity_sd=0, components=0)
    assert len(checked.samples) == len(faulty.samples)


def test_sex_can_come_from_a_clinical_column(faulty):
    samples = faulty.samples.assign(gender=faulty.samples["fam_sex"].str[0].str.upper(), fam_sex=None)
    data = replace(faulty, samples=samples)
    assert "No sex is reported" in snp_qc(data, components=0).steps[-1].warnings[0]
    assert "sex" in snp_qc(data, sex_column="gender", components=0).tables["removed-samples"].to_numpy()
    for column, message in (("gendre", "Did you mean 'gender'"), ("population", "Write male and female")):
        with pytest.raises(UserError, match=message):
            snp_qc(data, sex_column=column)
    coded = replace(data, samples=samples.assign(female=(samples["gender"] == "F").astype(int)))
    with pytest.raises(UserError, match="Write male and female"):
        snp_qc(coded, sex_column="female")


def test_each_snp_gets_the_first_reason_that_applies(make_study):
    def snp(none, one, two):
        return np.repeat([0, 1, 2, -1], [none, one, two, 200 - none - one - two])

    cases = {
        "": snp(50, 90, 50),
        "call rate": snp(95, 0, 94),
        "call rate of a rare SNP": snp(0, 10, 187),
        "Hardy-Weinberg": snp(100, 0, 100),
        "minor allele frequency": snp(197, 3, 0),
    }
    data = make_study(np.column_stack(list(cases.values())), np.arange(200) % 2)
    checked = snp_qc(data, sample_call_rate=0, heterozygosity_sd=0)
    assert checked.features["qc_failure"].tolist() == list(cases)
    assert checked.tables["qc"].query("unit == 'SNP'")["failed"].tolist() == [1, 1, 1, 1]
    assert checked.values([0])[-1, 0] == 1
    assert "support only 0 of the 4" in checked.steps[-1].warnings[0]


def test_pruning_leaves_no_correlated_neighbours_and_drops_nothing_else(study):
    snps = np.flatnonzero(study.matrix.values[:, :300].clip(0).std(axis=0) > 0.2)
    kept = prune(pack(study.matrix.values, study.matrix.rows, snps), len(snps), 0.2)
    r2 = pd.DataFrame(study.matrix.read(snps)).corr().to_numpy() ** 2
    assert kept.tolist() == (np.triu(r2, 1)[kept].max(axis=0) <= 0.2).tolist()
    assert 0.1 < kept.mean() < 0.5


@pytest.mark.parametrize("snps", [40, 900])
def test_components_and_their_inflation_equal_refits_without_each_sample(snps):
    calls, _ = two_populations(np.random.default_rng(0), 60, snps, 0.1)
    found = principal_components(calls, np.arange(60), np.arange(snps), 2)
    standard = (calls - found.means) / np.sqrt(found.means * (1 - found.means / 2))
    left, sizes, _ = np.linalg.svd(standard, full_matrices=False)
    assert np.allclose(np.abs(found.scores(calls, np.arange(60))), np.abs(left[:, :2]) * 60**0.5, atol=1e-3)
    projected = []
    for row in range(60):
        others = np.delete(standard, row, axis=0)
        axes = np.linalg.svd(others - others.mean(axis=0), full_matrices=False)[2][:2]
        projected.append(axes @ (standard[row] - others.mean(axis=0)))
    assert np.allclose(found.inflation, sizes[:2] / np.linalg.norm(projected, axis=0), rtol=1e-3)


@pytest.mark.parametrize("most_rows", [3000, 100])
def test_populations_lie_as_far_apart_in_projected_rows(make_study, monkeypatch, most_rows):
    monkeypatch.setattr(control, "_MOST_COMPONENT_ROWS", most_rows)
    calls, side = two_populations(np.random.default_rng(1), 500, 10_000, 0.07)
    data = make_study(calls, side > 0).holding_out(np.arange(500) >= 200)
    checked = snp_qc(data, components=1, heterozygosity_sd=0)
    distance = checked.samples["snp_pc1"].to_numpy() * side
    assert checked.tables["components"]["inflation"][0] > 1.25
    assert distance[200:].mean() == pytest.approx(distance[:200].mean(), rel=0.06)


def test_components_remove_the_inflation_that_ancestry_causes(make_study):
    rng = np.random.default_rng(2)
    calls, side = two_populations(rng, 400, 3000, 0.15)
    data = make_study(calls, rng.random(400) < 0.3 + 0.2 * side)
    assert "Genomic inflation" in clump(data).steps[-1].warnings[0]
    assert clump(snp_qc(data)).features["p_value"].median() == pytest.approx(0.5, abs=0.04)


def test_a_held_out_sample_is_treated_the_same_alone(faulty):
    alone = faulty.take(~np.isin(np.arange(len(faulty.samples)), [3, 4, 5]))
    columns = ["snp_pc1", "snp_pc4", "qc_heterozygosity"]
    first, second = (snp_qc(data).held_out.samples[columns].iloc[-1] for data in (faulty, alone))
    assert np.allclose(first, second)


@pytest.mark.parametrize(("samples", "is_redone"), [("all", False), ("controls", True)])
def test_inner_folds_redo_quality_control_only_if_it_used_the_outcome(study, samples, is_redone):
    train = clump(snp_qc(study, hwe_samples=samples, components=1), p1=0.01)
    for fold in inner_folds(train, Context("fit-model"), 2):
        assert (fold.last_step("snp-qc") is not train.last_step("snp-qc")) == is_redone
        assert fold.design.covariates == ("age", "snp_pc1")
        assert (fold.features["qc_failure"].iloc[fold.candidates] == "").all()
        assert fold.candidates.tolist() != train.candidates.tolist()


def test_requests_that_cannot_work_are_refused(study):
    with pytest.raises(UserError, match="Put snp-qc before it"):
        snp_qc(clump(study))
    with pytest.raises(UserError, match=r"Every training sample fails.*--sample-call-rate"):
        snp_qc(replace(study, matrix=Matrix.of(np.full_like(study.matrix.values, -1))))
    with pytest.raises(UserError, match="needs genotypes"):
        snp_qc(registry.tool("simulate")(design="noise"))
