"""The screen and its path, in the report."""

from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE


def section(evidence: Evidence) -> Section:
    path, pathways = evidence.table("selection-path"), evidence.table("pathways")
    caption = (
        "Pathways enter as the penalty falls, from left to right; the orange line marks the choice. "
        "This inner loss steers the choice and is not a measure of performance."
    )
    figure = Figure("selection-path", "Selection path", caption, path, _path, 2.4, wide=True)
    tables, kept = [], "some pathways"
    if "strength" in pathways:
        chosen = pathways[pathways["selected"]].sort_values("strength", ascending=False)
        rows = chosen[["pathway", "size", "strength"]].assign(pathway=chosen["pathway"].map(readable_name))
        tables.append(Table("Pathways offered to the model", rows, most=200, folded=True))
        kept = f"{len(chosen):,} of {len(pathways):,} pathways"
    options = evidence.record.options
    methods = (
        "Pathways were screened by the overlapping group "
        f"{'MCP' if options['penalty'] == 'mcp' else 'lasso'}, "
        f"with its penalty chosen by {options['folds']}-fold cross-validation, which kept {kept}."
    )
    text = (
        f"The screen kept {kept} for the model. It does not control false findings, so these are only "
        "candidates."
    )
    return Section("Pathway screen", [text], [figure] if len(path) else [], tables, methods)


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
