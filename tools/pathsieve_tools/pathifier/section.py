"""Pathifier's scores, in the report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import GREY, bars, clipped, legend, list_height, name_rows, points
from pathsieve.stats.scaling import standardized

_MOST_PATHWAYS = 25


def section(evidence: Evidence) -> Section | None:
    data = evidence.data
    skipped, curves = evidence.table("skipped-pathways"), evidence.table("pathway-curves")
    if "pathway-scores" not in data.tables:
        return None
    table = data.tables["pathway-scores"]
    top = table.head(_MOST_PATHWAYS)
    figures = []
    if len(top) and len(data.samples):
        caption = "Each column is a real sample, grouped by outcome; scores are scaled within each pathway."
        draw = partial(_heat_map, data=data.real, pathways=top["pathway"])
        figures.append(Figure("Pathway scores", caption, draw, list_height(len(top)) + 0.2, wide=True))
    if "deregulation" in top and top["deregulation"].notna().any():
        top = top.dropna(subset="deregulation").head(15)
        draw = partial(bars, names=top["pathway"], values=top["deregulation"], label="deregulation")
        caption = "How far the other training samples lie from the reference class, in SDs of the score."
        figures.append(Figure("Most deregulated pathways", caption, draw, list_height(len(top)), wide=True))
    if len(curves):
        name = curves["pathway"].iloc[0]
        caption = f"{name}: training samples in its first two components. A score is a place along the curve."
        draw = partial(_curve, rows=curves[curves["pathway"] == name], data=data)
        figures.append(Figure("A curve with its samples", caption, draw))
    tables = [
        Table("Scored pathways", table, 200, folded=True),
        Table("Skipped pathways", skipped, 200, folded=True),
    ]
    return Section("Pathway scores", [evidence.said], figures, tables)


def _heat_map(axes: Any, data: Dataset, pathways: pd.Series) -> None:
    scores = data.values(data.columns(pathways))
    scaled = standardized(scores)
    classes = data.classes
    order = np.lexsort((scaled.mean(axis=1), pd.factorize(classes, sort=True)[0]))
    image = axes.imshow(
        scaled[order].T, aspect="auto", cmap="RdBu_r", vmin=-3, vmax=3, interpolation="nearest"
    )
    name_rows(axes, pathways.tolist())
    counts = classes.value_counts().sort_index()
    axes.set_xticks(counts.cumsum() - counts / 2, [clipped(name, 20) for name in counts.index])
    for edge in counts.cumsum().iloc[:-1]:
        axes.axvline(edge - 0.5, color="black", linewidth=1)
    axes.figure.colorbar(image, cax=axes.inset_axes((1.02, 0, 0.02, 1)), label="SDs")


def _curve(axes: Any, rows: pd.DataFrame, data: Dataset) -> None:
    samples = rows[(rows["kind"] == "sample") & rows["sample"].isin(data.real.samples.index)]
    for label, group in samples.groupby(samples["sample"].map(data.classes)):
        points(axes, group["x"], group["y"], label=label)
    line = rows[rows["kind"] != "sample"]
    axes.plot(line["x"], line["y"], color=GREY, linewidth=2)
    axes.set(xlabel="component 1", ylabel="component 2")
    legend(axes)
