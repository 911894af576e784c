"""The best recipe's held-out predictions, seen up close."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.data import Design
from pathsieve.reporting.content import Figure, Section
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, clipped, legend, points
from pathsieve.reporting.evidence import Analysis

_GRID = np.linspace(0, 1, 201)


def performance(analysis: Analysis) -> Section | None:
    scores, verdict = analysis.scores, analysis.verdict
    if scores is None or verdict is None:
        return None
    design, predictions = scores.results.design, scores.predictions
    recipes = dict.fromkeys(filter(None, [verdict.recipe, scores.best(baseline=True)]))
    rows = {analysis.names[recipe]: predictions[predictions["recipe"] == recipe] for recipe in recipes}
    best = rows[analysis.names[verdict.recipe]]
    if best.empty:
        return None
    if design.kind == "binary":
        figures = _binary_figures(rows, best, design)
    elif design.kind == "continuous":
        caption = "Held-out predictions. Perfect ones would lie on the dotted line."
        figures = [Figure("Predicted against observed", caption, partial(_scatter, rows=best, design=design))]
    else:
        caption = "Held-out samples, cut at the median predicted risk of their split."
        figures = [
            Figure("Survival by predicted risk", caption, partial(_risk_groups, rows=best, design=design))
        ]
    return Section("Predictions", figures=figures)


def _binary_figures(rows: dict[str, pd.DataFrame], best: pd.DataFrame, design: Design) -> list[Figure]:
    positive = str(design.positive)
    prevalence = (best["observed"] == positive).mean()
    roc = partial(_curves, rows=rows, positive=positive, curve=_roc, chance=(0, 1))
    precision = partial(_curves, rows=rows, positive=positive, curve=_precision, chance=(prevalence,) * 2)
    return [
        Figure(
            "ROC curve",
            f"The share of {positive} samples found against the share of others called so, averaged over "
            "splits.",
            partial(roc, labels=("1 - specificity", "sensitivity")),
        ),
        Figure(
            "Precision-recall curve",
            f"How many calls of {positive} are right as more of them are found. The dotted line is chance.",
            partial(precision, labels=("recall (sensitivity)", "precision")),
        ),
        Figure(
            "Calibration",
            "Samples grouped by predicted probability, with 95% intervals. Trustworthy probabilities "
            "follow the dotted line.",
            partial(_calibration, rows=best, positive=positive),
        ),
        Figure(
            "Confusion matrix",
            "Held-out calls at the model's threshold, added over all splits.",
            partial(_confusion, rows=best, classes=[positive, str(design.negative)]),
        ),
    ]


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


def _curves(
    axes: Any,
    rows: dict[str, pd.DataFrame],
    positive: str,
    curve: Callable[[Mask, Floats], Floats],
    chance: tuple[float, float],
    labels: tuple[str, str],
) -> None:
    for (name, table), colour in zip(rows.items(), (ORANGE, GREY), strict=False):
        splits = [
            (split["observed"] == positive, split["probability"]) for _, split in table.groupby("split")
        ]
        curves = [curve(y.to_numpy(), p.to_numpy(float)) for y, p in splits if 0 < y.mean() < 1]
        if curves:
            mean = np.mean(curves, axis=0)
            start = 0 if curve is _roc else mean[0]
            axes.plot(
                [0, *_GRID], [start, *mean], color=colour, label=name, zorder=3 if colour == ORANGE else 2
            )
    axes.plot((0, 1), chance, ":", color=GREY, linewidth=1)
    axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if len(rows) > 1:
        legend(axes, loc="lower right" if curve is _roc else "lower left")


def _calibration(axes: Any, rows: pd.DataFrame, positive: str) -> None:
    distinct = rows["sample"].nunique()
    bins = pd.qcut(rows["probability"], int(np.clip(distinct // 20, 3, 10)), labels=False, duplicates="drop")
    grouped = rows.assign(y=rows["observed"] == positive).groupby(bins.fillna(0))
    predicted, observed, count = (
        grouped["probability"].mean(),
        grouped["y"].mean(),
        grouped["sample"].nunique(),
    )
    # Wilson's interval, which stays honest at 0 and 1.
    middle = (observed + 1.92 / count) / (1 + 3.84 / count)
    reach = 1.96 * np.sqrt(observed * (1 - observed) / count + 0.96 / count**2) / (1 + 3.84 / count)
    axes.plot((0, 1), (0, 1), ":", color=GREY, linewidth=1)
    axes.vlines(predicted, middle - reach, middle + reach, color=ORANGE, alpha=0.4)
    axes.plot(predicted, observed, "o-", color=ORANGE, markersize=4)
    axes.set(xlabel="predicted probability", ylabel=f"observed share {clipped(positive, 20)}")


def _confusion(axes: Any, rows: pd.DataFrame, classes: list[str]) -> None:
    counts = pd.crosstab(rows["observed"], rows["predicted"]).reindex(
        index=classes, columns=classes, fill_value=0
    )
    shares = counts.to_numpy() / np.maximum(counts.to_numpy().sum(axis=1, keepdims=True), 1)
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1.1, edgecolors="white")
    for (row, column), share in np.ndenumerate(shares):
        text = f"{counts.iat[row, column]:,}\n({share:.0%})"
        axes.text(
            column + 0.5,
            row + 0.5,
            text,
            ha="center",
            va="center",
            size=11,
            color="white" if share > 0.6 else "black",
        )
    names = [clipped(name, 18) for name in classes]
    axes.set(xticks=(0.5, 1.5), xticklabels=names, yticks=(0.5, 1.5), yticklabels=names, ylim=(2, 0))
    axes.set(xlabel="predicted", ylabel="observed")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _scatter(axes: Any, rows: pd.DataFrame, design: Design) -> None:
    points(axes, rows["observed"], rows["predicted"], color=BLUE)
    ends = rows["observed"].min(), rows["observed"].max()
    axes.plot(ends, ends, ":", color=GREY, linewidth=1)
    axes.set(xlabel=f"observed {clipped(design.outcome, 30)}", ylabel="predicted")


def _risk_groups(axes: Any, rows: pd.DataFrame, design: Design) -> None:
    is_high = rows["predicted"] > rows.groupby("split")["predicted"].transform("median")
    for high, group in rows.groupby(is_high):
        events = group.groupby("observed")["event"].agg(["sum", "size"])
        survival = np.cumprod(1 - events["sum"] / events["size"][::-1].cumsum()[::-1])
        label = "higher risk" if high else "lower risk"
        axes.step(
            [0, *events.index], [1, *survival], where="post", color=ORANGE if high else BLUE, label=label
        )
    axes.set(xlabel=clipped(design.outcome, 30), ylabel="share without the event", ylim=(0, 1.02))
    legend(axes)
