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
    methods = (
        "Samples needed a call rate of {sample_call_rate:.0%}, and variants a call rate of "
        "{call_rate:.0%}, a minor allele frequency of {maf:g} and a Hardy-Weinberg p-value above {hwe:g}."
    ).format_map(evidence.record.options)
    if components := len(evidence.table("components")):
        methods += f" The first {components} principal components of the genotypes were added as covariates."
    return Section("Genotype quality", [evidence.said], tables=tables, methods=methods)
