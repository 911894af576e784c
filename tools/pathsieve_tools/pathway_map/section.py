"""The gene sets, for the report's methods."""

from pathsieve.reporting import Evidence, Section


def section(evidence: Evidence) -> Section:
    summary = evidence.record.summary.replace(" cover ", " which covered ").replace(
        " candidates", " features"
    )
    return Section(methods=f"The pathways were {summary}.")
