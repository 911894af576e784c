"""How the recipes compare."""

from functools import partial
from typing import Any

import pandas as pd

from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.scoring import LOWER_IS_BETTER
from pathsieve.comparison.verdict import METRIC_NAMES
from pathsieve.reporting.content import Figure, Section, Table, shown
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, list_height, name_rows
from pathsieve.reporting.evidence import Analysis

_SIDE_METRICS = {
    "roc_auc": {"balanced_accuracy": "balanced accuracy"},
    "rmse": {"smape": "SMAPE, %", "r2": "R²"},
    "c_index": {},
}
_MOST_RECIPES_DRAWN = 40


def comparison(analysis: Analysis) -> Section | None:
    scores, verdict, names = analysis.scores, analysis.verdict, analysis.names
    if scores is None or verdict is None:
        return None
    metric, fits = scores.main_metric, scores.results.fits
    name, direction = METRIC_NAMES[metric], "lower" if metric in LOWER_IS_BETTER else "higher"
    everything = scores.table.assign(estimate=_estimates(scores.table)).set_index(["metric", "recipe"])

    overview = pd.DataFrame({"recipe": names})
    for column, heading in {metric: name, **_SIDE_METRICS[metric]}.items():
        if column in everything.index:
            overview[heading] = everything.loc[column, "estimate"]
    baseline, differences = scores.best(baseline=True), scores.differences
    versus = differences[(differences["against"] == baseline) & (differences["metric"] == metric)]
    if len(versus):
        overview["minus best baseline"] = _estimates(versus.set_index("recipe"))
    if fits["seconds"].notna().any():
        overview["seconds a fit"] = fits.groupby("recipe")["seconds"].mean().round(2)
    if (fits["error"] != "").any():
        overview["failed splits"] = (fits["error"] != "").groupby(fits["recipe"]).sum()

    main = everything.loc[metric].dropna(subset="value")
    leaders = main.sort_values("value", ascending=direction == "lower").index[:_MOST_RECIPES_DRAWN]
    main = main[main.index.isin(leaders) | main.index.str.startswith(BASELINE)]
    figure = Figure(
        f"Held-out {name}",
        f"Means with 95% intervals; {direction} is better. The best recipe is orange, and baselines are "
        "grey.",
        partial(_intervals, main=main, names=names, best=verdict.recipe, label=name, chance=metric != "rmse"),
        list_height(len(main)) + 0.3,
        wide=True,
    )
    splits = fits["split"].nunique()
    text = (
        f"Every figure here comes from samples that the model had not seen, over {splits} "
        f"split{'s' * (splits > 1)}. Brackets hold 95% intervals."
    )
    if baseline:
        text += " A recipe beats a baseline only if the interval of their difference excludes zero."
    details = scores.table.assign(recipe=scores.table["recipe"].map(names))
    steps = pd.DataFrame({"recipe": names.values(), "steps": names.keys()})
    tables = [
        Table("The comparison", overview, most=60),
        Table(
            "What each recipe does", steps[~steps["steps"].str.startswith(BASELINE)], most=1000, folded=True
        ),
        Table("All metrics", details, most=2000, folded=True),
    ]
    return Section("Comparison", [text], [figure] if len(main) else [], tables)


def _estimates(table: pd.DataFrame) -> pd.Series:
    texts = [
        f"{shown(round(row.value, 4))} [{shown(round(row.low, 4))}, {shown(round(row.high, 4))}]"
        if pd.notna(row.low)
        else ""
        for row in table.itertuples()
    ]
    return pd.Series(texts, table.index)


def _intervals(
    axes: Any, main: pd.DataFrame, names: dict[str, str], best: str, label: str, chance: bool
) -> None:
    rows = name_rows(axes, [names[recipe] for recipe in main.index], 60)
    colours = [
        GREY if recipe.startswith(BASELINE) else ORANGE if recipe == best else BLUE for recipe in main.index
    ]
    axes.hlines(rows, main["low"], main["high"], colors=colours, linewidth=2)
    axes.scatter(main["value"], rows, c=colours, zorder=3)
    if chance:
        axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xlabel(label + (" (the dotted line is chance)" if chance else ""))
    axes.grid(axis="x", alpha=0.25)
