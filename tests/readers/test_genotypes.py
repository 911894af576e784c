import gzip
import sys

import numpy as np
import pytest

from pathsieve.readers import plink, variants
from readers import layouts


@pytest.fixture
def bed(tmp_path):
    """By the format's definition: 00 is two of the first allele, 01 missing, 10 one, 11 none."""
    (tmp_path / "g.bed").write_bytes(b"\x6c\x1b\x01" + bytes([0b11_10_01_00, 0b00, 0b00_00_11_11, 0b10] * 2))
    (tmp_path / "g.bim").write_text("chr1 rs1 0 5 A G\n23 rs2 0 6 0 T\n25 dup 0 7 T C\n26 dup 0 8 C A\n")
    (tmp_path / "g.fam").write_text("f 007 0 0 1 2\nf b 0 0 2 1\nf c 0 0 0 1\nf d 0 0 1 -9\nf e 0 0 2 1\n")
    return tmp_path / "g.bed"


def test_bed(load, bed, warned):
    data = load(genotypes=bed, outcome="phenotype")
    assert data.matrix.values.dtype == np.int8
    assert data.matrix.values[:, :2].T.tolist() == [[2, -1, 1, 2], [0, 0, 2, 1]]
    assert (list(data.samples.index), list(data.y)) == (["007", "b", "c", "e"], [1, 0, 0, 0])
    assert data.samples["fam_sex"].fillna("").tolist() == ["male", "female", "", "female"]
    assert data.features.iloc[:2, :4].to_numpy().tolist() == [["1", 5, "A", "G"], ["X", 6, "", "T"]]
    assert list(data.features.index) == ["rs1", "rs2", "XY:7:C:T", "MT:8:A:C"]
    assert "2 variants have a repeated id or none ('dup')" in warned(data)
    assert data.steps[0].checksums.keys() == {"genotypes", "bim", "fam"}
    assert load(genotypes=bed, variant_names="position").features.index[0] == "1:5:A:G"


@pytest.mark.parametrize("people", [1, 4, 6, 43])
def test_a_bed_from_another_writer_reads_back(tmp_path, monkeypatch, people):
    from bed_reader import to_bed

    calls = np.random.default_rng(people).integers(-1, 3, (people, 57), np.int8)
    to_bed(tmp_path / "g.bed", np.where(calls < 0, np.nan, calls))
    monkeypatch.setattr(plink, "_BYTES_AT_ONCE", 50)
    read = plink.read_binary(*(tmp_path / f"g.{kind}" for kind in ("bed", "bim", "fam"))).assay
    np.testing.assert_array_equal(read.values, calls)


def test_bed_under_galaxys_names(load, refusal, bed):
    files = {"genotypes": bed.read_bytes(), "bim": bed.with_suffix(".bim"), "fam": bed.with_suffix(".fam")}
    data = load(**files, clinical="id\ty\ne\t1\nb\t0\nc\t0\n", outcome="y", keep="f e\nf b\n")
    assert data.matrix.values[:, 0].tolist() == [-1, 2]
    assert "--bim" in refusal(genotypes=bed.read_bytes())
    assert "cut short" in refusal(**{**files, "genotypes": bed.read_bytes()[:-1]})


def test_relatives_share_a_group(load, bed):
    bed.with_suffix(".fam").write_text("A 1 0 0 1 1\nA 2 1 0 1 2\nB 1 0 0 1 1\nC 1 0 0 1 2\nD 1 0 0 1 1\n")
    data = load(genotypes=bed)
    assert (data.samples.index[1], list(data.groups)) == ("A_2", list("AABCD"))


def test_too_many_calls_are_refused(refusal, bed, monkeypatch):
    monkeypatch.setattr(variants, "MAX_CALLS", 10)
    assert "5 samples by 4 variants, is past the limit of 10" in refusal(genotypes=bed)


@pytest.mark.parametrize("separator", [" ", "\t", "  "])
def test_raw(load, separator):
    data = load(genotypes=layouts.RAW.replace(" ", separator), outcome="phenotype")
    assert data.matrix.values.tolist() == [[0, -1], [2, 1], [1, 0]]
    assert list(data.features.index) == ["rs1", "1:5_C_T"]
    assert data.features[["counted_allele", "other_allele"]].to_numpy().tolist() == [["A", ""], ["T", "C"]]


def test_raw_faults(refusal):
    assert "line 2, column '1:5_C_T_T(/C)': '2.3'" in refusal(genotypes=layouts.RAW.replace("NA", "2.3"))
    assert "'?' is not NA or a number" in refusal(genotypes=layouts.RAW.replace("NA", "?"))
    assert "line 4 has 1 genotypes" in refusal(genotypes=layouts.RAW[:-3])
    assert "is not a PLINK .bed" in refusal(genotypes=layouts.GCT)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda text: text.replace(b"\n", b" \n") + b" "])
def test_vcf(load, pack):
    data = load(genotypes=pack(layouts.VCF.encode()))
    assert data.matrix.values.T.tolist() == [[0, 1, 2], [-1, -1, 1], [1, 0, -1], [1, 2, -1], [2, 1, 0]]
    assert list(data.features.index) == ["rs1", "1:6:C:T", "2:7:A:C", "2:7:A:T", "rs4"]
    assert data.features.iloc[-1, :4].tolist() == ["X", 8, "G", "A"]


def test_vcf_faults(refusal, monkeypatch):
    for cut in range(2, 8):
        assert "line 8 does not hold" in refusal(genotypes=layouts.VCF[:-cut])
    assert "genotypes.dat" in refusal(genotypes=gzip.compress(layouts.VCF.encode())[:-12])
    monkeypatch.setitem(sys.modules, "cyvcf2", None)
    assert "pip install 'pathsieve[vcf]'" in refusal(genotypes=layouts.VCF)


def vcf(*records, samples="a b c", header=""):
    """Each record is `chromosome position id ref alt filter format genotypes...`."""
    types = {"GT": "1,Type=String", "FT": "1,Type=String", "DS": "A,Type=Float"}
    types |= {"HDS": ".,Type=Float", "GP": "G,Type=Float"}
    lines = ["##fileformat=VCFv4.4", *header.split()]
    lines += [f'##FORMAT=<ID={name},Number={kind},Description="">' for name, kind in types.items()]
    lines.append("\t".join(f"#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {samples}".split()))
    for record in records:
        cells = record.split()
        lines.append("\t".join([*cells[:5], ".", cells[5], ".", *cells[6:]]))
    return "\n".join([*lines, ""])


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("G . DS 0.96 . 1.5", [[0.96, np.nan, 1.5]]),
        ("G . GT:DS 0|1:0.9 1/1:. ./.:0.2", [[0.9, 2, 0.2]]),
        ("G . GT:DS 1:0.9 0|1:1.1 0:0.1", [[1.8, 1.1, 0.2]]),
        ("G . GT:DS 1:1.8 0|1:1.1 0:0.2", [[1.8, 1.1, 0.2]]),
        ("G . DS:HDS 0.9:0.9 1.1:0.2,0.9 0.1:0.1", [[1.8, 1.1, 0.2]]),
        ("G . HDS 0.9 0.2,0.9 .", [[1.8, 1.1, np.nan]]),
        ("G . GP 0.1,0.7,0.2 0.25,0.75 0,0,0", [[1.1, 1.5, np.nan]]),
        ("G . GT:GP 0/1:30,0,40 0/0:0,20,50 1/1:60,20,0", [[1, 0, 2]]),
        ("G,T . GT:DS 0/1:0.9,0.1 2/2:. 0/0:0.2,0", [[0.9, 0, 0.2], [0.1, 2, 0]]),
        ("G,T . GP 0,0.5,0,0,0.5,0 0,0,0,0,0,1 .", [[1, 0, np.nan], [0.5, 2, np.nan]]),
        ("G . GT |0|1 /1/1 |1", [[1, 2, 2]]),
        ("G . GT:FT 0/1:PASS 1/1:LowGQ 0/0", [[1, np.nan, 0]]),
    ],
)
def test_each_way_to_write_a_genotype(load, record, expected):
    data = load(genotypes=vcf(f"X 5 v A {record}"))
    np.testing.assert_allclose(data.matrix.read().T, expected, atol=1e-6)
    assert data.matrix.holds_genotypes


def test_dosages_that_are_all_whole_take_one_byte(load):
    assert load(genotypes=vcf("1 5 v A G . DS 0.000 . 2")).matrix.values.tolist() == [[0], [-1], [2]]


def test_what_is_no_diploid_genotype_is_refused(refusal):
    assert "a dosage is 3.1" in refusal(genotypes=vcf("1 5 v A G . DS 0 3.1 2"))
    assert "neither calls (GT) nor dosages" in refusal(genotypes=vcf("1 5 v A G . DP 10 31 2"))
    undeclared = vcf("1 5 v A G . DS 0 1.1 2").replace("ID=DS", "ID=XX")
    assert "does not declare DS" in refusal(genotypes=undeclared)


def test_raw_dosages(load):
    data = load(genotypes=layouts.RAW.replace("2 1\n", "1.96 4e-05\n"))
    np.testing.assert_allclose(data.matrix.read(), [[0, np.nan], [1.96, 4e-5], [1, 0]], rtol=1e-6)


def test_failed_and_excluded_variants_are_dropped(load, bed, warned):
    marks = ["PASS", "LowQual", ".", "PASS;GENOTYPED", "GENOTYPED;q10", "GENOTYPED_ONLY"]
    records = [f"1 {i + 1} v{i} A G {mark} GT 0/1 0/0 1/1" for i, mark in enumerate(marks)]
    data = load(genotypes=vcf(*records))
    assert list(data.features.index) == ["v0", "v2", "v3", "v5"]
    assert "Dropped 2 variants that failed" in warned(data)
    assert len(load(genotypes=vcf(*records), keep_failed_variants=True).features) == 6
    bed.with_suffix(".bim").write_text("1 a 0 5 A G\n1 b 0 -6 C T\n1 c 0 0 T C\n1 d 0 8 C A\n")
    assert list(load(genotypes=bed).features.index) == ["a", "c", "d"]


def test_files_are_put_together_by_sample_name(load, refusal):
    first = vcf("1 5 v1 A G . GT 0/0 ./. 1/1")
    second = vcf("2 5 v2 A G . DS 0.5 1 1.5", samples="c a b")
    males = vcf("Y 5 v3 A G . GT 1", samples="b")
    expected = [[0, 1, np.nan], [np.nan, 1.5, 2], [2, 0.5, np.nan]]
    np.testing.assert_array_equal(load(genotypes=[first, second, males]).matrix.values, expected)
    assert "bcftools merge" in refusal(genotypes=[first, vcf("1 5 v1 A G . GT 0/0", samples="d")])


@pytest.mark.parametrize(
    ("given", "header", "options", "expected"),
    [
        ("1 23 24 25 26", "", {}, "1 X Y XY MT"),
        ("23 24 29", "", {}, "23 24 29"),
        ("23 26 X", "", {}, "23 26 X"),
        ("chr23 chr24", "##contig=<ID=chr29>", {}, "23 24"),
        ("24 27", "##chrSet=<autosomePairCt=26,X,Y,XY,M>", {}, "24 X"),
        ("24 30 33", "", {"autosomes": 29}, "24 X MT"),
    ],
)
def test_numbers_are_sex_chromosomes_only_past_the_species_autosomes(load, given, header, options, expected):
    records = [f"{name} 5 v{name} A G . GT 0/0 0/0 1/1" for name in given.split()]
    data = load(genotypes=vcf(*records, header=header), **options)
    assert data.features["chromosome"].tolist() == expected.split()


def test_only_true_copies_of_a_variant_are_merged(load):
    changes = [
        "A AT . GT 0/1 0/0 0/0",
        "AT A . GT 0/0 0/1 0/0",
        "A AT . GT 0/1 0/0 0/0",
        "A AT . GT 1/1 0/0 0/0",
    ]
    data = load(genotypes=vcf(*(f"1 5 . {change}" for change in changes)))
    assert list(data.features.index) == ["1:5:A:AT", "1:5:AT:A", "1:5:A:AT#2"]
    assert data.matrix.values.T.tolist() == [[1, 0, 0], [0, 1, 0], [2, 0, 0]]


def test_plink_2_files_with_their_missing_codes(load, refusal, tmp_path):
    import pgenlib
    import zstandard

    with pgenlib.PgenWriter(
        bytes(tmp_path / "g.pgen"), 3, 3, allele_ct_limit=3, dosage_present=True
    ) as writer:
        writer.append_dosages(np.array([0.25, -9, 2], np.float32))
        writer.append_alleles(np.array([0, 2, 1, 1, 1, 2], np.int32), allele_ct=3)
        writer.append_biallelic(np.array([0, 1, 2], np.int8))
    variants = (
        "##x\n#CHROM POS ID REF ALT FILTER INFO\n1 5 v A G PASS a b\n1 6 . A C,T . .\n1 7 w A G q10 .\n"
    )
    (tmp_path / "g.pvar.zst").write_bytes(zstandard.compress(variants.encode()))
    (tmp_path / "g.psam").write_text("#IID SEX PHENO1 ldl site\na M 2 -9.0 x\nb 2 0 0 NONE\nc NA 1 3.5 y\n")
    data = load(genotypes=tmp_path / "g.pgen")
    np.testing.assert_array_equal(data.matrix.values.T, [[0.25, np.nan, 2], [0, 2, 1], [1, 0, 1]])
    assert list(data.features.index) == ["v", "1:6:A:C", "1:6:A:T"]
    assert data.samples[["fam_sex", "phenotype", "ldl", "site"]].astype(object).fillna(
        ""
    ).to_numpy().tolist() == [
        ["male", "case", "", "x"],
        ["female", "", 0, ""],
        ["", "control", 3.5, "y"],
    ]
    (tmp_path / "g.psam").write_text("#IID\na\nb\n")
    assert "does not belong with" in refusal(genotypes=tmp_path / "g.pgen")
