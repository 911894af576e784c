"""The last sections: tables that no other shows, doubts, and the commands."""

from pathsieve import registry
from pathsieve.base.voice import current_voice
from pathsieve.comparison.results import distinct_warnings
from pathsieve.data import profiles
from pathsieve.recipes import pipe_of
from pathsieve.reporting.content import Section, Table
from pathsieve.reporting.evidence import Analysis
from pathsieve.results.tables import declared_tables

_MOST_PIPES = 3


def other_tables(analysis: Analysis) -> Section | None:
    """The results of tools that have no section of their own."""
    tables = {
        name: rows for data in [*analysis.datasets, analysis.main] for name, rows in data.tables.items()
    }
    told = {name for name, table in declared_tables().items() if not table.is_shown}
    # A model may add to another tool's table, such as `genes`, though that tool has not run.
    if "model" in analysis.main.has:
        told |= {table.name for tool in registry.tools().values() if tool.section for table in tool.tables}
    for evidence in analysis.evidence:
        if any(each.section for each in evidence.declarations):
            told |= {table.name for each in evidence.declarations for table in each.tables}
    told |= {profiles.FEATURES, profiles.COVARIATES}
    left = [
        Table(name, rows, most=100, folded=True)
        for name, rows in tables.items()
        if name not in told and len(rows)
    ]
    return Section("Other results", tables=left) if left else None


def warnings(analysis: Analysis) -> Section | None:
    fits = analysis.scores.results.fits if analysis.scores else None
    repeated = distinct_warnings(fits) if fits is not None and len(fits) > 1 else []
    datasets = [analysis.main, analysis.compared or analysis.main, *analysis.predicted]
    raised = {text: record.tool for data in datasets for record in data.steps for text in record.warnings}
    own = {f"{tool}: {text}": tool for text, tool in raised.items() if text not in repeated}
    own |= {text: "" for text in repeated if not text.endswith(tuple(own))}
    points = [current_voice().worded(text, tool) for text, tool in own.items()]
    return Section("Warnings", points=points) if points else None


def reproduction(analysis: Analysis) -> Section:
    datasets = [analysis.compared or analysis.main, analysis.main, *analysis.datasets, *analysis.predicted]
    if analysis.compared and any(each.tool.writes == "folder" for each in analysis.evidence):
        # That one command made the model too.
        datasets = [data for data in datasets if data is analysis.compared or data is not analysis.main]
    pipes = list(dict.fromkeys(" \\\n| ".join(pipe_of(data)) for data in datasets))
    rest = [f"# and {len(pipes) - _MOST_PIPES:,} more like these"] if len(pipes) > _MOST_PIPES else []
    text = (
        "These commands made the datasets behind this report. The same files and seed give the same numbers."
    )
    return Section("Reproduce", [text], code="\n\n".join([*pipes[:_MOST_PIPES], *rest]))
