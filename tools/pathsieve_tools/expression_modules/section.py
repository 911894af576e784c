"""Expression modules, in the report."""

from pathsieve.reporting import Evidence, Section, Table


def section(evidence: Evidence) -> Section | None:
    if evidence.table("modules").empty:
        return None
    table = evidence.table("modules")
    tables = [
        Table("Modules", table.drop(columns="genes")),
        Table("Their genes", table[["module", "genes"]], folded=True),
    ]
    methods = f"Extraction of expression modules (EEM) found {len(table):,} among the gene sets."
    return Section("Expression modules", [evidence.said], tables=tables, methods=methods)
