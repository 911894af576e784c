"""The association scan, in the report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, SKY, points

_MOST_PLAIN_POINTS = 20_000


def section(evidence: Evidence) -> Section | None:
    data, record = evidence.data, evidence.record
    if "association" not in data.tables:
        return None
    tests, clumps = data.tables["association"].dropna(subset="log10_p"), evidence.table("clumps")
    figures = []
    if len(tests):
        caption = "Association in the training samples. Orange SNPs lead the clumps; the dotted line is --p1."
        draw = partial(_manhattan, tests=tests, leaders=clumps["feature"], limit=record.options["p1"])
        figures.append(Figure("Manhattan plot", caption, draw, 2.8, wide=True))
        caption = "Without association or confounding, the points follow the dotted line."
        figures.append(Figure("QQ plot", caption, partial(_quantiles, strength=-tests["log10_p"])))
    shown = clumps.filter(["feature", "chromosome", "position", "counted_allele", "beta", "p_value", "size"])
    return Section("Association", [evidence.said], figures, [Table("Clumps", shown)])


def _worth_drawing(strength: pd.Series) -> Any:
    """Every strong SNP, and a sample of the weak ones, which only overprint one another."""
    return (strength > 2) | (np.arange(len(strength)) % (len(strength) // _MOST_PLAIN_POINTS + 1) == 0)


def _manhattan(axes: Any, tests: pd.DataFrame, leaders: pd.Series, limit: float) -> None:
    tests = tests.assign(strength=-tests["log10_p"], chromosome=tests["chromosome"].fillna("").astype(str))
    start, ticks = 0.0, {}
    for number, name in enumerate(
        sorted(tests["chromosome"].unique(), key=lambda name: (not name.isdecimal(), name.zfill(3)))
    ):
        rows = tests[tests["chromosome"] == name]
        offset = (rows["position"] - rows["position"].min()).fillna(0)
        x = start + (offset if offset.any() else pd.Series(np.arange(len(rows)), rows.index))
        drawn, leads = _worth_drawing(rows["strength"]), rows["feature"].isin(leaders)
        points(axes, x[drawn], rows["strength"][drawn], color=(BLUE, SKY)[number % 2], s=5).set_rasterized(
            True
        )
        points(axes, x[leads], rows["strength"][leads], color=ORANGE, s=22, alpha=1, zorder=3)
        ticks[(start + x.max()) / 2], start = name, x.max() + 1
    axes.axhline(-np.log10(max(limit, 1e-300)), color=GREY, linestyle=":", linewidth=1)
    axes.set_xticks(list(ticks), list(ticks.values()), size=7)
    axes.set(xlabel="chromosome", ylabel="-log10 p", ylim=(0, None))


def _quantiles(axes: Any, strength: pd.Series) -> None:
    observed = strength.sort_values(ascending=False)
    expected = -np.log10((np.arange(len(observed)) + 0.5) / len(observed))
    drawn = _worth_drawing(observed).to_numpy()
    points(axes, expected[drawn], observed[drawn], color=BLUE, s=8)
    axes.plot((0, expected[0]), (0, expected[0]), ":", color=GREY, linewidth=1)
    axes.set(xlabel="expected -log10 p", ylabel="observed -log10 p")
