"""Put a report together: the answers first, then the evidence for them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pathsieve.base.voice import current_voice
from pathsieve.comparison.verdict import Answer, prediction_question
from pathsieve.reporting.content import WHICH_PATHWAYS, Document, Section
from pathsieve.reporting.evidence import Analysis, Evidence
from pathsieve.reporting.sections import closing, cohort, methods, prediction, stability, validation
from pathsieve.reporting.wording import uncapitalized

_NOT_TESTED = Answer(
    WHICH_PATHWAYS,
    "Not tested",
    "No step tested pathways with control of false findings. `pathway-test` does, and `run` by default.",
)


def compose(analysis: Analysis, title: str | None) -> Document:
    by_tool = [(each, _sections_of(each)) for each in analysis.evidence]
    # A step that ran twice tells its methods twice, but has only its last tables.
    last = {each.tool.name: sections for each, sections in by_tool}
    of_tools = [section for sections in last.values() for section in sections]
    validated, described = validation.section(analysis), cohort.section(analysis)
    sections = [
        validated,
        prediction.section(analysis),
        *of_tools,
        stability.section(analysis),
        described,
        closing.other_tables(analysis),
        closing.warnings(analysis),
        methods.section(analysis, by_tool, validated),
        closing.reproduction(analysis),
    ]
    findings = [section.answer for section in reversed(of_tools) if section.answer]
    answers = _by_question(
        [
            *(section.answer for section in (validated, described) if section and section.answer),
            *_prediction_answers(analysis),
            *(findings or [_NOT_TESTED] * (analysis.verdict is not None)),
        ]
    )
    headlines = [next((answer.headline for answer in same if answer.headline), "") for same in answers]
    latest = next((each.said for each in reversed(analysis.evidence) if each.record.basis != "nothing"), "")
    outcome = analysis.main.design.outcome
    return Document(
        title or "pathsieve report" + (f": {outcome}" if outcome else ""),
        cohort.sentence(analysis),
        " ".join(filter(None, headlines)) or latest or "No prediction or test has been made on this cohort.",
        answers,
        list(_with_distinct_files(section for section in sections if section and section.title)),
    )


def _sections_of(evidence: Evidence) -> list[Section]:
    return [section for each in evidence.declarations if each.section and (section := each.section(evidence))]


def _prediction_answers(analysis: Analysis) -> list[Answer]:
    data = analysis.main
    if analysis.verdict:
        return analysis.verdict.answers
    if "model" not in data.has and "predictions" not in data.tables:
        return []
    headline = "How well this model predicts has not been measured."
    return [Answer(prediction_question(data.design), "Not measured", analysis.unscored, headline=headline)]


def _by_question(answers: Sequence[Answer]) -> list[list[Answer]]:
    """Alarms lead; other news of the cohort and its validation follows the answers that it bears on."""
    grouped: dict[str, list[Answer]] = {}
    for answer in answers:
        worded = replace(answer, text=current_voice().worded(answer.text, ""))
        grouped.setdefault(answer.question, []).append(worded)
    for same in grouped.values():
        # What was found is said before what was not.
        found = [answer for answer in same if answer.tone == "yes"]
        if found and same[0] not in found:
            same[0] = replace(same[0], reply=f"{found[0].reply}; {uncapitalized(same[0].reply)}", tone="yes")
        elif not found and len(same) > 1:
            same[0] = replace(same[0], reply=same[-1].reply)
    return sorted(
        grouped.values(), key=lambda same: (same[0].tone != "alarm", same[0].question == validation.QUESTION)
    )


def _with_distinct_files(sections: Iterable[Section]) -> Iterator[Section]:
    names: list[str] = []
    for section in sections:
        figures = []
        for figure in section.figures:
            names.append(figure.name)
            count = names.count(figure.name)
            figures.append(figure if count == 1 else replace(figure, name=f"{figure.name}-{count}"))
        yield replace(section, figures=figures)
