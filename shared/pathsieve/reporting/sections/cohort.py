"""Who was studied: the samples in and out, their characteristics, and their first principal components."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from pathsieve.comparison.confounding import CONFOUNDING, confounding
from pathsieve.comparison.verdict import METRIC_NAMES, Answer, rounded
from pathsieve.data import Dataset
from pathsieve.data.batches import as_labels, batch_columns
from pathsieve.reporting.components import first_components
from pathsieve.reporting.content import Figure, Section, Table
from pathsieve.reporting.drawing import grouped_points
from pathsieve.reporting.evidence import Analysis
from pathsieve.reporting.wording import listed, outcome_groups, shown

_MOST_LEVELS = 8
_MOST_SAMPLES_PLACED = 1000


def section(analysis: Analysis) -> Section | None:
    data = analysis.cohort
    if data.samples.empty:
        return None
    was_prepared = any(record.basis != "nothing" for record in data.steps)
    title = "Characteristics: median (quartiles), or count (share)"
    tables = [
        Table("Samples in and out", _flow(analysis)),
        Table(
            title + "; steps may have filled gaps" * was_prepared, _characteristics(data, was_prepared), 80
        ),
    ]
    return Section(
        "Cohort", figures=list(_component_figures(analysis)), tables=tables, answer=_confounding(analysis)
    )


def sentence(analysis: Analysis) -> str:
    data = analysis.cohort
    if data.samples.empty:
        return "The file holds no samples."
    design, detail = data.design, ""
    if design.kind and design.outcome in data.samples and data.samples[design.outcome].notna().all():
        counts = (f"{count:,} {label}" for label, count in data.classes.value_counts().items())
        detail = f" ({', '.join(counts) if design.labels else _tally(data)})"
    noun = "variants" if data.matrix.holds_genotypes else "features"
    assays = [f"{len(columns):,} of {name}" for name, columns in data.assays.items()]
    features = f" and {len((data.raw or data).features):,} {noun}" * (len(data.features) > 0)
    features += f" ({listed(assays)})" * (len(assays) > 1)
    were = "covariates were" if len(design.covariates) > 1 else "covariate was"
    covariates = f" The {were} {listed(design.covariates, 20)}." * bool(design.covariates)
    return f"The cohort had {len(data.samples):,} samples{detail}{features}.{covariates}"


def _tally(data: Dataset) -> str:
    return f"{data.design.outcome} " * data.kind.has_free_scale + data.kind.tally(data.y, data.design)


def _confounding(analysis: Analysis) -> Answer | None:
    data, outcome = analysis.cohort, analysis.cohort.design.outcome
    found = data.tables.get(CONFOUNDING)
    if found is None and outcome in data.samples:
        found = confounding(data)
    if found is None or found.empty:
        return None
    column, metric, value = found[["column", "metric", "value"]].iloc[0]
    question = "Could a batch explain the result?"
    text = f"{column} alone predicts {outcome} ({METRIC_NAMES.get(metric, metric)} {rounded(value)}). "
    if analysis.options.get("leave_out") == column:
        text += (
            f"Each {column} was held out whole, so the prediction does not profit from that; pathways may."
        )
        return Answer(question, "Not the prediction", text)
    text += (
        f"A model may have learned the {column} and no biology, and so may the pathways below. Hold out one "
        f"{column} at a time to find out."
    )
    return Answer(question, "Yes", text, "alarm", f"The outcome is confounded with {column}.")


def _flow(analysis: Analysis) -> pd.DataFrame:
    """Read, left out at import or by a step's quality control, held out, and used."""
    cohort, main = analysis.cohort, analysis.main.real
    flow = cohort.tables.get("sample-flow")
    rows = [("read", len(cohort.samples))] if flow is None else list(flow.itertuples(index=False, name=None))
    rows[1:] = [(f"left out: {reason}", count) for reason, count in rows[1:]]
    rows.append(("in the cohort", len(cohort.samples)))
    if held_out := len(cohort.held_out.samples):
        rows.append(("held out for testing", held_out))
    if "model" in main.has:
        if removed := len(cohort.samples) - held_out - len(main.training.samples):
            rows.append(("left out: failed quality control", removed))
        rows.append(("used to fit the model", len(main.training.samples)))
    return pd.DataFrame(rows, columns=["", "samples"])


def _characteristics(data: Dataset, was_prepared: bool) -> pd.DataFrame:
    design = data.design
    names = [*([design.outcome] if design.outcome and not design.labels else []), *design.covariates]
    names = [name for name in names if name in data.samples]
    if not names:
        return pd.DataFrame()
    groups = dict(list(data.samples[names].groupby(outcome_groups(data))))
    parts = [("all", data.samples), *(groups.items() if 1 < len(groups) <= _MOST_LEVELS else ())]
    rows = [["samples", *(f"{len(part):,}" for _, part in parts)]]
    for name in names:
        values, columns = data.samples[name], [part[name] for _, part in parts]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            rows.append([name, *map(_quartiles, columns)])
        else:
            for level in sorted(values.value_counts().index[:_MOST_LEVELS]):
                rows.append(
                    [f"{name}: {shown(level)}", *(_share(column.dropna() == level) for column in columns)]
                )
        if values.isna().any() or not was_prepared:
            rows.append([f"{name}: missing", *(f"{column.isna().sum():,}" for column in columns)])
    return pd.DataFrame(rows, columns=["", *(label for label, _ in parts)])


def _quartiles(values: pd.Series) -> str:
    return (
        "{1} ({0} to {2})".format(*map(shown, values.quantile([0.25, 0.5, 0.75]))) if values.count() else ""
    )


def _share(is_level: pd.Series) -> str:
    return f"{is_level.sum():,} ({is_level.mean():.0%})" if len(is_level) else ""


def _component_figures(analysis: Analysis) -> Iterator[Figure]:
    data = analysis.main.real
    data = data.take(np.arange(len(data.samples)) % (len(data.samples) // _MOST_SAMPLES_PLACED + 1) == 0)
    measured = data.raw or data
    found = first_components(measured.matrix, np.flatnonzero(measured.features["eligible"]))
    if found is None:
        return
    place, shares = found
    rows = pd.DataFrame({"sample": data.samples.index, "pc1": place[:, 0], "pc2": place[:, 1]})
    colourings = {"outcome": outcome_groups(data)}
    if batches := batch_columns(data, analysis.options.get("leave_out")):
        colourings["batch"] = as_labels(data.samples[batches[0]]).fillna("unknown")
    for by, groups in colourings.items():
        caption = (
            f"The first two hold {shares[0]:.0%} and {shares[1]:.0%} of the variance. Clumps or outliers "
            "that the outcome does not explain may be batches or failed samples."
        )
        draw = partial(grouped_points, by=by)
        yield Figure(
            f"pca-{by}",
            f"Principal components, by {batches[0] if by == 'batch' else by}",
            caption,
            rows.assign(**{by: groups.to_numpy()}),
            draw,
        )
