"""The forest plot, heat map and volcano plot of the report."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Ints
from pathsieve.data import Dataset
from pathsieve.reporting import Figure
from pathsieve.reporting.content import FALSE_DISCOVERY_RATE
from pathsieve.reporting.drawing import (
    PALE,
    by_sign,
    clipped,
    intervals,
    list_height,
    points,
    uncrowded,
)
from pathsieve.reporting.heat_map import heat_map_figure
from pathsieve.stats.scaling import mean_filled, standardized

_MOST_GENES_NAMED = 10


def effect_unit(data: Dataset, of: str = "SDs of its score") -> str:
    design = data.design
    if data.kind.is_censored:
        return "log hazard ratio for one " + of.replace("SDs", "SD").replace("units", "unit")
    if data.kind.has_free_scale:
        return f"{of} for each unit of {clipped(design.outcome, 24)}"
    sides = ("the class", "the rest") if design.classes else (design.positive, design.negative)
    return f"{clipped(sides[0], 20)} minus {clipped(sides[1], 20)}, in {of}"


def forest_figure(top: pd.DataFrame, data: Dataset) -> Figure:
    if "class" in top:
        top = top.sort_values("class", kind="stable")
        top = top.assign(name=top["class"] + ": " + top["name"])
    rows = top.filter(["name", "effect", "low", "high", "q_value", "mixed_q", "cluster", "class", "pathway"])
    colours = np.where(top["direction"] == "mixed", PALE, by_sign(top["effect"]))
    caption = "The mean of each pathway's genes, with its 95% interval."
    caption += " Grey ones differ by their single genes, and have no clear direction." * (PALE in colours)
    draw = partial(intervals, label=effect_unit(data), colours=colours, null=0)
    return Figure(
        "pathways", "The clusters that differ most", caption, rows, draw, list_height(len(rows)), True
    )


def members(pathways: Iterable[str], data: Dataset) -> dict[str, Ints]:
    """The columns that were tested for each pathway, among the features from before any selection."""
    measured = data.raw or data
    if measured.gene_sets is None:
        return {}
    sets, eligible = measured.gene_sets, measured.features["eligible"].to_numpy()
    held = {
        name: sets.membership[:, [sets.names.index(name)]].indices for name in pathways if name in sets.names
    }
    return {name: columns[eligible[columns]] for name, columns in held.items()}


def score_figures(pathways: Iterable[str], data: Dataset) -> list[Figure]:
    train, found = data.training.real, members(pathways, data)
    if train.samples.empty or not found:
        return []
    read = (train.raw or train).matrix.read
    scores = {name: standardized(mean_filled(read(columns))).mean(axis=1) for name, columns in found.items()}
    return [heat_map_figure("pathway-heat-map", pd.DataFrame(scores), train)]


def volcano_figure(genes: pd.DataFrame, data: Dataset) -> Figure:
    if "class" in genes:
        genes = genes.sort_values("p_value", kind="stable").drop_duplicates("feature")
    caption = (
        f"Coloured genes differ at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}."
        + " Each is shown for the class that it marks best." * ("class" in genes)
    )
    rows = genes.filter(["gene", "class", "effect", "p_value", "q_value"]).dropna()
    return Figure(
        "volcano",
        "Genes",
        caption,
        rows,
        partial(_volcano, unit=effect_unit(data, "units of expression")),
        3,
        True,
    )


def _volcano(axes: Any, rows: pd.DataFrame, unit: str) -> None:
    rows = rows.assign(strength=-np.log10(rows["p_value"].clip(lower=1e-300)))
    is_found = rows["q_value"] <= FALSE_DISCOVERY_RATE
    drawn = rows[uncrowded(rows["effect"], rows["strength"], 130, 55)]
    for colour, part in drawn.groupby(np.where(is_found[drawn.index], by_sign(drawn["effect"]), PALE)):
        points(axes, part["effect"], part["strength"], color=colour)
    axes.set(xlabel=unit, ylabel="-log10 p")
    axes.margins(x=0.1, y=0.08)
    place = rows[["effect", "strength"]] / np.maximum(
        np.ptp(rows[["effect", "strength"]].to_numpy(), axis=0), 1e-9
    )
    named: list[Any] = []
    for gene in rows[is_found].nlargest(3 * _MOST_GENES_NAMED, "strength").index:
        is_clear = ((place.loc[named] - place.loc[gene]).abs() > np.array([0.11, 0.06])).any(axis=1).all()
        if is_clear and len(named) < _MOST_GENES_NAMED:
            named.append(gene)
    for row in rows.loc[named].itertuples():
        axes.annotate(
            clipped(row.gene, 20), (row.effect, row.strength), (3, 1), textcoords="offset points", size=7
        )
