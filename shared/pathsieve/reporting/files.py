"""A report as files."""

from collections.abc import Sequence
from typing import Any

from pathsieve.base.context import Context
from pathsieve.comparison.scoring import Scores
from pathsieve.data import Dataset
from pathsieve.reporting.charts import Chart, house_style
from pathsieve.reporting.document import compose
from pathsieve.reporting.evidence import Analysis


def report_files(
    datasets: Sequence[Dataset],
    context: Context,
    scores: Scores | None = None,
    *,
    title: str | None = None,
    formats: Sequence[str] = ("html", "pdf"),
) -> dict[str, Any]:
    """`report.html`, `report.pdf`, and each figure as `figures/NAME.svg` with its table. Says the headline.

    `scores` saves scoring the datasets again.
    """
    document = compose(Analysis(datasets, scores), title)
    context.say(document.headline)
    files: dict[str, Any] = {}
    with house_style():
        charts = {figure: Chart(figure).fitted() for figure in document.figures}
        if "html" in formats:
            from pathsieve.reporting.html import to_html

            files["report.html"] = to_html(document, charts)
        if "pdf" in formats:
            from pathsieve.reporting.pdf import to_pdf

            files["report.pdf"] = to_pdf(document, charts, context.warn)
        for figure, chart in charts.items():
            files |= {f"figures/{figure.name}.svg": chart.svg, f"figures/{figure.name}.tsv": figure.rows}
    return files
