"""The association scan, in the report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.reporting import Answer, Evidence, Figure, Section, Table
from pathsieve.reporting.content import WHICH_VARIANTS
from pathsieve.reporting.drawing import BLUE, ORANGE, SKY, guide, points, uncrowded
from pathsieve.reporting.wording import counted, direction_in_words

_GENOME_WIDE = 5e-8


def section(evidence: Evidence) -> Section | None:
    tests, clumps, options = evidence.table("association"), evidence.table("clumps"), evidence.record.options
    if tests.empty or (tests := tests.dropna(subset="log10_p")).empty:
        return None
    limit = max(0.05 / len(tests), _GENOME_WIDE)
    caption = (
        "Association in the training samples. Orange variants lead the clumps that the model was given; "
        f"those above the dotted line (p = {limit:.1g}) are significant after allowing for all the tests."
    )
    figures = [
        Figure(
            "manhattan",
            "Manhattan plot",
            caption,
            _along_genome(tests, clumps),
            partial(_manhattan, limit=limit),
            2.4,
            True,
        ),
        Figure(
            "qq",
            "QQ plot",
            "Without association or confounding, the points follow the dotted line.",
            _quantiles(tests),
            _qq,
        ),
    ]
    methods = (
        f"Each of {len(tests):,} variants was tested for association, adjusted for the covariates. Those "
        f"with p below {options['p1']:g} were clumped at an r² of {options['r2']:g} within "
        f"{options['kb']:g} kb, which left {counted(len(clumps), 'index variant')}."
    )
    shown = clumps.filter(
        ["class", "feature", "chromosome", "position", "counted_allele", "beta", "p_value", "size"]
    )
    answer = _answer(shown, limit, len(tests), evidence)
    return Section("Association", [evidence.said], figures, [Table("Clumps", shown, 10)], methods, answer)


def _answer(clumps: pd.DataFrame, limit: float, tested: int, evidence: Evidence) -> Answer:
    found, level = (
        clumps[clumps["p_value"] <= limit],
        f"p below {limit:.1g}, which allows for {tested:,} tests",
    )
    if found.empty:
        text = (
            f"No variant reaches {level}. Small effects need far larger cohorts, so they are not ruled out."
        )
        return Answer(
            WHICH_VARIANTS, "No evidence for any", text, headline="No variant is shown to be associated."
        )
    top = found.nsmallest(5, "p_value")
    rows = pd.DataFrame(
        {"variant": top["feature"], "chromosome": top["chromosome"], "allele": top.get("counted_allele")}
    )
    rows["its frequency is"] = [
        direction_in_words("up" if row["beta"] > 0 else "down", evidence.data.design, row.get("class"))
        for _, row in top.iterrows()
    ]
    rows["p-value"] = top["p_value"]
    text = f"The variants that lead {counted(len(found), 'clump')} reach {level}."
    headline = f"The most strongly associated variant is {top['feature'].iloc[0]}."
    return Answer(WHICH_VARIANTS, f"{counted(len(found), 'clump')} found", text, "yes", headline, rows)


def _along_genome(tests: pd.DataFrame, clumps: pd.DataFrame) -> pd.DataFrame:
    """The variants that can be told apart in the plot, with their places `x`."""
    names = tests["chromosome"].fillna("").astype(str)
    order = sorted(names.unique(), key=lambda name: (not name.isdecimal(), name.zfill(3)))
    parts, start = [], 0.0
    for name in order:
        rows = tests.loc[names == name, ["feature", "position", "log10_p"]]
        offset = (rows["position"] - rows["position"].min()).fillna(0).to_numpy(float)
        parts.append(
            rows.assign(chromosome=name, x=start + (offset if offset.any() else np.arange(len(rows))))
        )
        start = parts[-1]["x"].max() + 1
    placed = pd.concat(parts).assign(leads=lambda rows: rows["feature"].isin(clumps["feature"]))
    return placed[uncrowded(placed["x"], placed["log10_p"], 200, 50) | placed["leads"]]


def _manhattan(axes: Any, rows: pd.DataFrame, limit: float) -> None:
    chromosomes = rows.groupby("chromosome", sort=False)
    for is_odd, part in rows.groupby(chromosomes.ngroup() % 2):
        axes.plot(
            part["x"], -part["log10_p"], "o", color=SKY if is_odd else BLUE, markersize=2.6, markeredgewidth=0
        )
    points(
        axes, rows["x"][rows["leads"]], -rows["log10_p"][rows["leads"]], color=ORANGE, markersize=4.5, alpha=1
    )
    guide(axes, (0, rows["x"].max()), [-np.log10(limit)] * 2)
    middles = (chromosomes["x"].min() + chromosomes["x"].max()) / 2
    axes.set_xticks(middles, middles.index, size=6)
    axes.set(xlabel="chromosome", ylabel="-log10 p", ylim=(0, None))


def _quantiles(tests: pd.DataFrame) -> pd.DataFrame:
    observed = -np.sort(tests["log10_p"])
    expected = -np.log10((np.arange(len(observed)) + 0.5) / len(observed))
    return pd.DataFrame({"expected": expected, "observed": observed})[uncrowded(expected, observed, 200, 200)]


def _qq(axes: Any, rows: pd.DataFrame) -> None:
    points(axes, rows["expected"], rows["observed"], color=BLUE)
    guide(axes, (0, rows["expected"].max()), (0, rows["expected"].max()))
    axes.set(xlabel="expected -log10 p", ylabel="observed -log10 p")
