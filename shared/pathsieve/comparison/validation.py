"""Score every recipe and baseline in other studies, whose outcomes steer nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from pathsieve.base.context import Context
from pathsieve.comparison.crossval import fitted_contenders
from pathsieve.comparison.new_cohort import applied
from pathsieve.comparison.other_studies import naming
from pathsieve.comparison.plan import Comparison, Contender
from pathsieve.comparison.results import Results, Tables, concatenated
from pathsieve.comparison.scoring import Scores
from pathsieve.data import Dataset

METRICS, PREDICTIONS, COHORTS = "validation", "validation-predictions", "validation-cohorts"


def validated(comparison: Comparison, best: Contender, final: Dataset, context: Context) -> Tables:
    """`final` is the `best` contender, fitted on the whole cohort. The others are fitted here."""
    if not comparison.studies:
        return {}
    rivals = [each for each in comparison.contenders if each is not best and each.assays is None]
    models = {best.label: final}
    for contender, fitted, _ in fitted_contenders(comparison.cohort, rivals, context.for_step("")):
        if isinstance(fitted, str):
            context.warn(f"`{contender.label}` is not validated: it failed on all samples, in {fitted}")
        else:
            models[contender.label] = fitted
    order = [each.label for each in comparison.contenders if each.label in models]
    parts = []
    for name, study in comparison.studies.items():
        with naming(name, context) as named:
            scores, is_aligned = _scored(study, {label: models[label] for label in order}, best.label, named)
            samples = scores.predictions["sample"].nunique()
        shared = int(comparison.cohort.features["eligible"].sum())
        facts = pd.DataFrame({"samples": [samples], "shared_features": shared, "aligned": is_aligned})
        tables = {METRICS: scores.table.drop(columns="note"), PREDICTIONS: scores.predictions, COHORTS: facts}
        parts.append({key: _of_cohort(name, table) for key, table in tables.items()})
    return {key: pd.concat([part[key] for part in parts], ignore_index=True) for key in parts[0]}


def by_left_out_study(results: Results) -> pd.DataFrame | None:
    """The metrics in each study that the splits held out in turn; None for other splits."""
    if "left_out" not in results.fits:
        return None
    parts = []
    for name, predictions in results.predictions.groupby("left_out"):
        own = replace(results, fits=results.fits[results.fits["left_out"] == name], predictions=predictions)
        parts.append(_of_cohort(name, Scores(own).table.drop(columns="note")))
    return pd.concat(parts, ignore_index=True)


def _of_cohort(name: str, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(cohort=name)[["cohort", *table]]


def _scored(
    study: Dataset, models: Mapping[str, Dataset], best: str, context: Context
) -> tuple[Scores, bool]:
    """All models are scored on the samples that the best one can be."""
    leading = applied(study, models[best], True, "where needed", context)
    study = study.take(study.samples.index.isin(leading.data.samples.index))
    parts = []
    for label, fitted in models.items():
        result = (
            leading if label == best else applied(study, fitted, True, "where needed", context.for_step(""))
        )
        seen = leading.data.samples.index[leading.in_training]
        parts.append(replace(result, in_training=result.data.samples.index.isin(seen)).tables(label))
    tables = concatenated(parts)
    results = Results(leading.data.design, tables["fits"], tables["predictions"], tables["selections"])
    return Scores(results), bool(leading.aligned)
