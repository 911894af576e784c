"""A report as files."""

import os
from collections.abc import Sequence
from typing import Any

from pathsieve.base.caches import private_folder
from pathsieve.base.context import Context
from pathsieve.data import Dataset

# Keeps matplotlib's font cache from job to job, with or without a home folder.
os.environ.setdefault("MPLCONFIGDIR", str(private_folder() / "matplotlib"))


def report_files(
    datasets: Sequence[Dataset],
    context: Context,
    *,
    title: str | None = None,
    formats: Sequence[str] = ("html", "pdf"),
) -> dict[str, Any]:
    """The report in each format, by file name. Says the headline."""
    from pathsieve.reporting.document import compose
    from pathsieve.reporting.drawing import house_style
    from pathsieve.reporting.html import to_html
    from pathsieve.reporting.pdf import to_pdf

    document, writers = compose(datasets, title), {"html": to_html, "pdf": to_pdf}
    context.say(document.headline)
    with house_style():
        return {f"report.{format}": writers[format](document) for format in formats}
