"""Kaplan-Meier curves, log-rank tests and Cox tables."""

from functools import partial
from typing import Any

import pandas as pd

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.content import shown
from pathsieve.reporting.drawing import legend

_MOST_PLOTS = 12


def section(evidence: Evidence) -> Section | None:
    if evidence.table("survival-curves").empty:
        return None
    curves, tests, cox = map(evidence.table, ("survival-curves", "log-rank", "cox"))
    p_values = tests.set_index(["variable", "stratum"])["p_value"]
    figures = []
    for (variable, stratum), rows in list(curves.groupby(["variable", "stratum"], sort=False))[:_MOST_PLOTS]:
        p_value = shown(p_values.get((variable, stratum)))
        caption = "Kaplan-Meier curves with 95% bands" + (f"; log-rank p = {p_value}." if p_value else ".")
        title = f"Survival by {variable}" + ("" if stratum == "(all)" else f" in {stratum}")
        figures.append(Figure(title, caption, partial(_curves, rows=rows), 2.9))
    ratios = cox.filter(
        ["variable", "stratum", "term", "reference", "hazard_ratio", "low", "high", "p_value", "note"]
    )
    tables = [
        Table("Hazard ratios, adjusted for the covariates", ratios[cox["kind"] == "compared"], 40),
        Table("Log-rank tests", tests, 100, folded=True),
        Table("Survival rates", evidence.table("survival-rates"), 200, folded=True),
        Table("Cox models in full", cox, 300, folded=True),
    ]
    return Section("Survival", [evidence.said], figures, tables)


def _curves(axes: Any, rows: pd.DataFrame) -> None:
    for name, curve in rows.groupby("group", sort=False):
        label = f"{name} (n = {curve['at_risk'].iloc[0]:,})"
        (line,) = axes.step(curve["time"], curve["survival"], where="post", label=label)
        axes.fill_between(
            curve["time"],
            curve["low"],
            curve["high"],
            step="post",
            color=line.get_color(),
            alpha=0.12,
            linewidth=0,
        )
    axes.set(xlabel="time", ylabel="share without the event", ylim=(0, 1.02))
    legend(axes)
