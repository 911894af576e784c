"""Enriched gene sets, in the report."""

from functools import partial

from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import bars, list_height


def section(evidence: Evidence) -> Section | None:
    if evidence.table("enrichment").empty:
        return None
    table = evidence.table("enrichment")
    top = table[["pathway", "posterior"]].head(10)
    top = top.assign(pathway=top["pathway"].map(readable_name))
    caption = "The probability that a set is behind the selected genes. Sets above 0.5 count as active."
    draw = partial(bars, label="posterior probability")
    figure = Figure("enrichment", "Enriched gene sets", caption, top, draw, list_height(len(top)), wide=True)
    methods = (
        f"Model-based gene set analysis of the selected genes gave {(table['posterior'] > 0.5).sum():,} of "
        f"{len(table):,} sets a posterior probability above 0.5."
    )
    return Section(
        "Enrichment", [evidence.said], [figure], [Table("Gene sets", table, 100, folded=True)], methods
    )
