"""Put the sections of a report in order."""

from collections.abc import Sequence

from pathsieve.data import Dataset
from pathsieve.reporting.content import Document
from pathsieve.reporting.evidence import Analysis
from pathsieve.reporting.sections import comparison, methods, performance, stability


def compose(datasets: Sequence[Dataset], title: str | None) -> Document:
    analysis = Analysis(datasets)
    data, verdict = analysis.main, analysis.verdict
    if verdict:
        headline, summary = verdict.headline, list(verdict.details)
        if len(analysis.names) > 1 and analysis.names[verdict.recipe][0].isdigit():
            summary.insert(0, f"The best is recipe {analysis.names[verdict.recipe]}.")
    elif "model" in data.has or "predictions" in data.tables:
        headline, summary = "How well this model predicts has not been measured.", [analysis.unscored]
    else:
        said = "".join(evidence.said for evidence in analysis.evidence[-1:])
        headline, summary = said or "No analysis has been run on this cohort.", []
    sections = [
        comparison.comparison(analysis),
        performance.performance(analysis),
        stability.stability(analysis),
        *(each.tool.section(each) for each in reversed(analysis.evidence) if each.tool.section),
        methods.other_tables(analysis),
        methods.warnings(analysis),
        methods.methods(analysis),
        methods.reproduction(analysis),
    ]
    title = title or "pathsieve report" + (f": {data.design.outcome}" if data.design.outcome else "")
    summary.append(methods.cohort_sentence(analysis))
    return Document(title, headline, summary, list(filter(None, sections)))
