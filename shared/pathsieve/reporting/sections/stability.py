"""How steadily the best recipe chose its pathways, genes and interactions."""

from functools import partial
from typing import Any

import pandas as pd

from pathsieve.comparison.results import selection_frequencies
from pathsieve.reporting.content import Figure, Section, Table
from pathsieve.reporting.drawing import bars, list_height
from pathsieve.reporting.evidence import Analysis

_MOST_BARS = 15
_STEADY = 0.8
_PLURALS = {"pathway": "pathways", "feature": "genes", "interaction": "interactions"}


def stability(analysis: Analysis) -> Section | None:
    scores, verdict = analysis.scores, analysis.verdict
    if scores is None or verdict is None:
        return None
    fits = scores.results.fits
    count = ((fits["recipe"] == verdict.recipe) & (fits["error"] == "")).sum()
    frequencies = selection_frequencies(scores.results)
    frequencies = frequencies[frequencies["recipe"] == verdict.recipe]
    if count < 2 or frequencies.empty:
        return None
    steady, figures, tables = [], [], []
    for kind in (kind for kind in _PLURALS if (frequencies["kind"] == kind).any()):
        rows = frequencies[frequencies["kind"] == kind]
        plural = "SNPs" if kind == "feature" and analysis.main.matrix.holds_genotypes else _PLURALS[kind]
        steady.append(f"{(rows['frequency'] >= _STEADY).sum():,} of {len(rows):,} {plural}")
        top = rows.head(_MOST_BARS)
        title = f"How often {plural} were chosen"
        figures.append(
            Figure(
                title,
                f"The most frequent, over {count} splits.",
                partial(_frequency_bars, top=top),
                list_height(len(top)),
                wide=True,
            )
        )
        tables.append(Table(title, rows[["name", "times", "frequency"]], most=300, folded=True))
    text = (
        f"Of all that the best recipe ever chose, {', '.join(steady)} were chosen in at least "
        f"{_STEADY:.0%} of its "
        f"{count} splits. Trust those most, and none of them unless the recipe predicts better than chance: "
        "training sets overlap, so even noise is often chosen again."
    )
    return Section("Selection", [text], figures, tables)


def _frequency_bars(axes: Any, top: pd.DataFrame) -> None:
    bars(axes, top["name"], 100 * top["frequency"], "splits, %")
    axes.set_xlim(0, 100)
