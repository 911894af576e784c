"""Pathifier's scores, in the report."""

from functools import partial
from typing import Any

import pandas as pd

from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import GREY, bars, legend, list_height, points
from pathsieve.reporting.heat_map import heat_map_figure

_MOST_PATHWAYS = 15
_SCORES = {
    "curve": "each sample's distance along a principal curve (Pathifier)",
    "mean": "the mean of its standardised genes",
}


def section(evidence: Evidence) -> Section:
    data, table, curves = (
        evidence.data.real,
        evidence.table("pathway-scores"),
        evidence.table("pathway-curves"),
    )
    top, figures = table.head(_MOST_PATHWAYS), []
    if len(top) and len(data.samples):
        scores = pd.DataFrame(data.values(data.columns(top["pathway"])), columns=top["pathway"])
        figures.append(heat_map_figure("pathway-scores", scores, data))
    if "deregulation" in top and top["deregulation"].notna().any():
        rows = top[["pathway", "deregulation"]].assign(pathway=top["pathway"].map(readable_name)).dropna()
        caption = (
            "How far the other training samples lie from the reference class, in SDs of the score. "
            "This is no test."
        )
        draw, height = partial(bars, label="deregulation"), list_height(len(rows))
        figures.append(
            Figure("deregulation", "Most deregulated pathways", caption, rows, draw, height, wide=True)
        )
    if len(curves):
        name = curves["pathway"].iloc[0]
        rows = curves[curves["pathway"] == name]
        caption = f"{readable_name(name)}, in its first two components. A score is a place along the curve."
        rows = rows.assign(group=rows["sample"].map(data.classes))
        figures.append(Figure("pathway-curve", "A curve with its samples", caption, rows, _curve))
    tables = [
        Table("Scored pathways", table, 200, folded=True),
        Table("Skipped pathways", evidence.table("skipped-pathways"), 200, folded=True),
    ]
    score = _SCORES.get(evidence.record.options["method"], "its first principal component")
    methods = f"The genes were replaced by one score for each of {len(data.features):,} pathways: {score}."
    return Section("Pathway scores", [evidence.said], figures, tables, methods)


def _curve(axes: Any, rows: pd.DataFrame) -> None:
    for label, group in rows[rows["kind"] == "sample"].groupby("group"):
        points(axes, group["x"], group["y"], label=label)
    line = rows[rows["kind"] != "sample"]
    axes.plot(line["x"], line["y"], color=GREY, linewidth=2)
    axes.set(xlabel="component 1", ylabel="component 2")
    legend(axes)
