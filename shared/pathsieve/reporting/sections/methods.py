"""The methods paragraph, with its references."""

from collections.abc import Iterable, Sequence

from pathsieve import __version__
from pathsieve.comparison.options import NADEAU_BENGIO
from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.verdict import METRIC_NAMES
from pathsieve.declarations.options import as_list
from pathsieve.declare import Citation
from pathsieve.recipes import Step, parse_command
from pathsieve.recipes.text import pipes_in
from pathsieve.reporting.content import Section
from pathsieve.reporting.evidence import Analysis, Evidence
from pathsieve.reporting.sections import cohort
from pathsieve.reporting.wording import counted, uncapitalized


class _References:
    def __init__(self) -> None:
        self.cited: list[Citation] = []

    def citing(self, text: str, citations: Iterable[Citation]) -> str:
        """The sentences, with the numbers of their sources before the last full stop."""
        citations = list(dict.fromkeys(citations))
        self.cited += [citation for citation in citations if citation not in self.cited]
        numbers = ", ".join(map(str, sorted(self.cited.index(citation) + 1 for citation in citations)))
        return f"{text.removesuffix('.')} [{numbers}]." if numbers else text


def section(
    analysis: Analysis, by_tool: Sequence[tuple[Evidence, Sequence[Section]]], validation: Section | None
) -> Section:
    references = _References()
    sentences = [f"Data were analysed with pathsieve {__version__}.", cohort.sentence(analysis)]
    for evidence, sections in by_tool:
        step = Step(evidence.tool, {**evidence.record.chosen, **_given(evidence)})
        told = " ".join(section.methods for section in sections if section.methods)
        if told or (evidence.tool.is_step and not sections):
            used = [each for each in _sources(step) if all(each not in own.uncited for own in sections)]
            sentences.append(references.citing(told or _purpose(step), used))
    sentences += [references.citing(_purpose(step), _sources(step)) for step in _unfitted_steps(analysis)]
    if analysis.scores:
        sentences += _evaluation(analysis, references)
    if validation:
        sentences.append(validation.methods)
    points = [
        f"[{number}] {citation.text}" + (f" doi:{citation.doi}" if citation.doi else "")
        for number, citation in enumerate(references.cited, start=1)
    ]
    return Section("Methods", [" ".join(sentences)], points=points)


def _given(evidence: Evidence) -> dict[str, object]:
    return {name: value for name, value in evidence.record.options.items() if value is not None}


def _purpose(step: Step) -> str:
    """For a step that brings no sentence of its own."""
    chooser = step.tool.method_parameter
    method = f" ({step.options.get(chooser.name, chooser.default)})" if chooser else ""
    return f"One step served to {uncapitalized(step.tool.summary.rstrip('.'))}{method}."


def _sources(step: Step) -> list[Citation]:
    method = step.tool.chosen_method(step.options)
    return [
        each
        for each in step.tool.citations + (method.citations if method else ())
        if not each.only_for or each.only_for[1] in as_list(step.options.get(each.only_for[0]))
    ]


def _unfitted_steps(analysis: Analysis) -> list[Step]:
    """The best recipe of a comparison that came without its fitted dataset."""
    verdict = analysis.verdict
    if "model" in analysis.main.has or verdict is None or verdict.recipe.startswith(BASELINE):
        return []
    steps = [parse_command(words, bind=False) for words in pipes_in(verdict.recipe)[0]]
    return [step for step in steps if analysis.main.last_step(step.tool.name) is None]


def _evaluation(analysis: Analysis, references: _References) -> list[str]:
    scores, design = analysis.scores, analysis.main.design
    assert scores is not None
    fits = scores.results.fits
    splits, folds, repeats = fits["split"].nunique(), fits["fold"].nunique(), fits["repeat"].nunique()
    if column := analysis.options.get("leave_out"):
        scheme = f"by leaving out each of the {splits} values of {column} in turn"
    elif folds > 1:
        scheme = f"by {folds}-fold cross-validation" + f", repeated {repeats} times" * (repeats > 1)
    elif splits > 1:
        scheme = f"on the test samples of {splits} random splits"
    else:
        scheme = f"on {counted(scores.predictions['sample'].nunique(), 'held-out sample')}"
    together = f", keeping the samples of each {design.group} together" * bool(design.group)
    sentences = [
        f"Performance was measured as the {METRIC_NAMES[scores.main_metric]} {scheme}{together}; every step, "
        "including tuning, learned from the training samples alone."
    ]
    baselines = [recipe.removeprefix(BASELINE) for recipe in scores.recipes if recipe.startswith(BASELINE)]
    if (rivals := len(scores.recipes) - len(baselines)) > 1:
        sentences.append(f"This model was the best of {rivals} that were compared in this way.")
    if baselines:
        sentences.append(f"Baseline models ({'; '.join(baselines)}) were fitted in the same splits.")
    bootstrap = "The 95% intervals came from a Bayesian bootstrap of the held-out samples"
    widened = f"{bootstrap}, widened to the corrected resampled t interval."
    return [*sentences, references.citing(widened, [NADEAU_BENGIO]) if splits > 1 else f"{bootstrap}."]
