import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pathsieve import registry
from pathsieve.data import Matrix
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve_tools.clump import clump
from pathsieve_tools.snp_qc import snp_qc


def with_dosages(data, dosages):
    features = data.features.assign(counted_allele="A", other_allele="G")
    return replace(data, matrix=Matrix.of(dosages.astype(np.float32), variants=True), features=features)


def test_whole_dosages_give_what_calls_give(study):
    calls, dosages = (
        clump(snp_qc(data), p1=0.01) for data in (study, with_dosages(study, study.matrix.read()))
    )
    columns = ["candidate", "maf", "hwe_p", "log10_p"]
    pd.testing.assert_frame_equal(calls.features[columns], dosages.features[columns], atol=1e-5)
    np.testing.assert_allclose(calls.values(), dosages.values())


def test_dosages_are_tested_as_they_are_and_poor_ones_fail(make_study, tmp_path):
    rng = np.random.default_rng(0)
    calls, r2 = rng.binomial(2, 0.4, (2000, 3)), np.array([0.95, 0.6, 0.1])
    dosages = 0.8 + np.sqrt(r2) * (calls - 0.8)
    y = calls[:, 1] + rng.normal(size=2000)
    checked = snp_qc(with_dosages(make_study(calls, y), dosages), components=0, heterozygosity_sd=0)
    assert checked.features["imputation_r2"].tolist() == pytest.approx(r2, rel=0.06)
    assert checked.features["qc_failure"].tolist() == ["", "", "imputation quality"]
    h5ad.write(checked, tmp_path / "checked")
    found = clump(h5ad.read(tmp_path / "checked")).tables["association"]
    assert found["beta"][1] == pytest.approx(stats.linregress(dosages[:, 1], y).slope, rel=1e-5)


def sex_chromosome(make_study, name, shared):
    """Of 200 SNPs, males have two copies of those in `shared`."""
    rng = np.random.default_rng(1)
    is_male, halves = np.arange(120) < 60, rng.binomial(1, 0.4, (2, 120, 200))
    calls = np.where(is_male[:, None] & ~shared, 2 * halves[0], halves.sum(axis=0))
    data = make_study(calls, np.arange(120) % 2, chromosome=name)
    return replace(data, samples=data.samples.assign(fam_sex=np.where(is_male, "male", "female"))), calls


@pytest.mark.parametrize("ends", [(0, 200), (30, 185)])
def test_the_pseudo_autosomal_regions_have_two_copies(make_study, ends):
    shared = (np.arange(200) < ends[0]) | (np.arange(200) >= ends[1])
    data, calls = sex_chromosome(make_study, "X", shared)
    checked = snp_qc(data, components=0)
    assert checked.features.get("pseudoautosomal", pd.Series(False, range(200))).tolist() == shared.tolist()
    assert checked.samples["qc_x_inbreeding"][:60].eq(1).all()
    frequency = calls.mean(axis=0)[shared] / 2
    np.testing.assert_allclose(checked.features["maf"][shared], np.minimum(frequency, 1 - frequency))


def test_an_autosome_taken_for_a_sex_chromosome_costs_no_sample_or_snp(make_study):
    checked = snp_qc(sex_chromosome(make_study, "X", np.ones(200, bool))[0], components=0)
    assert (len(checked.samples), len(checked.candidates)) == (120, 200)
    with pytest.raises(UserError, match="--autosomes"):
        snp_qc(sex_chromosome(make_study, "Y", np.ones(200, bool))[0])


def write_imputed(data, folder):
    """One VCF a chromosome, as Minimac writes them: males are haploid on X."""
    rng = np.random.default_rng(2)
    calls, is_male = data.matrix.values.clip(0), (data.samples["fam_sex"] == "male").to_numpy()
    dosages = np.abs(calls - rng.uniform(0, 0.15, calls.shape))
    header = '##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    header += '##FORMAT=<ID=DS,Number=1,Type=Float,Description="">\n'
    header += "\t".join(
        [*["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"], *data.samples.index]
    )
    files = {}
    for j, snp in enumerate(data.features.itertuples()):
        cells = [
            f"{call // 2}:{dosage / 2:.3f}" if single else f"{int(call > 1)}|{int(call > 0)}:{dosage:.3f}"
            for call, dosage, single in zip(
                calls[:, j], dosages[:, j], is_male & (snp.chromosome == "X"), strict=True
            )
        ]
        site = [snp.chromosome, str(snp.position), snp.Index, snp.other_allele, snp.counted_allele]
        files.setdefault(folder / f"chr{snp.chromosome}.vcf", []).append(
            "\t".join([*site, ".\tPASS\t.\tGT:DS", *cells])
        )
    for path, lines in {
        **files,
        folder / "all.vcf": [line for part in files.values() for line in part],
    }.items():
        path.write_text("\n".join([header, *lines, ""]))
    return list(files)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("plink2"), reason="needs plink2")
def test_imputed_files_go_through_to_predictions_with_the_dosages_of_plink_2(tmp_path):
    study = registry.tool("simulate")(design="genotypes", samples=400, features=700, strength=2)
    files = write_imputed(study, tmp_path)
    people = pd.DataFrame({"SEX": study.samples["fam_sex"].str[0], "PHENO1": study.y.astype(int) + 1})
    people.to_csv(tmp_path / "people.psam", sep="\t", index_label="#IID")
    people.to_csv(tmp_path / "clinical.tsv", sep="\t", index_label="sample")
    for arguments in (
        "--vcf all.vcf dosage=DS --psam people.psam --make-pgen vzs",
        "--pfile g vzs --export A",
    ):
        command = f"plink2 {arguments} --memory 700 --threads 1 --out g".split()
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    reported = 2 - pd.read_csv(tmp_path / "g.raw", sep="\t").iloc[:, 6:].to_numpy()  # it counts REF

    load = registry.tool("import")
    cohorts = [load(genotypes=path) for path in (files, tmp_path / "g.pgen", tmp_path / "g.raw")]
    for cohort in cohorts[:2]:
        np.testing.assert_allclose(cohort.matrix.values, reported, atol=6e-4)
    train = load(genotypes=tmp_path / "g.pgen", outcome="phenotype", positive="case")
    model = registry.tool("fit-model")(clump(snp_qc(train, components=1), p1=1e-3))
    assert len(model.selected)
    chances = [
        registry.tool("predict")(cohort, model=model).tables["predictions"]["probability"]
        for cohort in cohorts
    ]
    np.testing.assert_allclose(chances[1:], [chances[0]] * 2, atol=1e-3)
    assert stats.pearsonr(chances[0], study.y)[0] > 0.3
