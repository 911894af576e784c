"""How the model fares in other cohorts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from pathsieve.comparison.validation import COHORTS, METRICS, PREDICTIONS
from pathsieve.comparison.verdict import (
    COVARIATES_ONLY,
    METRIC_NAMES,
    Answer,
    estimate_of,
    failed_calls,
    rounded,
    skill_of,
    standing_of,
)
from pathsieve.data import Design
from pathsieve.reporting.content import Section, Table
from pathsieve.reporting.evidence import Analysis, scores_of
from pathsieve.reporting.performance import figures_for
from pathsieve.reporting.sections.prediction import calibration_in_words, metric_columns
from pathsieve.reporting.wording import listed

QUESTION = "Does the model hold in another cohort?"
_MOST_COHORTS_DRAWN = 3
_NOTABLE_SHIFT = 0.5  # in log odds
_TONES = ("alarm", "open", "yes")
_ALIGNMENT = (
    "on another scale, so each feature was shifted and stretched to the training cohort's mean and spread, "
    "without using the outcome. That assumes a like mix of cases. With a very different one, such as tumours "
    "alone, samples may still be ranked well, but their probabilities and calls are off."
)


@dataclass(frozen=True, eq=False)
class _Cohort:
    name: str
    recipe: str
    metrics: pd.DataFrame
    predictions: pd.DataFrame
    is_aligned: bool = False

    @property
    def own(self) -> pd.DataFrame:
        return self.predictions[self.predictions["recipe"] == self.recipe].dropna(subset="observed")


def section(analysis: Analysis) -> Section | None:
    cohorts, design = list(_cohorts(analysis)), analysis.main.design
    if not cohorts:
        return None
    text = ["The model was trained on the first cohort alone, and no outcome of another steered any choice."]
    sizes = listed(f"{each.name} ({len(each.own):,} samples)" for each in cohorts)
    methods = f"The model was then applied unchanged to {sizes}."
    if aligned := [each.name for each in cohorts if each.is_aligned]:
        text.append(f"The values of {listed(aligned)} were {_ALIGNMENT}")
        methods += (
            f" In {listed(aligned)}, each feature was first given the training cohort's mean and standard "
            "deviation, without use of the outcome."
        )
    if analysis.compared and COHORTS in analysis.compared.tables:
        shared = analysis.compared.tables[COHORTS]["shared_features"].max()
        methods += f" Only the {shared:,} features that all cohorts share were used throughout."
    rows, figures = [], []
    for cohort in cohorts:
        recipes = list(cohort.metrics["recipe"].unique())
        names = [analysis.names.get(recipe, "the model") for recipe in recipes]
        columns = metric_columns(cohort.metrics, recipes)
        rows.append(pd.DataFrame({"cohort": cohort.name, "recipe": names, **columns}))
        text.append(calibration_in_words(cohort.metrics, cohort.recipe, f" in {cohort.name}"))
    for cohort in cohorts[:_MOST_COHORTS_DRAWN]:
        drawn = cohort.predictions["recipe"].map(
            {cohort.recipe: "the model", COVARIATES_ONLY: "covariates only"}
        )
        figures += [
            replace(figure, name=f"validation-{figure.name}", title=f"{figure.title}, in {cohort.name}")
            for figure in figures_for(
                cohort.predictions.assign(model=drawn).dropna(subset=["model", "observed"]), design
            )
            if figure.name not in ("precision-recall", "decision-curve")
        ]
    table = Table("Performance in other cohorts", pd.concat(rows), most=100)
    return Section("Validation", text, figures, [table], methods, _answer(cohorts, design))


def _cohorts(analysis: Analysis) -> Iterator[_Cohort]:
    tables = analysis.compared.tables if analysis.compared else {}
    if analysis.verdict and METRICS in tables:
        metrics, predictions = tables[METRICS], tables[PREDICTIONS]
        for row in tables[COHORTS].itertuples():
            measured, made = (table[table["cohort"] == row.cohort] for table in (metrics, predictions))
            yield _Cohort(row.cohort, analysis.verdict.recipe, measured, made, row.aligned)
    for number, data in enumerate(analysis.predicted, start=2):
        scores, _ = scores_of([data])
        if scores and data.design.outcome == analysis.main.design.outcome:
            is_aligned = any(record.options.get("align") == "cohort" for record in data.steps)
            yield _Cohort(f"cohort {number}", scores.recipes[0], scores.table, scores.predictions, is_aligned)


def _answer(cohorts: list[_Cohort], design: Design) -> Answer:
    """The worst cohort sets the tone."""
    answers = sorted(
        (_answer_in(each, design) for each in cohorts), key=lambda answer: _TONES.index(answer.tone)
    )
    text = " ".join(answer.text for answer in answers)
    if any(each.is_aligned for each in cohorts):
        text += " Values were aligned to the training cohort, which assumes a like mix of cases."
    same = [answer.headline for answer in answers if answer.tone == answers[0].tone]
    return replace(answers[0], text=text, headline=" ".join(same[:2]))


def _answer_in(cohort: _Cohort, design: Design) -> Answer:
    assert design.kind is not None
    (metric, chance), guess = skill_of(design), design.kind.guess
    name, estimate = METRIC_NAMES[metric], estimate_of(cohort.metrics, recipe=cohort.recipe, metric=metric)
    if estimate is None:
        return Answer(QUESTION, "Not measured", f"In {cohort.name} the {name} is undefined.")
    text = f"In {cohort.name}, with {len(cohort.own):,} samples, the {name} is {estimate}."
    figure, standing = f"({name} {rounded(estimate.value)})", standing_of(estimate.minus(chance))
    if calls := failed_calls(cohort.own, design, "samples"):
        headline = f"Validation failed in {cohort.name}. {calls.headline}"
        return Answer(QUESTION, "No", f"{text} {calls.text}", "alarm", headline)
    if standing == "shown":
        shift = estimate_of(cohort.metrics, recipe=cohort.recipe, metric="calibration_intercept")
        if shift and shift.low * shift.high > 0 and abs(shift.value) > _NOTABLE_SHIFT:
            text += f" The predicted risks are too {'low' if shift.value > 0 else 'high'} there."
        return Answer(QUESTION, "Yes", text, "yes", f"In {cohort.name} it does better than {guess} {figure}.")
    if standing == "unsure":
        headline = f"{cohort.name} has too few samples to confirm the prediction {figure}."
        return Answer(QUESTION, "Too few samples to tell", text, headline=headline)
    reply = "No" if standing == "absent" else "Not confirmed"
    text += f" That is not shown to be better than {guess}."
    return Answer(QUESTION, reply, text, "alarm", f"Validation failed in {cohort.name} {figure}.")
