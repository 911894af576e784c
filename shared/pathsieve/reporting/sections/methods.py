"""The closing sections: leftovers, doubts, the methods paragraph and the commands."""

from pathsieve import __version__, registry
from pathsieve.comparison.options import NADEAU_BENGIO
from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.results import distinct_warnings
from pathsieve.declare import Citation
from pathsieve.recipes import Step, parse_command, pipe_of, recipe_of
from pathsieve.recipes.text import pipes_in
from pathsieve.reporting.content import Section, Table
from pathsieve.reporting.evidence import Analysis

_MOST_PIPES = 3


def cohort_sentence(analysis: Analysis) -> str:
    """Of the main dataset's cohort, before quality control removed any sample."""
    same = [data for data in analysis.datasets if data.design.outcome == analysis.main.design.outcome]
    data = max(
        [analysis.main, *(data for data in same if "fits" in data.tables)],
        key=lambda data: len(data.real.samples),
    )
    real, design = data.real, data.design
    if real.samples.empty:
        return "The file holds no samples."
    detail = ""
    if design.kind == "binary" and real.samples[design.outcome].notna().all():
        detail = f" ({real.y.sum():,.0f} {design.positive}, {(1 - real.y).sum():,.0f} {design.negative})"
    elif design.kind == "survival" and real.samples[design.outcome].notna().all():
        detail = f" ({real.y[:, 1].sum():,.0f} events)"
    features = len((data.raw or data).features)
    return f"The cohort has {len(real.samples):,} samples{detail}" + (
        f" and {features:,} features." if features else "."
    )


def other_tables(analysis: Analysis) -> Section | None:
    """The results of tools that have no section of their own."""
    tables = {
        name: table for data in [*analysis.datasets, analysis.main] for name, table in data.tables.items()
    }
    for tool in registry.tools().values():
        for declared in tool.tables:
            if tool.section or not declared.is_shown:
                tables.pop(declared.name, None)
    left = [Table(name, rows, most=100, folded=True) for name, rows in tables.items() if len(rows)]
    return Section("Other results", tables=left) if left else None


def warnings(analysis: Analysis) -> Section | None:
    points = [f"{record.tool}: {text}" for record in analysis.main.steps for text in record.warnings]
    if analysis.scores and len(analysis.scores.results.fits) > 1:
        points = [point for point in points if not point.startswith("cross-validate: ")]
        points += distinct_warnings(analysis.scores.results.fits)
    return Section("Warnings", points=list(dict.fromkeys(points))) if points else None


def methods(analysis: Analysis) -> Section:
    design = analysis.main.design
    cited: list[Citation] = []

    def cite(citations: tuple[Citation, ...]) -> str:
        cited.extend(citation for citation in dict.fromkeys(citations) if citation not in cited)
        numbers = sorted({cited.index(citation) + 1 for citation in citations})
        return f" [{', '.join(map(str, numbers))}]" if numbers else ""

    sentences = [f"Data were analysed with pathsieve {__version__}.", cohort_sentence(analysis)]
    if design.covariates:
        sentences.append(f"The covariates were {', '.join(design.covariates)}.")
    described = []
    for step in _steps(analysis):
        method = step.tool.chosen_method(step.options)
        citations = step.tool.citations + (method.citations if method else ())
        citations = tuple(
            each for each in citations if not each.only_for or each.only_for in step.options.items()
        )
        summary = step.tool.summary.rstrip(".")
        described.append(f"{summary[0].lower()}{summary[1:]} ({step.label}){cite(citations)}")
    if described:
        sentences.append(f"The steps were to {'; to '.join(described)}.")
    if analysis.scores:
        splits = analysis.scores.results.fits["split"].nunique()
        together = f" that kept each {design.group} on one side" if design.group else ""
        sentences.append(
            f"Performance was measured on real held-out samples in {splits} "
            f"split{'s' * (splits > 1)}{together}; "
            "every step, including filtering, resampling and tuning, learned from the training samples "
            "alone. "
            "Intervals come from a Bayesian bootstrap of the held-out samples"
            + (
                f", widened to the corrected resampled t interval{cite((NADEAU_BENGIO,))}."
                if splits > 1
                else "."
            )
        )
    references = [
        f"[{number}] {citation.text}" + (f" doi:{citation.doi}" if citation.doi else "")
        for number, citation in enumerate(cited, start=1)
    ]
    return Section("Methods", [" ".join(sentences)], points=references)


def reproduction(analysis: Analysis) -> Section:
    first = [data for data in analysis.datasets if "fits" in data.tables][:1]
    pipes = list(
        dict.fromkeys(" \\\n| ".join(pipe_of(data)) for data in [*first, analysis.main, *analysis.datasets])
    )
    rest = [f"# and {len(pipes) - _MOST_PIPES:,} more like these"] if len(pipes) > _MOST_PIPES else []
    text = (
        "These commands made the datasets behind this report. The same files and seed give the same numbers."
    )
    return Section("Reproduce", [text], code="\n\n".join([*pipes[:_MOST_PIPES], *rest]))


def _steps(analysis: Analysis) -> list[Step]:
    """The best recipe, then the analyses that followed it."""
    data, verdict = analysis.main, analysis.verdict
    recipe = list(recipe_of(data))
    if "model" not in data.has and verdict and not verdict.recipe.startswith(BASELINE):
        recipe = [parse_command(words, bind=False) for words in pipes_in(verdict.recipe)[0]]
    later = [each.record for each in analysis.evidence if each.tool.section and not each.tool.is_step]
    return recipe + list(map(Step.recorded, later))
