"""Genotype quality control, in the report."""

from pathsieve.reporting import Evidence, Section, Table


def section(evidence: Evidence) -> Section | None:
    if evidence.table("qc").empty:
        return None
    tables = [
        Table("Failures by check", evidence.table("qc")),
        Table("Removed training samples", evidence.table("removed-samples"), 200, folded=True),
        Table("Principal components", evidence.table("components"), folded=True),
    ]
    return Section("Genotype quality", [evidence.said], tables=tables)
