"""Kaplan-Meier curves, log-rank tests and Cox tables, in the report."""

from functools import partial

import pandas as pd

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import survival_curves
from pathsieve.reporting.wording import listed, shown

_MOST_PLOTS = 12
_RATIO_COLUMNS = "variable stratum term reference adjusted_for start end hazard_ratio low high p_value note"


def section(evidence: Evidence) -> Section | None:
    curves, tests, cox, periods = map(evidence.table, ("survival-curves", "log-rank", "cox", "cox-periods"))
    if curves.empty:
        return None
    p_values = tests.set_index(["variable", "stratum"])["p_value"]
    figures, text = [], [evidence.said]
    for (variable, stratum), rows in list(curves.groupby(["variable", "stratum"], sort=False))[:_MOST_PLOTS]:
        p_value = shown(p_values.get((variable, stratum)))
        caption = "Kaplan-Meier curves with 95% bands; ticks mark censored samples."
        caption += f" Log-rank p = {p_value}." if p_value else ""
        title = f"Survival by {variable}" + ("" if stratum == "(all)" else f" in {stratum}")
        height = 2.6 + 0.14 * rows["group"].nunique()
        figures.append(
            Figure("survival", title, caption, rows, partial(survival_curves, time="time"), height)
        )
    if len(periods):
        text.append("The hazards are not proportional, so a single hazard ratio is an average over time.")
    tables = [
        Table("Hazard ratios", _ratios(cox), 40),
        Table("Hazard ratios in each period", _ratios(periods), 40),
        Table("Log-rank tests", tests, 100, folded=True),
        Table("Survival rates", evidence.table("survival-rates"), 200, folded=True),
        Table("Cox models in full", cox, 300, folded=True),
    ]
    methods = (
        f"Survival of {tests['samples'].max():,} samples was compared by "
        f"{listed(tests['variable'].unique())}, "
        "with Kaplan-Meier curves, log-rank tests and Cox models."
    )
    return Section("Survival", text, figures, tables, methods)


def _ratios(cox: pd.DataFrame) -> pd.DataFrame:
    """Of the variables compared, without the columns that are empty."""
    if cox.empty:
        return cox
    rows = cox[cox["kind"] == "compared"].filter(_RATIO_COLUMNS.split())
    rows = rows.loc[:, (rows.notna() & (rows != "") & (rows != "(all)")).any()]
    return rows.replace({"adjusted_for": {"": "nothing"}}).rename(columns=lambda name: name.replace("_", " "))
