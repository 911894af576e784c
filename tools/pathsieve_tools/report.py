"""Write a report that a biologist can read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import Context, Option, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    example="split | impute | prefilter --top 200 | fit-model | report --format html",
    takes="Any results; best, a cross-validation together with the fitted dataset.",
    reads="datasets",
    example_shows="ridge",
    writes="document",
    outputs={"report.html": "web page", "report.pdf": "PDF"},
)
def report(
    datasets: list[Dataset],
    context: Context,
    *,
    format: Annotated[
        Literal["html", "pdf"] | None,
        Option(
            "One offline page, or a PDF without its longest tables. By default html, or pdf for -o NAME.pdf."
        ),
    ] = None,
    title: Annotated[str | None, Option("A title; by default it names the outcome.")] = None,
) -> bytes:
    """Write a report: the findings in plain words, then the evidence and the methods.

    Takes any datasets, and shows what they hold. For the whole story give the output of
    `cross-validate` together with a model fitted on all samples, as `run` does.
    """
    from pathsieve.reporting.files import report_files

    as_pdf = format == "pdf" if format else bool(context.output and context.output.suffix.lower() == ".pdf")
    format = "pdf" if as_pdf else "html"
    return report_files(datasets, context, title=title, formats=[format])[f"report.{format}"]
