"""Say in plain words what a comparison found, and no more than its intervals allow."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pathsieve.comparison.names import short_names
from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.scoring import Scores
from pathsieve.data import Dataset, Design

COVARIATES_ONLY, TRAINING_MEAN = f"{BASELINE}covariates only", f"{BASELINE}training mean"
METRIC_NAMES = {
    "roc_auc": "ROC AUC",
    "c_index": "C-index",
    "rmse": "RMSE",
    "r2": "R²",
    "smape": "SMAPE, %",
    "balanced_accuracy": "balanced accuracy",
    "brier": "Brier score",
    "time_auc": "AUC at the horizon",
}
# An interval that stays below these is evidence of no useful skill, and of no useful gain.
_USEFUL_SKILL, _USEFUL_GAIN = 0.1, 0.03
_NEARLY_ALL, _FEWEST_MISSED = 0.98, 5
_USUAL_SPLITS = 5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def minus(self, level: float) -> Estimate:
        return Estimate(*(end - level for end in self))

    def __str__(self) -> str:
        return f"{rounded(self.value)} (95% interval {rounded(self.low)} to {rounded(self.high)})"


@dataclass(frozen=True, eq=False)
class Answer:
    """One question on a report's first screen."""

    question: str
    reply: str  # a few words
    text: str
    tone: Literal["yes", "no", "open", "alarm"] = "open"  # an alarm comes before all else
    headline: str = ""  # a sentence for the top of the report, if the answer deserves one
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True)
class Verdict:
    recipe: str  # the best one
    headline: str
    answers: list[Answer]
    predicts: bool = False

    @property
    def said(self) -> str:
        """For a terminal: the headline, and the figures behind it."""
        return " ".join([self.headline, *(answer.text for answer in self.answers if answer.headline)])


def verdict_of(scores: Scores, assay: str = "molecular data") -> Verdict:
    design = scores.results.design
    best = scores.best(baseline=False) or scores.best(baseline=True)
    if best is None:
        note = scores.table["note"][scores.table["metric"] == scores.main_metric].iloc[0]
        text = f"The {METRIC_NAMES[scores.main_metric]} is {note}."
        return Verdict(scores.recipes[0], text, [Answer(prediction_question(design), "Not measured", text)])
    calls = failed_calls(scores.predictions[scores.predictions["recipe"] == best], design)
    prediction = _prediction(scores, best, calls_failed=calls is not None)
    predicts = prediction.tone == "yes"
    answers = [
        calls,
        prediction,
        _gain(scores, best, assay, predicts),
    ]
    given = [answer for answer in answers if answer]
    return Verdict(best, " ".join(answer.headline for answer in given if answer.headline), given, predicts)


def assay_of(data: Dataset) -> str:
    """What the features are, as a plural."""
    if data.matrix.holds_genotypes:
        return "genotypes"
    return "molecular data" if "assay" in data.features else "expression data"


def prediction_question(design: Design) -> str:
    return f"Can {_target(design)} be predicted?"


def skill_of(design: Design) -> tuple[str, float]:
    """The metric in which verdicts are given, and its value for a useless model."""
    assert design.kind is not None
    return ("r2", 0.0) if design.kind.has_free_scale else (design.kind.main_metric, 0.5)


def standing_of(lead: Estimate) -> Literal["shown", "absent", "weak", "unsure"]:
    """Of a lead over chance: proven, ruled out, or neither, with an estimate that is small or large."""
    if lead.low > 0:
        return "shown"
    if lead.high < _USEFUL_SKILL:
        return "absent"
    return "weak" if lead.value < _USEFUL_SKILL else "unsure"


def estimate_of(table: pd.DataFrame, **wanted: object) -> Estimate | None:
    """From the row of a table of metrics or differences that has these values, if it is defined."""
    matches = [table[column].to_numpy(object) == value for column, value in wanted.items()]
    rows = np.flatnonzero(np.logical_and.reduce([*matches, table["value"].notna()]))
    return Estimate(*(float(table[name].iloc[rows[0]]) for name in Estimate._fields)) if len(rows) else None


def rounded(value: float, metric: str = "") -> str:
    """Two decimals, or more where they would hide which side of 0, 0.5 or 1 the value is on."""
    if metric == "rmse" and value < 1:  # in the outcome's own unit, however small
        return f"{value:.3g}"
    for digits in (2, 3):
        if round(value, digits) not in (0, 0.5, 1):
            return f"{value:,.{digits}f}"
    return f"{round(value, 2) + 0.0:.2f}"


def failed_calls(predictions: pd.DataFrame, design: Design, where: str = "held-out samples") -> Answer | None:
    """A model may rank samples well and yet put all of them in one class."""
    if not design.labels or predictions.empty:
        return None
    rows = predictions.drop_duplicates("sample")
    called, observed = rows["predicted"].value_counts(), rows["observed"].value_counts()
    others = observed.drop(called.index[0], errors="ignore")
    if others.empty or others.iloc[0] < _FEWEST_MISSED or called.iloc[0] < _NEARLY_ALL * len(rows):
        return None
    missed, count = others.index[0], called.get(others.index[0], 0)
    if count > 0.2 * others.iloc[0]:  # a rare class is rightly called rarely
        return None
    return Answer(
        "Can the model's calls be used?",
        "No",
        f"{others.iloc[0]:,} of the {len(rows):,} {where} are {missed}, but "
        f"{'all' if len(called) == 1 else 'nearly all'} were called {called.index[0]}. Either they are on "
        "another scale than the training samples, or the threshold does not suit them.",
        "alarm",
        f"The calls failed: {count:,} of {len(rows):,} {where} were called {missed}.",
    )


def _prediction(scores: Scores, best: str, calls_failed: bool) -> Answer:
    design, kind = scores.results.design, scores.results.kind
    metric, chance = skill_of(design)
    question, target, name = prediction_question(design), _target(design), METRIC_NAMES[metric]
    own = estimate_of(scores.table, recipe=best, metric=metric)
    if own is None:
        text = f"The {name} is undefined: the held-out outcomes do not vary."
        return Answer(question, "Not measured", text, headline=text)
    lead = estimate_of(scores.differences, recipe=best, against=TRAINING_MEAN, metric=metric)
    lead = lead or own.minus(chance)
    text = f"On held-out samples the {name} is {own}, where {chance:g} is {kind.guess} and 1 is perfect."
    standing = standing_of(lead)
    if standing == "shown":
        reply, claim = "Yes", f"predicts {target} better than {kind.guess}"
        if calls_failed:
            reply, claim = "Only as a ranking", "does rank the samples"
        headline = f"The model {claim} ({name} {rounded(own.value)})."
        return Answer(question, reply, " ".join([text, *_beside(scores, best)]), "yes", headline)
    if standing == "absent":
        text += " That is narrow enough to rule out a useful prediction by this model."
        return Answer(question, "No", text, "no", f"The model does not predict {target}.")
    text += f" {_remedy(scores, best)}"
    if standing == "weak":
        headline = (
            f"There is no evidence that the model predicts {target}, but too few samples to rule it out."
        )
        return Answer(question, "No evidence either way", text, headline=headline)
    headline = f"There are too few samples to tell whether the model predicts {target}."
    return Answer(question, "Too few samples to tell", text, headline=headline)


def _beside(scores: Scores, best: str) -> list[str]:
    """The model's other figures, each by name."""
    sentences = []
    for metric in ("balanced_accuracy", "rmse"):
        if own := estimate_of(scores.table, recipe=best, metric=metric):
            sentences.append(f"Its {METRIC_NAMES[metric]} is {rounded(own.value, metric)}.")
    metric, baseline = skill_of(scores.results.design)[0], scores.best(baseline=True)
    lead = estimate_of(scores.differences, recipe=best, against=baseline, metric=metric)
    other = estimate_of(scores.table, recipe=baseline, metric=metric)
    if lead and other:
        standing = (
            "beats" if lead.low > 0 else "is worse than" if lead.high < 0 else "does not clearly differ from"
        )
        sentences.append(
            f"It {standing} the best baseline, {str(baseline).removeprefix(BASELINE)}, whose "
            f"{METRIC_NAMES[metric]} is {rounded(other.value)}."
        )
    if (rivals := sum(not recipe.startswith(BASELINE) for recipe in scores.recipes)) > 1:
        sentences.append(
            f"The model is the best of {rivals} recipes ({short_names(scores.results.fits)[best]}), and a "
            "winner flatters itself a little."
        )
    return sentences


def _remedy(scores: Scores, best: str) -> str:
    fits, rows = scores.results.fits, scores.predictions
    rows = rows[rows["recipe"] == best].drop_duplicates("sample")
    count = f"{len(rows):,} samples were scored"
    if scores.results.design.labels:
        classes = rows["observed"].value_counts()
        count += f", {classes.iloc[-1]:,} of them {classes.index[-1]}"
    elif scores.results.kind.is_censored:
        count += f", with {rows['event'].sum():,.0f} events"
    if fits["split"].nunique() == 1 and fits["train_groups"].any():
        return f"Only {count}. Use `cross-validate` or `run`, which score every sample."
    if 1 < (splits := fits["split"].nunique()) < _USUAL_SPLITS and "left_out" not in fits:
        return f"{count}, in only {splits} splits. More --folds or --repeats may settle it."
    return f"{count}; a larger cohort is needed to settle it."


def _gain(scores: Scores, best: str, assay: str, predicts: bool) -> Answer:
    design = scores.results.design
    question, (metric, _) = f"Do the {assay} add to the clinical covariates?", skill_of(design)
    if not design.covariates:
        return Answer(question, "Not tested", "No clinical covariates were given.")
    gain = estimate_of(scores.differences, recipe=best, against=COVARIATES_ONLY, metric=metric)
    alone, both = (estimate_of(scores.table, recipe=each, metric=metric) for each in (COVARIATES_ONLY, best))
    if not (gain and alone and both):
        text = (
            "No model of the covariates alone was scored on the same samples. `run` adds one, as a baseline."
        )
        return Answer(question, "Not tested", text)
    name = METRIC_NAMES[metric]
    text = (
        f"The {name} is {rounded(alone.value)} with the covariates alone ({', '.join(design.covariates)}) "
        f"and {rounded(both.value)} with the {assay} too, a change of {gain}."
    )
    tone: Literal["yes", "no", "open"]
    if gain.low > 0 and predicts:
        reply, tone = f"Yes, by {rounded(gain.value)}", "yes"
        headline = f"The {assay} add {rounded(gain.value)} to the clinical covariates."
    elif gain.high < _USEFUL_GAIN:
        reply, tone, headline = "No", "no", f"The {assay} add nothing to the clinical covariates."
        text += " That rules out a useful gain."
    else:
        reply, tone = "Not shown", "open"
        headline = (
            f"The {assay} are not shown to add to the clinical covariates ({rounded(alone.value)} alone)."
        )
        text += f" This cohort cannot tell no gain from one as large as {rounded(gain.high)}."
    return Answer(question, reply, text, tone, headline if predicts else "")


def _target(design: Design) -> str:
    assert design.kind is not None
    return design.kind.target(design)
