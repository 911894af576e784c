"""Driver genes: those whose expression follows copy number."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, bars, legend, list_height, points

_GENES_SCATTERED = 2


def section(evidence: Evidence) -> Section | None:
    data = evidence.data
    if "copy-number-scores" not in data.tables:
        return None
    scores = data.tables["copy-number-scores"].dropna(subset="score")
    in_model = scores["feature"].isin(data.features.index[data.selected]) & ("model" in data.has)
    ranked = scores[in_model] if in_model.any() else scores
    top, which = ranked.head(15), "genes in the model" if in_model.any() else "genes"
    figures = []
    if len(top):
        rows, draw = top[["feature", "score"]], partial(bars, label="copy-number score")
        caption = f"The {which} whose expression copy number explains best."
        figures.append(
            Figure("drivers", "Driver genes", caption, rows, draw, list_height(len(top)), wide=True)
        )
    if "copy_number" in data.has:
        for gene in top.head(_GENES_SCATTERED).itertuples():
            caption = f"Correlation {gene.correlation:.2f} in the training samples."
            rows, title = (
                _measures(data.training.real, gene.feature),
                f"{gene.feature}: expression against copy number",
            )
            figures.append(Figure("copy-number", title, caption, rows, _scatter, 2.2))
    if in_model.any() and not in_model.all():
        caption = "The correlation of each gene's expression with its own copy number."
        rows = scores[["feature", "correlation"]].assign(in_model=in_model)
        figures.append(
            Figure(
                "copy-number-correlations",
                "Selected against dropped genes",
                caption,
                rows,
                _correlations,
                2.2,
            )
        )
    return Section(
        "Copy number",
        [evidence.said],
        figures,
        [Table("Scores", ranked, 200, folded=True)],
        f"Each of {len(scores):,} genes was scored by how well copy number explains its expression, and a "
        "lasso penalty was weighted to favour high scores.",
    )


def _measures(train: Dataset, gene: str) -> pd.DataFrame:
    copies, expression = (
        train.matrix.read(train.columns([gene]), layer)[:, 0] for layer in ("copy_number", "")
    )
    return pd.DataFrame({"sample": train.samples.index, "copy_number": copies, "expression": expression})


def _scatter(axes: Any, rows: pd.DataFrame) -> None:
    points(axes, rows["copy_number"], rows["expression"], color=BLUE)
    axes.set(xlabel="copy number", ylabel="expression")


def _correlations(axes: Any, genes: pd.DataFrame) -> None:
    correlations, in_model = genes["correlation"], genes["in_model"]
    for rows, label, colour in ((in_model, "selected", ORANGE), (~in_model, "dropped", GREY)):
        values = np.sort(correlations[rows].dropna())
        axes.step(
            values,
            np.linspace(0, 1, len(values) + 1)[1:],
            where="post",
            color=colour,
            label=f"{label} ({len(values):,})",
        )
    axes.set(xlabel="correlation", ylabel="share of genes up to it")
    legend(axes)
