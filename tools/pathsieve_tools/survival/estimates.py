"""Survival rates, log-rank tests and Cox estimates, as tables."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special
from statsmodels.duration.survfunc import survdiff

from pathsieve.base.arrays import Floats, Ints
from pathsieve_tools.survival.efron import Efron

_Z = special.ndtri(0.975)
_RUNAWAY_LOG_HAZARD = 300
_RUNAWAY_ERROR = 50  # of a coefficient per standard deviation; only an infinite estimate has more


@dataclass(frozen=True)
class Allowance:
    """For what the textbook's tests do not know about a variable."""

    variance_factor: float = 1.0  # how far its statistics' variance exceeds theirs
    chosen_from: int = 1  # among how many it was picked for its link to this survival

    def p_value(self, chi_square: Any, freedom: int = 1) -> Any:
        return np.minimum(special.chdtrc(freedom, chi_square) * self.chosen_from, 1)


def rates_at(curve: pd.DataFrame, times: Sequence[float]) -> pd.DataFrame:
    """Survival at given times. It is unknown past the last follow-up, unless nobody is left."""
    wanted = np.unique(times)
    rates = curve[["survival", "low", "high"]].iloc[curve["time"].searchsorted(wanted, side="right") - 1]
    at_risk = np.append(curve["at_risk"], 0)[curve["time"].searchsorted(wanted)]
    rates = rates.reset_index(drop=True)
    rates.loc[(at_risk == 0) & (rates["survival"] > 0)] = np.nan
    return rates.assign(time=wanted, at_risk=at_risk)[["time", "survival", "low", "high", "at_risk"]]


def log_rank(time: Floats, event: Floats, groups: Ints, strata: Ints, allowance: Allowance) -> dict[str, Any]:
    # Those who leave before their stratum's first event carry no information, and may be a whole group.
    first_event = pd.Series(np.where(event == 1, time, np.inf)).groupby(strata).transform("min")
    informative = time >= first_event.to_numpy()
    time, event, groups, strata = (column[informative] for column in (time, event, groups, strata))
    freedom = len(np.unique(groups)) - 1
    undefined = {"chi_square": np.nan, "df": max(freedom, 0), "p_value": np.nan}
    if freedom < 1:
        return {**undefined, "note": "needs two groups at risk when an event occurs"}
    try:
        statistic = survdiff(time, event, groups, strata=strata)[0] / allowance.variance_factor
    except np.linalg.LinAlgError:
        return {**undefined, "note": "the groups are never at risk together"}
    return {
        "chi_square": statistic,
        "df": freedom,
        "p_value": allowance.p_value(statistic, freedom),
        "note": "",
    }


def cox(time: Floats, event: Floats, terms: pd.DataFrame, strata: Ints, allowance: Allowance) -> pd.DataFrame:
    """One model of all the terms, with Efron's ties. A term that cannot be estimated gets a reason."""
    within = (terms - terms.groupby(strata).transform("mean")).to_numpy(float)
    scale = within.std(axis=0)
    kept: list[int] = []
    for j in np.flatnonzero(scale > 1e-10 * terms.abs().max().to_numpy(float)).tolist():
        if np.linalg.matrix_rank(within[:, [*kept, j]] / scale[[*kept, j]], tol=1e-6) > len(kept):
            kept.append(j)
    estimate, error, proportional = np.full((3, terms.shape[1]), np.nan)
    note = np.full(terms.shape[1], "constant, or determined by the terms above it", dtype=object)
    if event.sum() <= len(kept):
        note[kept] = "too few events"
    elif kept:
        x = within[:, kept] / scale[kept]
        model = Efron(time, event, x, strata)
        estimate[kept], error[kept] = _maximum(model, x)
        runaway = ~(error < _RUNAWAY_ERROR)
        if not runaway[kept].all():
            proportional[kept] = model.proportional_p(estimate[kept])
        estimate[runaway] = error[runaway] = proportional[runaway] = np.nan
        note[kept] = np.where(runaway[kept], "no finite estimate, as when a group has no events", "")
    estimate, error = estimate / scale, error / scale * np.sqrt(allowance.variance_factor)
    margin = error * special.ndtri(1 - 0.025 / allowance.chosen_from)
    ratio, low, high = np.exp(np.minimum([estimate, estimate - margin, estimate + margin], 700))
    return pd.DataFrame(
        {
            "term": terms.columns,
            "coefficient": estimate,
            "standard_error": error,
            "hazard_ratio": ratio,
            "low": low,
            "high": high,
            "p_value": allowance.p_value((estimate / error) ** 2),
            "proportional_p": proportional,
            "note": note.astype(str),
        }
    )


def cox_by_period(
    time: Floats, event: Floats, terms: pd.DataFrame, strata: Ints, allowance: Allowance
) -> pd.DataFrame:
    """A model for the first half of the events, and one for the rest, of those who were still followed."""
    middle = min(np.quantile(time[event == 1], 0.5, method="lower"), np.unique(time[event == 1])[-2:][0])
    periods = []
    for start, end, rows in ((0.0, middle, time >= 0), (middle, time.max(), time > middle)):
        inside = (event * (time <= end))[rows]
        table = cox(np.minimum(time, end)[rows], inside, terms[rows], strata[rows], allowance)
        periods.append(table.assign(start=start, end=end, samples=rows.sum(), events=int(inside.sum())))
    return pd.concat(periods).drop(columns="proportional_p")


def _maximum(model: Efron, x: Floats) -> tuple[Floats, Floats]:
    """Estimates and their standard errors. A trust region, as plain Newton steps overshoot on outliers."""
    with warnings.catch_warnings(action="ignore"):  # infinite estimates are told by their errors
        found = optimize.minimize(
            lambda b: np.nan_to_num(-model.at(b).log, nan=np.inf, posinf=np.inf, neginf=np.inf),
            np.zeros(x.shape[1]),
            jac=lambda b: np.nan_to_num(-model.at(b).score, posinf=0, neginf=0),
            hess=lambda b: np.nan_to_num(model.at(b).information, posinf=0, neginf=0),
            method="trust-exact",
            options={"gtol": 1e-6, "max_trust_radius": 5},
        )
    if np.ptp(x @ found.x) > _RUNAWAY_LOG_HAZARD:  # a term orders the events perfectly
        return found.x, np.full(len(found.x), np.inf)
    curvatures, axes = np.linalg.eigh(found.hess)
    return found.x, np.sqrt(axes**2 @ (1 / np.maximum(curvatures, 1e-12)))
