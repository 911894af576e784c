"""Figures of held-out predictions, for each kind of outcome."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.data import Design
from pathsieve.outcomes.multiclass import probability_columns
from pathsieve.reporting.content import Figure
from pathsieve.reporting.drawing import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    clipped,
    guide,
    legend,
    points,
    survival_curves,
)
from pathsieve.stats.kaplan_meier import kaplan_meier

_GRID = np.linspace(0, 1, 201)
_OWN_COLOURS = {"the model": ORANGE, "covariates only": BLUE, "everyone": GREY}
_MOST_CLASSES_NAMED = 12


def figures_for(predictions: pd.DataFrame, design: Design) -> list[Figure]:
    """`predictions` has a column `model`: "the model", and any others to draw beside it."""
    assert design.kind is not None
    own = predictions[predictions["model"] == "the model"]
    if own.empty:
        return []
    predictions = pd.concat([own, predictions[predictions["model"] != "the model"]])
    if design.kind.has_positive_class:
        events = _events(predictions, str(design.positive), "probability", predictions["model"])
        return _two_classes(events, str(design.positive)) if events["y"].nunique() > 1 else []
    if design.kind.has_classes:
        return _many_classes(own, design)
    if design.kind.is_censored:
        return _survival(own, design)
    rows = own[["sample", "observed", "predicted"]]
    caption = "Perfect predictions would lie on the dotted line."
    draw = partial(_scatter, outcome=str(design.outcome))
    return [Figure("predicted-observed", "Predicted against observed", caption, rows, draw)]


def _events(rows: pd.DataFrame, label: str, probability: str, curve: Any) -> pd.DataFrame:
    return rows[["split", "sample"]].assign(curve=curve, y=rows["observed"] == label, p=rows[probability])


def _two_classes(events: pd.DataFrame, positive: str) -> list[Figure]:
    own = events[events["curve"] == "the model"]
    prevalence = own["y"].mean()
    return [
        _roc_figure(events, f"The share of {positive} samples found, against the share of others called so."),
        Figure(
            "precision-recall",
            "Precision-recall curve",
            f"How many calls of {positive} are right, as more of them are found. The dotted line is chance.",
            _mean_curves(events, _precision, "recall", "precision"),
            partial(_lines, reference=((0, 1), (prevalence, prevalence))),
        ),
        _calibration_figure(_binned(own, _observed_share), f"probability of {positive}"),
        Figure(
            "decision-curve",
            "Decision curve",
            f"The benefit of acting on everyone whose probability of {positive} is above a threshold: true "
            "calls for each sample, less false ones weighed by the threshold's odds. A model helps where it "
            "lies above acting on everyone (grey) and on no one (dotted).",
            _net_benefits(events, prevalence),
            partial(_lines, reference=((0, 1), (0, 0)), limits=(-0.2 * prevalence, 1.1 * prevalence)),
        ),
    ]


def _many_classes(own: pd.DataFrame, design: Design) -> list[Figure]:
    columns = zip(design.classes, probability_columns(design), strict=True)
    events = pd.concat([_events(own, label, column, label) for label, column in columns], ignore_index=True)
    once = own.drop_duplicates("sample")
    counts = pd.crosstab(once["observed"], once["predicted"]).reindex(
        index=design.classes, columns=design.classes, fill_value=0
    )
    caption = "Each row's samples by the class that they were called, shaded by their share of the row."
    rows = counts.rename_axis(index="observed", columns=None).reset_index(allow_duplicates=True)
    is_large = len(counts) > 6
    return [
        Figure(
            "confusion", "Confusion matrix", caption, rows, _confusion, 4.5 if is_large else 2.6, is_large
        ),
        _roc_figure(events, "Each class against the rest."),
        _calibration_figure(_binned(events, _observed_share, np.linspace(0, 1, 6)), "probability of a class"),
    ]


def _survival(own: pd.DataFrame, design: Design) -> list[Figure]:
    if "risk_group" in own and own["risk_group"].notna().all():
        groups, cut = own["risk_group"], "cut at thirds of the training samples' risks"
    else:
        is_high = own["predicted"] > own.groupby("split")["predicted"].transform("median")
        groups, cut = is_high.map({False: "low", True: "high"}), "cut at the median risk of their split"
    once = own.assign(group=groups).drop_duplicates("sample").astype({"observed": float, "predicted": float})
    curves = [
        pd.DataFrame(
            {"group": f"{name} risk", **kaplan_meier(*rows[["observed", "event"]].to_numpy(float).T)}
        )
        for name, rows in once.sort_values("predicted").groupby("group", sort=False)
    ]
    figures = [
        Figure(
            "risk-groups",
            "Survival by predicted risk",
            f"Kaplan-Meier curves with 95% bands; ticks mark censored samples. Groups were {cut}.",
            pd.concat(curves, ignore_index=True),
            partial(
                survival_curves,
                time=str(design.outcome),
                colours=(BLUE, GREY, ORANGE) if len(curves) > 2 else PALETTE,
            ),
            3.0,
        )
    ]
    if "horizon" in own and own["survival"].notna().all():
        horizon = own["horizon"].iloc[0]
        bins = _binned(own.assign(p=own["survival"]), partial(_observed_survival, horizon=horizon))
        figures.append(_calibration_figure(bins, f"chance of no event by {horizon:g}"))
    return figures


def _roc_figure(events: pd.DataFrame, caption: str) -> Figure:
    rows = _mean_curves(events, _roc, "1 - specificity", "sensitivity")
    start = rows.drop_duplicates("curve").assign(sensitivity=0.0)
    draw = partial(_lines, reference=((0, 1), (0, 1)))
    rows = pd.concat([start, rows], ignore_index=True)
    return Figure("roc", "ROC curve", f"{caption} The dotted line is chance.", rows, draw)


def _calibration_figure(bins: pd.DataFrame, what: str) -> Figure:
    caption = (
        f"Samples grouped by their predicted {what}, against what was observed, with 95% intervals. "
        "Trustworthy probabilities follow the dotted line."
    )
    return Figure("calibration", "Calibration", caption, bins, partial(_calibration, what=what))


def _counts(y: Mask, probability: Floats) -> tuple[Floats, Floats]:
    """True and false positives at each distinct threshold, from the highest."""
    _, level = np.unique(-probability, return_inverse=True)
    return np.cumsum(np.bincount(level, y)), np.cumsum(np.bincount(level, ~y))


def _roc(y: Mask, probability: Floats) -> Floats:
    true, false = _counts(y, probability)
    return np.interp(_GRID, np.append(0, false / false[-1]), np.append(0, true / true[-1]))


def _precision(y: Mask, probability: Floats) -> Floats:
    true, false = _counts(y, probability)
    return (true / (true + false))[np.searchsorted(true / true[-1], np.maximum(_GRID, 1e-9))]


def _mean_curves(
    events: pd.DataFrame, curve: Callable[[Mask, Floats], Floats], x: str, y: str
) -> pd.DataFrame:
    """Averaged over the splits that hold both classes."""
    parts = [pd.DataFrame(columns=["curve", x, y]).astype({x: float, y: float})]
    for name, rows in events.groupby("curve", sort=False):
        truth, chances = rows["y"].to_numpy(bool), rows["p"].to_numpy(float)
        splits = [at for at in rows.groupby("split").indices.values() if 0 < truth[at].mean() < 1]
        if splits:
            mean = np.mean([curve(truth[at], chances[at]) for at in splits], axis=0)
            parts.append(pd.DataFrame({"curve": name, x: _GRID, y: mean}))
    return pd.concat(parts[1:] or parts, ignore_index=True)


def _net_benefits(events: pd.DataFrame, prevalence: float) -> pd.DataFrame:
    """Vickers and Elkin's decision curve."""
    thresholds = np.arange(1, 96) / 100
    odds, benefits = thresholds / (1 - thresholds), {}
    for name, rows in events.groupby("curve", sort=False):
        acted, y = rows["p"].to_numpy(float) >= thresholds[:, None], rows["y"].to_numpy(bool)
        benefits[name] = (acted[:, y].sum(axis=1) - odds * acted[:, ~y].sum(axis=1)) / len(y)
    benefits["everyone"] = prevalence - odds * (1 - prevalence)
    return pd.concat(
        [
            pd.DataFrame({"curve": name, "threshold": thresholds, "net benefit": own})
            for name, own in benefits.items()
        ],
        ignore_index=True,
    )


def _binned(
    rows: pd.DataFrame, observe: Callable[[pd.DataFrame], Iterable[float]], edges: Floats | None = None
) -> pd.DataFrame:
    """Between these `edges` of `p`, or else in groups of equal size."""
    if edges is None:
        edges = np.quantile(rows["p"], np.linspace(0, 1, np.clip(rows["sample"].nunique() // 40, 3, 10) + 1))
    bins = np.searchsorted(edges[1:-1], rows["p"])
    return pd.DataFrame(
        [(part["p"].mean(), *observe(part), part["sample"].nunique()) for _, part in rows.groupby(bins)],
        columns=["predicted", "observed", "low", "high", "samples"],
    )


def _observed_share(rows: pd.DataFrame) -> tuple[float, float, float]:
    """With Wilson's interval, which stays honest at 0 and 1."""
    share, count = rows["y"].mean(), rows["sample"].nunique()
    middle = (share + 1.92 / count) / (1 + 3.84 / count)
    reach = 1.96 * np.sqrt(share * (1 - share) / count + 0.96 / count**2) / (1 + 3.84 / count)
    return share, middle - reach, middle + reach


def _observed_survival(rows: pd.DataFrame, horizon: float) -> list[float]:
    curve = kaplan_meier(*rows.drop_duplicates("sample")[["observed", "event"]].to_numpy(float).T)
    at = curve["time"].searchsorted(horizon, side="right") - 1
    is_known = curve["time"][-1] >= horizon or curve["survival"][-1] == 0
    return [curve[name][at] if is_known else np.nan for name in ("survival", "low", "high")]


def _lines(
    axes: Any, rows: pd.DataFrame, reference: Any, limits: tuple[float, float] = (-0.02, 1.02)
) -> None:
    _, x, y = rows.columns
    for number, (name, curve) in enumerate(rows.groupby("curve", sort=False)):
        colour = _OWN_COLOURS.get(str(name), PALETTE[number % len(PALETTE)])
        style = "-" if number < len(PALETTE) else "--"
        axes.plot(curve[x], curve[y], style, color=colour, label=name, zorder=3 - number / 100)
    guide(axes, *reference)
    axes.set(xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=limits)
    if 1 < rows["curve"].nunique() <= _MOST_CLASSES_NAMED:
        legend(axes, 24, loc={"sensitivity": "lower right", "precision": "lower left"}.get(y, "upper right"))


def _calibration(axes: Any, rows: pd.DataFrame, what: str) -> None:
    guide(axes, (0, 1), (0, 1))
    axes.vlines(rows["predicted"], rows["low"], rows["high"], color=ORANGE, alpha=0.4)
    axes.plot(rows["predicted"], rows["observed"], "o-", color=ORANGE, markersize=3.5)
    axes.set(xlabel=clipped(f"predicted {what}", 44), ylabel="observed")


def _confusion(axes: Any, rows: pd.DataFrame) -> None:
    counts = rows.iloc[:, 1:].to_numpy()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1.1, edgecolors="white")
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column + 0.5, row + 0.5, f"{counts[row, column]:,}", ha="center", va="center", color=colour)
    places, names = np.arange(len(counts)) + 0.5, [clipped(name, 16) for name in rows.iloc[:, 0]]
    axes.set_xticks(places, names, rotation=35, ha="right", rotation_mode="anchor")
    axes.set(yticks=places, yticklabels=names, ylim=(len(counts), 0), xlabel="called", ylabel="observed")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _scatter(axes: Any, rows: pd.DataFrame, outcome: str) -> None:
    points(axes, rows["observed"], rows["predicted"], color=ORANGE)
    ends = rows["observed"].min(), rows["observed"].max()
    guide(axes, ends, ends)
    axes.set(xlabel=f"observed {clipped(outcome, 30)}", ylabel="predicted")
