from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Dataset, Design, gene_names
from pathsieve.data.pathway_names import readable_name
from pathsieve.declare import Attachment
from pathsieve.errors import UserError
from pathsieve.steps.gene_set_sources import has_pathways
from pathsieve.storage import h5ad

pathway_map = registry.tool("pathway-map")


def gmt(**sets):
    return Attachment(
        "sets.gmt",
        "".join(f"{name}\t\t{genes.replace(' ', chr(9))}\n" for name, genes in sets.items()).encode(),
    )


def named(names, **columns):
    features = pd.DataFrame(columns, index=names)
    return Dataset.create(np.zeros((2, len(names))), pd.DataFrame(index=["a", "b"]), features, Design())


def members(data, **sets):
    pathways = pathway_map(data, gene_sets=sets, min_size=1).pathways
    return [data.features.index[columns].tolist() for columns in pathways.members]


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


@pytest.mark.parametrize("in_data", ["SEPTIN2", "SEPT2", "ENSG00000168385", "ENSG00000168385.17", "4735"])
def test_any_name_of_a_gene_matches_any_other(in_data):
    for in_set in ("SEPTIN2", "SEPT2", "ENSG00000168385", "4735"):
        assert members(named([in_data, "TP53"]), A=[in_set]) == [[in_data]]


def test_the_three_kinds_of_id_give_the_same_pathways():
    genes = pd.read_csv(gene_names.FOLDER / "genes.tsv.gz", sep="\t", dtype=str).drop(columns="prev_symbol")
    genes = genes.dropna().iloc[::10]
    first, *others = (pathway_map(named(genes[column].tolist()), gene_sets="hallmark") for column in genes)
    assert len(first.pathways) > 40
    for other in others:
        assert other.tables["pathways"].equals(first.tables["pathways"])
        assert gene_names.symbols(other.features).tolist() == genes["symbol"].tolist()


def test_an_ambiguous_name_is_unmatched_and_counted():
    # QARS was a symbol of both EPRS1 and QARS1, and SEPT2 is outranked by the gene's current symbol.
    data = named(["QARS", "SEPT2", "SEPTIN2", "TP53"])
    mapped = pathway_map(data, gene_sets={"A": ["QARS1", "EPRS1", "SEPTIN2", "TP53"]}, min_size=1)
    assert mapped.pathways.members[0].tolist() == [2, 3]
    assert mapped.steps[-1].warnings[0].startswith("Ambiguous gene names were left unmatched (2)")
    assert members(data, A=["QARS", "SEPT2"]) == [["QARS", "SEPT2"]]


def test_the_default_is_hallmark_and_reactome_unless_sets_are_attached(example_files, tmp_path):
    genes = pd.read_csv(example_files / "expression.tsv.gz", sep="\t", usecols=[0]).iloc[:, 0].tolist()
    assert has_pathways(named(genes))
    h5ad.write(pathway_map(named(genes)), tmp_path / "mapped")
    table = h5ad.read(tmp_path / "mapped").pathways.table().set_index("pathway")
    assert set(table.index.str.partition("_").get_level_values(0)) == {"HALLMARK", "REACTOME"}
    assert table["total_size"]["HALLMARK_HYPOXIA"] == 200 > table["size"]["HALLMARK_HYPOXIA"]
    both = pathway_map(named(genes), gene_sets=["hallmark", example_files / "go_cc.gmt", "hallmark"])
    assert len(both.gene_sets.names) == 50 + 428
    assert pathway_map(make_cohort()).gene_sets.names == make_cohort().gene_sets.names


@pytest.mark.parametrize(
    "names",
    [
        [*(f"Gm{i}" for i in range(200)), "C2", "C3", "C9", "F2", "F3", "F5", "F7", "F8", "F9", "F10"],
        [str(row) for row in range(1, 5000)],
    ],
    ids=["mouse", "numbered rows"],
)
def test_what_is_no_human_gene_gets_no_human_pathway_but_takes_its_own(names):
    assert not has_pathways(named(names))
    with pytest.raises(UserError, match="are of human genes"):
        pathway_map(named(names))
    assert members(named(names), A=names[:30]) == [names[:30]]


def test_a_pathway_gathers_a_gene_from_every_assay_and_counts_it_once():
    genes, assays = ["ENSG00000141510", "MDM2", "TP53", "EGFR"], ["expression"] * 2 + ["protein"] * 2
    data = named(["ENSG00000141510", "MDM2", "protein:TP53", "protein:EGFR"], gene=genes, assay=assays)
    pathways = pathway_map(data, gene_sets={"A": ["TP53", "MDM2", "ATM"]}, min_size=2, max_size=2).pathways
    assert (pathways.members[0].tolist(), pathways.sizes, pathways.total_sizes) == ([0, 1, 2], [2], [3])
    terms = pd.DataFrame({"term": ["age", "ENSG00000141510:age", "protein:EGFR:ENSG00000141510"]})
    shown = gene_names.with_symbols(terms, "term", data.features)["symbol"]
    assert shown.tolist() == ["age", "TP53:age", "protein:EGFR:TP53"]


def test_two_collections_cannot_give_one_name_to_different_sets():
    with pytest.raises(UserError, match="different sets named 'A'"):
        pathway_map(make_cohort(), gene_sets=[{"A": ["g0"]}, {"A": ["g1"]}])


def test_names_are_made_readable():
    assert readable_name("HALLMARK_IL6_JAK_STAT3_SIGNALING") == "IL6 JAK STAT3 signaling (Hallmark)"
    assert readable_name("REACTOME_MRNA_SPLICING") == "mRNA splicing (Reactome)"
    assert readable_name("GOCC_SPINDLE_POLE") == "Spindle pole (GO component)"
    assert readable_name("my_set") == "my_set"
