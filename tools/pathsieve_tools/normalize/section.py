"""How values were rescaled, for the report's methods."""

from pathsieve.reporting import Evidence, Section


def section(evidence: Evidence) -> Section:
    return Section(methods=f"Normalisation {evidence.record.summary}.")
