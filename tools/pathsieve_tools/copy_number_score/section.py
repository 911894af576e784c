"""Driver genes: those whose expression follows copy number."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, bars, clipped, legend, list_height, points

_GENES_SCATTERED = 4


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
        draw = partial(bars, names=top["feature"], values=top["score"], label="copy-number score")
        caption = f"The {which} whose expression copy number explains best."
        figures.append(Figure("Driver genes", caption, draw, list_height(len(top)), wide=True))
    if "copy_number" in data.has:
        for gene in top.head(_GENES_SCATTERED).itertuples():
            caption = f"Correlation {gene.correlation:.2f} in the training samples."
            draw = partial(_scatter, train=data.training.real, gene=gene.feature)
            figures.append(Figure(f"{gene.feature}: expression against copy number", caption, draw, 2.6))
    if in_model.any() and not in_model.all():
        caption = "The correlation of each gene's expression with its own copy number."
        draw = partial(_correlations, correlations=scores["correlation"], in_model=in_model)
        figures.append(Figure("Selected against dropped genes", caption, draw, 2.6))
    return Section(
        "Copy number",
        [evidence.said],
        figures,
        [Table("Scores", ranked, 200, folded=True)],
    )


def _scatter(axes: Any, train: Dataset, gene: str) -> None:
    column = train.columns([gene])
    points(axes, train.matrix.read(column, "copy_number")[:, 0], train.matrix.read(column)[:, 0], color=BLUE)
    axes.set(xlabel="copy number", ylabel=f"{clipped(gene, 20)} expression")


def _correlations(axes: Any, correlations: pd.Series, in_model: pd.Series) -> None:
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
