"""Programs' own tables: several measures for each sample, rows that are no genes, and decorated names."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pathsieve.storage import h5ad
from readers import layouts

GENES, SAMPLES = ["AAA", "BBB", "CCC"], ["lib1", "lib2", "lib3"]
COUNTS = np.array([[436, 260, 739], [47, 748, 310], [684, 246, 18]])
CLINICAL = "sample\tgroup\nlib3\tb\nlib1\ta\nlib2\tb\n"


def text(header, rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows] if row)


def matrix(names=SAMPLES, genes=GENES, values=COUNTS):
    return text(["gene", *names], [[gene, *row] for gene, row in zip(genes, values.T, strict=True)])


def assert_counts(data, values=COUNTS):
    assert (list(data.samples.index), list(data.features.index)) == (SAMPLES, GENES)
    np.testing.assert_array_equal(data.matrix.values, values)
    assert list(data.y) == [1, 0, 0]


ONE_SAMPLE = {
    "{}/quant.sf": ("Name Length EffectiveLength TPM NumReads", "{gene} 900 750.5 {rate} {count}.000"),
    "{}/abundance.tsv": ("target_id length eff_length est_counts tpm", "{gene} 900 750.5 {count} {rate}"),
    "{}.genes.results": (
        "gene_id transcript_id(s) length effective_length expected_count TPM FPKM",
        "{gene} t1,t2 900.00 750.5 {count}.00 {rate} 0.5",
    ),
    "{}_ReadsPerGene.out.tab": ("N_unmapped 9000 9000 9000\nN_noFeature 1 2 3", "{gene} {count} 3 7"),
}


def one_sample_files(folder, pattern):
    header, row = ONE_SAMPLE[pattern]
    paths = [folder / pattern.format(name) for name in SAMPLES]
    for path, counts in zip(paths, COUNTS, strict=True):
        rows = [row.format(gene=g, count=n, rate=n / 8) for g, n in zip(GENES, counts, strict=True)]
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join([header, *rows]).replace(" ", "\t"))
    return paths


@pytest.mark.parametrize("pattern", ONE_SAMPLE)
def test_a_quantifiers_file_is_one_sample(load, tmp_path, pattern):
    paths = one_sample_files(tmp_path, pattern)
    assert_counts(load(expression=paths, clinical=CLINICAL, outcome="group"))
    assert load(expression=paths[0]).matrix.values.tolist() == COUNTS[:1].tolist()


def test_the_measure_is_the_users_choice(load, refusal, tmp_path):
    paths = one_sample_files(tmp_path, "{}/quant.sf")
    assert_counts(load(expression=paths, clinical=CLINICAL, outcome="group", measure="tpm"), COUNTS / 8)
    assert "Did you mean 'NumReads'?" in refusal(expression=paths, measure="NumRead")
    assert "name one with --measure" in refusal(expression=[matrix(["up", "down", "both"])] * 2)
    assert "one sample's measures" in refusal(expression=matrix(["effLen", "estimate", "scaled"]))


@pytest.mark.parametrize(
    ("wanted", "other", "measure"),
    [
        ("LFQ intensity {}", "Intensity {}", None),
        ("{} MaxLFQ Intensity", "{} Spectral Count", None),
        ("{}_count", "{}_FPKM", None),
        ("{}.AVG_Signal", "{}.Detection Pval", None),
        ("{}", "{}_TPM", None),
        ("area ({})", "height ({})", "area"),
    ],
)
def test_measures_side_by_side(load, wanted, other, measure):
    names = [form.format(name) for form in (other, wanted) for name in SAMPLES]
    content = matrix(names, values=np.vstack([COUNTS / 8, COUNTS]))
    assert_counts(load(expression=content, clinical=CLINICAL, outcome="group", measure=measure))


def test_measures_under_a_second_header(load):
    header = ["Hybridization REF", *np.repeat(SAMPLES, 2)]
    rows = [
        [gene, *np.column_stack([row / 8, row]).ravel()] for gene, row in zip(GENES, COUNTS.T, strict=True)
    ]
    content = text(header, [["gene", *["RPKM", "raw_counts"] * 3], *rows])
    assert_counts(load(expression=content, clinical=CLINICAL, outcome="group"))


def test_protein_groups_lose_decoys_and_their_zeros_are_gaps(load):
    header = ["Protein IDs", "Gene names", "Intensity", "Intensity a", "Intensity b", "Reverse", "id"]
    rows = [["P1", "A;B", 5, 0, 5, "", 0], ["P2", "C", 7, 3, 4, "", 1], ["P3", "D", 2, 1, 1, "+", 2]]
    data = load(expression=text(header, [*rows, ["CON__P4", "E", 2, 1, 1, "", 3]]))
    assert (list(data.samples.index), list(data.features.index)) == (["a", "b"], ["A", "B", "C"])
    np.testing.assert_array_equal(data.matrix.values, [[np.nan, np.nan, 3], [5, 5, 4]])


def test_features_named_like_measures_are_all_kept(load):
    names = ["A_count", "B_count", "A_size"]
    content = text(["id", *names], [[name, *row] for name, row in zip(SAMPLES, COUNTS, strict=True)])
    assert list(load(expression=content, clinical=CLINICAL).features.index) == names


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("SampleID;Index;OlinkID;Assay;LOD;Count;NPX", "{sample};{i};OID{j};{gene};0.{j};9;{value}"),
        ("gene;library;level", "{gene};{sample};{value}"),
        ("library;gene;tpm;count", "{sample};{gene};0.5;{value}"),
    ],
)
def test_long_tables(load, refusal, header, row):
    cells = np.ndenumerate(COUNTS)
    rows = [row.format(sample=SAMPLES[i], gene=GENES[j], i=i, j=j, value=value) for (i, j), value in cells]
    assert_counts(load(expression="\n".join([header, *rows]), clinical=CLINICAL, outcome="group"))
    if "SampleID" in header:
        assert "line 11 repeats" in refusal(expression="\n".join([header, *rows, rows[0]]))


@pytest.mark.parametrize(
    "form", ["aligned/{}.bam", "out/{}/Aligned.sortedByCoord.bam", "{0}_S{1}_L001", "fam{1}_{0}", "X..{}.bam"]
)
def test_decorated_names_match_from_either_side(load, form):
    decorated = [form.format(name, number + 7) for number, name in enumerate(SAMPLES)]
    assert_counts(load(expression=matrix(decorated), clinical=CLINICAL, outcome="group"))
    sheet = text(["file", "group"], list(zip(decorated, "abb", strict=True))[::-1])
    assert_counts(load(expression=matrix(), clinical=sheet, outcome="group"))


def test_a_name_that_holds_two_samples_is_not_guessed(refusal):
    assert "No sample" in refusal(
        expression=matrix(["lib1_lib2", "lib2_lib3", "lib3_lib1"]), clinical=CLINICAL
    )


@pytest.mark.parametrize("row", ["__no_feature", "N_multimapping", "alignment_not_unique", "ERCC-00002"])
def test_rows_that_are_no_genes_are_dropped(load, row):
    assert_counts(load(expression=matrix() + f"{row}\t9\t9\t9\n", clinical=CLINICAL, outcome="group"))


@pytest.mark.parametrize("copy", ["ENSG00000000001.7_PAR_Y", "ENSG00000292001.1"])
def test_an_empty_copy_does_not_halve_its_gene(load, copy):
    rows = [[f"ENSG0000000000{j + 1}.7", gene, *COUNTS[:, j]] for j, gene in enumerate(GENES)]
    content = text(["gene_id", "gene_name", *SAMPLES], [*rows, [copy, "AAA", 0, 0, 0]])
    assert_counts(load(expression=content, clinical=CLINICAL, outcome="group"))


@pytest.mark.parametrize(
    "form",
    [
        "ENSG0000000000{1}.3|{0}",
        "ENSG0000000000{1}_{0}",
        "{0}_ENSG0000000000{1}",
        "{0} (10{1})",
        "ENST0000000000{1}.2|ENSG0000000000{1}.5|-|-|{0}-201|{0}|1657|protein_coding|",
    ],
)
def test_symbols_are_split_from_ids(load, form):
    genes = [form.format(gene, number) for number, gene in enumerate(GENES)]
    assert_counts(load(expression=matrix(genes=genes), clinical=CLINICAL, outcome="group"))


def test_affymetrix_assignments_name_each_gene_once(load):
    cells = [
        "NM_1 // AAA // a, first // 1p // 1 /// ENST1 // AAA // a // 1p // 1",
        "NM_2 // BBB // b // 2q // 2",
    ]
    platform = text(
        ["ID", "seqname", "gene_assignment"],
        [["p1", "1", cells[0]], ["p2", "2", cells[1]], ["p3", "3", "---"]],
    )
    assert list(load(expression=layouts.SERIES_MATRIX, platform=platform).features.index) == [
        "AAA",
        "BBB",
        "p3",
    ]


def test_a_clinical_table_is_no_matrix(load, refusal, example_files):
    clinical, expression = example_files / "clinical.tsv", matrix(genes=range(30), values=np.ones((3, 30)))
    assert "Give it to --clinical" in refusal(expression=clinical)
    assert "Give it to --clinical" in refusal(expression=clinical, outcome="tissue")
    swapped = {"expression": "id,group,x\nlib1,a,1\nlib2,b,2\nlib3,b,3\n", "clinical": expression}
    assert "clinical.dat to --expression" in refusal(**swapped, outcome="group")
    assert list(load(expression=clinical, orientation="samples-in-rows").features.index) == ["age", "bmi"]


def test_follow_up_beside_the_outcome_is_no_feature(load):
    content = "id,dead,os_days,G1,G2,OS9\na,0,900,1.5,2,1\nb,1,30,3,4,1\nc,0,800,5,6,2\n"
    assert list(load(expression=content, outcome="dead").features.index) == ["G1", "G2", "OS9"]


@pytest.mark.parametrize("name", ["sex=male", "AAA:sex=male", "AAA:BBB"])
def test_a_feature_cannot_be_named_like_a_term(refusal, name):
    clinical = "sample,y,sex\nlib1,a,male\nlib2,b,female\nlib3,b,male\n"
    content = matrix(genes=["AAA", "BBB", name])
    assert repr(name) in refusal(expression=content, clinical=clinical, outcome="y", covariates="sex")


@pytest.mark.parametrize("value", ["1e200", "3.4e38", "-7120000"])
def test_a_value_that_dwarfs_the_rest_is_named(refusal, value):
    assert "'BBB' is" in refusal(expression=matrix().replace("748", value))


@pytest.mark.parametrize("code", ["-2147483648", "-999", "-9"])
def test_codes_for_missing_in_a_matrix(load, code):
    content = matrix().replace("748", code)
    np.testing.assert_array_equal(
        load(expression=content).matrix.values, np.where(COUNTS == 748, np.nan, COUNTS)
    )
    assert load(expression=content, not_missing=[code]).matrix.values[1, 1] == int(code)


def test_gcts_own_code_for_missing(load):
    data = load(expression=layouts.GCT_13.replace("Y\tY", "Y\t-666").replace("\t5\t", "\t-666\t"))
    np.testing.assert_array_equal(data.matrix.values[:, 1], [4, np.nan, 6])
    assert data.samples["class"].isna().tolist() == [False, False, True]


def annotated(values, **slots):
    obs = pd.DataFrame({"group": list("abb")}, pd.Index(SAMPLES, dtype=object))
    return anndata.AnnData(values, obs, pd.DataFrame(index=pd.Index(GENES, dtype=object)), **slots)


def test_values_in_a_layer(load, refusal, tmp_path):
    annotated(None, layers={"counts": sparse.csr_matrix(COUNTS), "data": COUNTS / 8}).write_h5ad(
        tmp_path / "in.h5ad"
    )
    assert "'counts', 'data' with --layer" in refusal(expression=tmp_path / "in.h5ad")
    assert_counts(load(expression=tmp_path / "in.h5ad", layer="counts", outcome="group"))
    assert_counts(load(expression=annotated(None, layers={"counts": COUNTS}), outcome="group"))


def test_a_scaled_subset_does_not_hide_raw(load, refusal):
    adata = annotated(COUNTS.astype(float))
    adata.raw = adata.copy()
    adata = adata[:, :2].copy()
    adata.X = adata.X - adata.X.mean(axis=0)
    assert "--layer raw" in refusal(expression=adata)
    assert_counts(load(expression=adata, layer="raw", outcome="group"))
    assert load(expression=adata, layer="X").matrix.shape == (3, 2)


def test_what_else_an_anndata_holds_follows_its_samples_and_genes(load, tmp_path):
    slots = {
        "obsm": {"pca": COUNTS[:, :2]},
        "layers": {"half": sparse.csr_matrix(COUNTS / 2)},
        "uns": {"a": 1},
    }
    adata = annotated(COUNTS.astype(float), **slots)
    adata.var["symbol"] = pd.Series(["X", "Y", "Z"], adata.var_names, object)
    adata.write_h5ad(tmp_path / "in.h5ad")
    h5ad.write(load(expression=tmp_path / "in.h5ad", where="group=b"), tmp_path / "out.h5ad")
    saved = anndata.read_h5ad(tmp_path / "out.h5ad")
    assert (list(saved.var_names), saved.uns["a"]) == (["X", "Y", "Z"], 1)
    np.testing.assert_array_equal(saved.obsm["pca"], COUNTS[1:, :2])
    np.testing.assert_array_equal(saved.layers["half"].toarray(), COUNTS[1:] / 2)


def study(prefix, values):
    return matrix(
        [f"{prefix}{i}" for i in range(len(values))], [f"G{j}" for j in range(values.shape[1])], values
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (np.rint, np.log2),
        (np.log2, np.rint),
        (np.rint, lambda amounts: amounts / 7),
        (np.log2, lambda amounts: np.log2(amounts / np.median(amounts))),
        (np.log2, np.log10),
    ],
)
def test_files_on_different_scales_are_not_pooled(refusal, first, second):
    one, other = np.random.default_rng(0).lognormal(6, 1.5, (2, 6, 30))
    assert "different scales" in refusal(expression=[study("a", first(one)), study("b", second(other))])


def test_shifted_studies_are_pooled_and_told_apart(load):
    one, other = np.random.default_rng(0).normal(7, 2, (2, 6, 30))
    data = load(expression=[study("a", one), study("b", 1.3 * other + 2)])
    assert list(data.samples["source_file"]) == ["expression0.dat"] * 6 + ["expression1.dat"] * 6


def test_further_assays_are_matched_by_sample(load, refusal, tmp_path):
    (tmp_path / "p=1").write_text("sample,AAA,ZZZ\nlib3,0.5,-1\nother,9,9\nlib1,1.5,NA\n")
    files = {"expression": matrix(), "clinical": CLINICAL, "outcome": "group"}
    data = load(**files, assay=f"protein={tmp_path / 'p=1'}", copy_number=matrix())
    assert list(data.features.index) == [*GENES, "protein:AAA", "protein:ZZZ"]
    assert list(data.features["gene"]) == [*GENES, "AAA", "ZZZ"]
    np.testing.assert_array_equal(
        data.matrix.read(data.assays["protein"]), [[1.5, np.nan], [np.nan] * 2, [0.5, -1]]
    )
    np.testing.assert_array_equal(data.matrix.read(data.assays["expression"], "copy_number"), COUNTS)
    assert len(data.steps[0].checksums["assay"]) == 64
    assert "NAME=FILE" in refusal(**files, assay="protein.tsv")
    assert "a name of its own" in refusal(**files, assay={"expression": tmp_path / "p=1"})


@pytest.mark.parametrize("form", ["gene:{}", "transcript:{}", "protein_coding|{}", "{}.3_hg38"])
def test_a_word_that_all_ids_share_is_no_symbol(load, form):
    ids, values = [f"ENSG{number:011}" for number in range(12)], np.arange(36).reshape(3, 12)
    data = load(expression=matrix(genes=[form.format(name) for name in ids], values=values))
    assert list(data.features.index) == ids
    np.testing.assert_array_equal(data.matrix.values, values)


@pytest.mark.parametrize("row", ["_ambiguous", "X__no_feature", "*", "SIRV1", "POS_A(128)"])
def test_other_programs_tallies_and_controls_are_dropped(load, row):
    table = matrix(genes=[*(f"gene-{gene}" for gene in GENES), row], values=np.c_[COUNTS, [9, 8, 7]])
    assert_counts(load(expression=table, clinical=CLINICAL, outcome="group"))


def test_an_ending_needs_no_gap_before_it(load):
    table = matrix(names=[f"star/{name}Aligned.sortedByCoord.out.bam" for name in SAMPLES])
    assert_counts(load(expression=table, clinical=CLINICAL, outcome="group"))


def test_a_long_table_of_unknown_measures_asks_for_one(load, refusal):
    rows = [
        [f"d{i}", name, gene, COUNTS[i, j], 0.5]
        for i, name in enumerate(SAMPLES)
        for j, gene in enumerate(GENES)
    ]
    table = text(["donor", "lab_sample_id", "Target", "CT", "Ct SD"], rows)
    given = {"expression": table, "clinical": CLINICAL, "outcome": "group"}
    assert "--measure: one of 'CT', 'Ct SD'" in refusal(**given)
    assert_counts(load(**given, measure="CT"))


@pytest.mark.parametrize(
    ("other", "wanted"), [("{}.Intensity", "{}.AVG_Beta"), ("Abundance: {}", "Abundances (Normalized): {}")]
)
def test_the_finished_measure_is_read_before_the_raw_one(load, other, wanted):
    names = [form.format(name) for form in (other, wanted) for name in SAMPLES]
    table = matrix(names, values=np.vstack([3 * COUNTS, COUNTS]))
    assert_counts(load(expression=table, clinical=CLINICAL, outcome="group"))


def test_counts_with_ids_and_symbols_need_no_header(load):
    data = load(expression=text(None, [[f"ENSG{j:011}", gene, COUNTS[0, j]] for j, gene in enumerate(GENES)]))
    assert (list(data.features.index), data.matrix.values.tolist()) == (GENES, COUNTS[:1].tolist())
