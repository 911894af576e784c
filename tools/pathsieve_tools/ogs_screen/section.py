"""The screen and its path, in the report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE


def section(evidence: Evidence) -> Section:
    path, pathways = evidence.table("selection-path"), evidence.table("pathways")
    caption = (
        "Pathways enter as the penalty falls, from left to right; the orange line marks the choice. "
        "This inner loss steers the choice and is not a measure of performance."
    )
    figure = Figure("Selection path", caption, partial(_path, path=path), 2.8, wide=True)
    tables = []
    if "strength" in pathways:
        chosen = pathways[pathways["selected"]].sort_values("strength", ascending=False)
        tables.append(Table("Selected pathways", chosen[["pathway", "size", "strength"]], most=15))
    return Section("Pathway screen", [evidence.said], [figure] if len(path) else [], tables)


def _path(axes: Any, path: pd.DataFrame) -> None:
    x = np.log10(path["penalty"])
    axes.fill_between(
        x,
        path["cv_loss"] - path["cv_se"],
        path["cv_loss"] + path["cv_se"],
        color=BLUE,
        alpha=0.15,
        linewidth=0,
    )
    axes.plot(x, path["cv_loss"], color=BLUE)
    axes.set_xlabel("log10 penalty")
    axes.set_ylabel("inner loss ± SE", color=BLUE)
    axes.invert_xaxis()
    for chosen in x[path["chosen"]]:
        axes.axvline(chosen, color=ORANGE)
    counts = axes.twinx()
    counts.step(x, path["pathways"], color=GREY, where="mid")
    counts.set_ylabel("pathways selected", color=GREY)
    counts.spines["right"].set_visible(True)
