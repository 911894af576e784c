"""How well the recipes predict held-out samples."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from pathsieve.comparison.names import with_short_names
from pathsieve.comparison.plan import BASELINE, OF_ASSAYS
from pathsieve.comparison.results import Results
from pathsieve.comparison.scoring import LOWER_IS_BETTER, Scores
from pathsieve.comparison.validation import by_left_out_study
from pathsieve.comparison.verdict import COVARIATES_ONLY, METRIC_NAMES, estimate_of, rounded, skill_of
from pathsieve.reporting.content import Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, intervals, list_height
from pathsieve.reporting.evidence import Analysis
from pathsieve.reporting.hazard_ratios import hazard_ratios
from pathsieve.reporting.performance import figures_for
from pathsieve.reporting.wording import counted, listed

_SHOWN_METRICS = ("roc_auc", "c_index", "r2", "balanced_accuracy", "time_auc", "rmse", "smape", "brier")
_CALL_METRICS = {
    "roc_auc": "ROC AUC",
    "sensitivity": "share found",
    "precision": "share of calls that are right",
}
_CALIBRATION = {
    "calibration_intercept": ("intercept", 0),
    "observed_expected": ("ratio of observed to predicted events", 1),
    "calibration_slope": ("slope", 1),
}
_MOST_RECIPES_DRAWN = 40


def section(analysis: Analysis) -> Section | None:
    scores, verdict, names = analysis.scores, analysis.verdict, analysis.names
    if scores is None or verdict is None:
        return None
    best, fits, design = verdict.recipe, scores.results.fits, scores.results.design
    drawn = {best: "the model", COVARIATES_ONLY: "covariates only"}
    predictions = scores.predictions[scores.predictions["recipe"].isin(drawn)]
    predictions = predictions.assign(model=predictions["recipe"].map(drawn))
    text = [
        f"Every number here comes from samples that the model had not seen, over "
        f"{counted(fits['split'].nunique(), 'split')}. Metrics are means over the splits, with 95% "
        "intervals. "
        + ("A baseline is a plain model, fitted in the same splits." * (len(scores.differences) > 0)),
        " ".join([_origin(fits, best), *analysis.notes]).strip(),
        _calibration(scores, best),
    ]
    steps = pd.DataFrame({"recipe": names.values(), "steps": names.keys()})
    details = with_short_names(scores.table, fits).drop(columns="steps")
    tables = [
        Table("Held-out performance", _overview(scores, names, best), most=60),
        Table("In each study that was held out", _left_out(scores, best), most=60),
        Table(
            "Hazard ratio for one SD of the held-out risk score",
            hazard_ratios(predictions[predictions["recipe"] == best], analysis.main),
        ),
        Table("What each assay adds", _assays(scores)),
        Table(
            "The model's calls" + (": sensitivity and specificity" if design.positive else ""),
            _calls(scores, best),
            60,
        ),
        Table("What each recipe does", steps[~steps["steps"].str.startswith(BASELINE)], 1000, folded=True),
        Table("All metrics", details, most=2000, folded=True),
    ]
    return Section(
        "Prediction", text, [*_ranking(scores, names, best), *figures_for(predictions, design)], tables
    )


def bracketed(table: pd.DataFrame, **wanted: object) -> str:
    """`0.81 [0.74, 0.88]`, or nothing if the metric is undefined."""
    estimate = estimate_of(table, **wanted)
    if estimate is None:
        return ""
    value, low, high = (rounded(end, str(wanted["metric"])) for end in estimate)
    return value if np.isnan(estimate.low) else f"{value} [{low}, {high}]"


def metric_columns(table: pd.DataFrame, recipes: Sequence[str]) -> dict[str, list[str]]:
    """The few metrics that a reader needs, by name."""
    defined = set(table.dropna(subset="value")["metric"])
    return {
        METRIC_NAMES[metric]: [bracketed(table, recipe=recipe, metric=metric) for recipe in recipes]
        for metric in _SHOWN_METRICS
        if metric in defined
    }


def calibration_in_words(table: pd.DataFrame, recipe: str, where: str = "") -> str:
    parts = [
        f"the {name} is {figure} (ideally {ideal})"
        for metric, (name, ideal) in _CALIBRATION.items()
        if (figure := bracketed(table, recipe=recipe, metric=metric))
    ]
    return f"For the calibration{where}, {listed(parts)}." if parts else ""


def _origin(fits: pd.DataFrame, best: str) -> str:
    name = fits["name"][fits["recipe"] == best].fillna("").iloc[0] if "name" in fits else ""
    which = "default recipe" if name == "default" else f"preset {name}, a published recipe"
    return f"The model comes from the {which}; its steps are under Methods." if name else ""


def _overview(scores: Scores, names: dict[str, str], best: str) -> pd.DataFrame:
    (metric, _), fits = skill_of(scores.results.design), scores.results.fits
    recipes = [recipe for recipe in scores.recipes if not recipe.startswith(OF_ASSAYS)]
    table = pd.DataFrame(
        {"recipe": [names[each] for each in recipes], **metric_columns(scores.table, recipes)}
    )
    leads = [bracketed(scores.differences, recipe=best, against=each, metric=metric) for each in recipes]
    if any(leads):
        table[f"the model's lead in {METRIC_NAMES[metric]}"] = leads
    if (fits["error"] != "").any():
        table["failed splits"] = (fits["error"] != "").groupby(fits["recipe"]).sum()[recipes].to_numpy()
    return table


def _left_out(scores: Scores, best: str) -> pd.DataFrame:
    results = scores.results
    own = (
        table[table["recipe"] == best] for table in (results.fits, results.predictions, results.selections)
    )
    table = by_left_out_study(Results(results.design, *own))
    if table is None:
        return pd.DataFrame()
    studies = list(table["cohort"].unique())
    return pd.DataFrame({"study": studies, **metric_columns(table.assign(recipe=table["cohort"]), studies)})


def _assays(scores: Scores) -> pd.DataFrame:
    (metric, _), (only, without) = skill_of(scores.results.design), OF_ASSAYS
    assays = [recipe.removeprefix(only) for recipe in scores.recipes if recipe.startswith(only)]
    # The assays were taken from the first recipe, which need not be the best.
    name, whole = METRIC_NAMES[metric], scores.recipes[0]
    rest = (
        [only + other for other in assays[::-1]] if len(assays) == 2 else [without + each for each in assays]
    )
    return pd.DataFrame(
        {
            "assay": assay,
            f"{name} alone": bracketed(scores.table, recipe=only + assay, metric=metric),
            f"{name} without it": bracketed(scores.table, recipe=others, metric=metric),
            "it adds to the rest": bracketed(scores.differences, recipe=whole, against=others, metric=metric),
        }
        for assay, others in zip(assays, rest, strict=True)
    )


def _calls(scores: Scores, best: str) -> pd.DataFrame:
    """By class. With two, the shares are sensitivity, specificity and the predictive values."""
    design = scores.results.design
    rows = scores.predictions[scores.predictions["recipe"] == best].drop_duplicates("sample")
    if design.classes:
        metrics = {label: {each: f"{each}:{label}" for each in _CALL_METRICS} for label in design.classes}
    elif design.labels:
        metrics = {
            design.labels[1]: {"sensitivity": "sensitivity", "precision": "precision"},
            design.labels[0]: {"sensitivity": "specificity", "precision": "npv"},
        }
    else:
        return pd.DataFrame()
    return pd.DataFrame(
        {
            "class": label,
            "samples": (rows["observed"] == label).sum(),
            "called so": (rows["predicted"] == label).sum(),
            "rightly": ((rows["observed"] == label) & (rows["predicted"] == label)).sum(),
            **{_CALL_METRICS[key]: bracketed(scores.table, recipe=best, metric=own[key]) for key in own},
        }
        for label, own in metrics.items()
    )


def _calibration(scores: Scores, best: str) -> str:
    sentences, rows = [], scores.predictions[scores.predictions["recipe"] == best]
    if "threshold" in rows and rows["threshold"].notna().any():
        sentences.append(
            f"A sample is called {scores.results.design.positive} if its probability of being so is above "
            f"{rows['threshold'].mean():.2g}"
            + (", on average over the splits." if rows["threshold"].nunique() > 1 else ".")
        )
    if "horizon" in rows and rows["horizon"].notna().any():
        sentences.append(
            f"The horizon, at which the AUC, Brier score and calibration are taken, is where "
            f"{scores.results.design.outcome} is {rows['horizon'].max():g}."
        )
    return " ".join([*sentences, calibration_in_words(scores.table, best)])


def _ranking(scores: Scores, names: dict[str, str], best: str) -> list[Figure]:
    """Only for several recipes: one recipe's table says as much."""
    metric = scores.main_metric
    rows = scores.table[scores.table["metric"] == metric].dropna(subset="value")
    is_baseline, is_error = rows["recipe"].str.startswith(BASELINE), metric in LOWER_IS_BETTER
    if (~is_baseline).sum() < 2:
        return []
    rows = rows[is_baseline | (rows["value"].rank(ascending=is_error, method="first") <= _MOST_RECIPES_DRAWN)]
    colours = np.where(is_baseline[rows.index], GREY, np.where(rows["recipe"] == best, ORANGE, BLUE))
    name = METRIC_NAMES[metric]
    return [
        Figure(
            "comparison",
            f"Held-out {name}",
            f"Means with 95% intervals; {'lower' if is_error else 'higher'} is better. The best recipe "
            "is orange.",
            rows.assign(recipe=rows["recipe"].map(names))[["recipe", "value", "low", "high"]],
            partial(intervals, label=name, colours=colours, null=None if is_error else 0.5),
            list_height(len(rows)),
            wide=True,
        )
    ]
