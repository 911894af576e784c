"""Find in a dataset what a survival analysis needs: follow-up, things to compare by, and their groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from pathsieve.comparison.names import short_names
from pathsieve.comparison.plan import BASELINE
from pathsieve.data import RESERVED_COLUMNS, Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.outcomes.survival import RISK_GROUPS
from pathsieve.readers.follow_up import follow_up_times
from pathsieve_tools.survival.estimates import Allowance

Cuts = Sequence[float | str] | None

_MOST_GROUPS = 50
_ABSURD_RANGES = 10  # interquartile ranges beyond a quartile
# Each fold's samples also train the other folds' models, so a test counts every pair of samples twice.
_CROSS_VALIDATED_VARIANCE = 2.0


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: pd.Series  # by sample
    is_risk: bool = False  # known only for held-out samples
    allowance: Allowance = field(default_factory=Allowance)
    groups: pd.Series | None = None  # a model's risk groups, by sample
    is_baseline: bool = False

    @property
    def is_quantity(self) -> bool:
        return is_numeric_dtype(self.values) and self.values.nunique() > 2


def follow_up(
    data: Dataset, time: list[str] | None, event: str | None, event_label: str | None, context: Context
) -> pd.DataFrame:
    """The columns `time` and `event`, for the samples that have both."""
    if data.design.kind is not None and data.kind.is_censored:
        own = [str(data.design.outcome)]
        if time and time != own and event is None:
            raise UserError(
                f"The file's events, {data.design.event!r}, belong to {data.design.outcome!r}. "
                f"Name those of {examples(time)} with --event."
            )
        time, event = time or own, event or data.design.event
    if not (time and event):
        raise UserError("This file's outcome is not survival. Name the columns with --time and --event.")
    if len(time) > 2:
        raise UserError("--time takes one column, or two: the time to the event, and to the last contact.")
    for name in time:
        if not is_numeric_dtype(times := _clinical(data, name, "--time")) or np.isinf(times).any():
            raise UserError(f"--time needs numbers, and {name!r} has {examples(times.dropna().unique(), 3)}.")
    events = _clinical(data, event, "--event")
    labels = _labels(events.dropna())
    known = sorted(set(labels))
    if event_label is None and not set(known) <= {"0", "1"}:
        raise UserError(
            f"{event!r} is not 0 or 1: it has {examples(known)}. Name the event's value with --event-label."
        )
    if (label := event_label or "1") not in known:
        raise UserError(f"No sample has the event {label!r} in {event!r}. {suggestion(label, known)}")
    times = follow_up_times(data.samples, time, labels == label)
    table = pd.DataFrame({"time": times, "event": (labels == label).astype(float)}).dropna()
    if lost := len(times) - len(table):
        context.warn(
            f"{lost:,} of {len(times):,} samples lack {examples(time)} or {event!r} and are left out."
        )
    return table.sort_index()


def adjustments(data: Dataset, names: list[str] | None, context: Context) -> list[str]:
    if names == ["none"]:
        return []
    names = list(dict.fromkeys(data.design.covariates if names is None else names))
    for name in names:
        values = _clinical(data, name, "--covariates")
        if not is_numeric_dtype(values):
            _require_few(name, values.nunique())
        _doubt_absurd(values, context)
    return names


def strata(data: Dataset, name: str | None, cuts: Cuts, context: Context) -> Variable | None:
    if name is None:
        if cuts:
            raise UserError("--strata-cuts needs --strata.")
        return None
    return Variable(name, groups_of(named(data, name, "--strata", context), cuts))


def named(data: Dataset, name: str, flag: str, context: Context) -> Variable:
    """A clinical column, or else a feature."""
    if name in data.samples:
        _doubt_absurd(data.samples[name], context)
        return Variable(name, data.samples[name].dropna())
    if name not in data.features.index:
        nearest = suggestion(name, [*_clinical_names(data), *data.features.index])
        raise UserError(f"{flag}: the file has no clinical column or feature {name!r}. {nearest}")
    values = pd.Series(data.matrix.read(data.columns([name]))[:, 0], data.samples.index).dropna()
    eligible = int(data.features["eligible"].sum())
    if not (data.features.at[name, "selected"] and len(data.selected) < eligible and flag == "--by"):
        return Variable(name, values)
    context.warn(
        f"Genes compared here were picked from {eligible:,} for the outcome of these same samples, so their "
        "p-values and limits allow for that many tests. For a gene named beforehand, use the imported file."
    )
    return Variable(name, values, allowance=Allowance(chosen_from=eligible))


def held_out_risks(data: Dataset, context: Context) -> list[Variable]:
    """Each recipe's predictions, standardised within each fold and averaged over repeats."""
    table = data.tables.get("predictions")
    if table is None or table.empty:
        raise UserError(
            "Say what to compare by, with --by. To compare by a model's risk, the file needs held-out "
            "predictions: run `split` before `fit-model`, or use `cross-validate` or `predict`."
        )
    table = table.assign(**{name: "" for name in ("recipe", "repeat", "fold") if name not in table})
    if data.design.classes:
        raise UserError("A model of many classes gives no one risk. Say what to compare by, with --by.")
    score = table["probability" if table["probability"].notna().any() else "predicted"].astype(float)
    # Each fold has a model of its own, whose level and spread say nothing about its samples.
    by_fit = score.groupby([table["recipe"], table["repeat"], table["fold"]], observed=True, dropna=False)
    centre, spread = by_fit.transform("mean"), by_fit.transform("std")
    table["risk"] = ((score - centre) / spread).where(spread > 1e-12 * centre.abs(), 0.0)
    risks = []
    names = short_names(data.tables["fits"]) if "fits" in data.tables else {}
    own = table["recipe"][~table["recipe"].str.startswith(BASELINE)].nunique()
    for recipe, rows in table.groupby("recipe", sort=False, observed=True):
        is_baseline = recipe.startswith(BASELINE)
        if rows["risk"].any():
            fits = len(rows.drop_duplicates(["repeat", "fold"]))
            values = rows.groupby("sample", observed=True)["risk"].mean()
            name = f"risk ({names.get(recipe, recipe)})" if is_baseline or own > 1 else "risk"
            allowance = Allowance(_CROSS_VALIDATED_VARIANCE if fits > 1 else 1.0)
            risks.append(Variable(name, values, True, allowance, _risk_groups(rows), is_baseline))
        elif recipe and not is_baseline:
            context.warn(f"`{recipe}` gives all held-out samples of a fold the same risk and is left out.")
    if not risks:
        raise UserError("The model gives all held-out samples the same risk, so there is nothing to compare.")
    return risks


def _risk_groups(predictions: pd.DataFrame) -> pd.Series | None:
    """Each sample's middle group over the repeats, if the model cut any and they differ."""
    if "risk_group" not in predictions or predictions["risk_group"].hasnans:
        return None
    ranks = predictions["risk_group"].map(RISK_GROUPS.index).astype(int)
    codes = (
        ranks.groupby(predictions["sample"], observed=True).quantile(0.5, interpolation="lower").astype(int)
    )
    groups = pd.Series(pd.Categorical.from_codes(codes, RISK_GROUPS), codes.index)
    return groups if groups.nunique() > 1 else None


def groups_of(variable: Variable, cuts: Cuts) -> pd.Series:
    """Each sample's group, as categories whose first is the reference."""
    values = variable.values
    if variable.groups is not None and not cuts:
        return variable.groups[values.index].cat.remove_unused_categories()
    if cuts and not is_numeric_dtype(values):
        raise UserError(f"{variable.name!r} holds categories, which cannot be cut. Leave the cuts out.")
    if not cuts and not variable.is_quantity:
        _require_few(variable.name, values.nunique())
        return _labels(values).astype("category")
    if not cuts or list(cuts) == ["median"]:
        median = values.median()
        high = values > median if median < values.max() else values >= median
        codes, labels = high.to_numpy(int), ["low", "high"]
    else:
        points = np.unique([values.median() if cut == "median" else cut for cut in cuts])
        _require_few(variable.name, len(points) + 1)
        codes = np.searchsorted(points, values, side="right")
        words = [f"{point:.12g}" for point in points]
        labels = [f"under {words[0]}", *map(" to ".join, pairwise(words)), f"{words[-1]} or more"]
    return pd.Series(pd.Categorical.from_codes(codes, labels), values.index).cat.remove_unused_categories()


def _clinical(data: Dataset, name: str, flag: str) -> pd.Series:
    if name not in data.samples:
        raise UserError(
            f"{flag}: there is no clinical column {name!r}. {suggestion(name, _clinical_names(data))}"
        )
    return data.samples[name]


def _clinical_names(data: Dataset) -> list[str]:
    return [name for name in data.samples if name not in RESERVED_COLUMNS]


def _labels(values: pd.Series) -> pd.Series:
    return values.map("{:.12g}".format) if is_numeric_dtype(values) else values.astype(str)


def _require_few(name: str, groups: int) -> None:
    if groups > _MOST_GROUPS:
        raise UserError(
            f"{name!r} makes {groups:,} groups, and the limit is {_MOST_GROUPS}. Use a coarser column."
        )


def _doubt_absurd(values: pd.Series, context: Context) -> None:
    if not is_numeric_dtype(values) or values.nunique() <= 2:
        return
    low, high = values.quantile([0.25, 0.75])
    reach = _ABSURD_RANGES * (high - low)
    absurd = values[(values < low - reach) | (values > high + reach)].sort_values(key=abs, ascending=False)
    if reach > 0 and len(absurd):
        shown = ", ".join(f"{value:.3g} ({sample})" for sample, value in absurd.head(5).items())
        context.warn(
            f"{values.name!r} has {len(absurd):,} values far from the rest, whose middle half is "
            f"{low:.3g} to {high:.3g}: {shown}. They are used as they are; if they are errors, correct them."
        )
