"""Enriched gene sets, in the report."""

from functools import partial

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import bars, list_height


def section(evidence: Evidence) -> Section | None:
    if evidence.table("enrichment").empty:
        return None
    table = evidence.table("enrichment")
    top = table.head(15)
    draw = partial(bars, names=top["pathway"], values=top["posterior"], label="posterior probability")
    caption = "The probability that a set is behind the selected genes. Sets above 0.5 count as active."
    figures = (
        [Figure("Enriched gene sets", caption, draw, list_height(len(top)), wide=True)] if len(top) else []
    )
    return Section("Enrichment", [evidence.said], figures, [Table("Gene sets", table, 100, folded=True)])
