"""Survival to a horizon: the choice of one, censoring weights, and a risk score's calibration."""

import numpy as np

from pathsieve.base.arrays import Floats, Mask
from pathsieve.stats.risk_sets import RiskSets

_ROUND_TIMES = np.array([1, 1.5, 2, 3, 4, 5, 6, 7, 8])
_LEAST_FOLLOWED = 0.1  # the share of patients who must be followed past a default horizon
# The slope's prior is normal around 1: with few events, a model's log hazards are taken as they are.
_SLOPE_SD = 0.5
_LEAST_SLOPE = 0.05  # a useless score still orders the patients
_MAX_STEPS = 50


def default_horizon(time: Floats, event: Floats) -> float | None:
    """The round time nearest the median follow-up that has events before it, and patients after it."""
    time, event = time[time > 0], event[time > 0]
    if not len(time):
        return None
    middle = np.median(time)
    powers = int(np.floor(np.log10(middle))) + np.arange(-2, 3)
    times = np.array([float(f"{digits}e{power}") for power in powers for digits in _ROUND_TIMES])
    is_late = (time[:, None] > times).mean(axis=0) < _LEAST_FOLLOWED
    is_early = times < time[event == 1].min(initial=np.inf)
    return float(times[np.lexsort((np.abs(np.log(times / middle)), is_early, is_late))[0]])


@np.errstate(divide="ignore", invalid="ignore")
def censoring_weights(time: Floats, event: Mask, horizon: float, weights: Floats) -> Floats:
    """Each row of `weights`, divided by each patient's chance of being followed until their fate is known.

    That chance is Kaplan and Meier's, with events before the censorings that they tie with. Patients
    censored by the horizon get 0. A row's sum is kept, unless follow-up ends too soon to tell: then NaN.
    """
    times, place = np.unique(time, return_inverse=True)
    order = np.argsort(place, kind="stable")
    starts = np.searchsorted(place[order], np.arange(len(times)))
    leaving, censored = (
        np.add.reduceat(each[:, order], starts, axis=1) for each in (weights, weights * ~event)
    )
    later = np.cumsum(leaving[:, ::-1], axis=1)[:, ::-1] - leaving
    stays = np.where(censored > 0, later / (later + censored), 1)
    followed = np.hstack([np.ones((len(weights), 1)), np.cumprod(stays, axis=1)])
    steps = np.minimum(place, np.searchsorted(times, horizon, side="right"))
    known = weights * (event | (time > horizon)) / followed[:, steps]
    return np.where(np.isclose(known.sum(axis=1), weights.sum(axis=1))[:, None], known, np.nan)


def cumulative_hazard(time: Floats, event: Floats, log_hazard: Floats) -> Floats:
    """Breslow's baseline, for a log hazard of 0, at each patient's own time."""
    sets, hazard = RiskSets.of(time), np.empty(len(time))
    hazard[sets.order] = sets.accrued(event[sets.order] / sets.totals(np.exp(log_hazard[sets.order])))
    return hazard


def calibrate(time: Floats, event: Floats, score: Floats, horizon: float) -> tuple[float, float]:
    """`slope` and `hazard`, such that survival to the horizon is exp(-hazard exp(slope score)).

    Later events are left out, so hazards need be proportional only until the horizon.
    """
    event = event * (time <= horizon)
    sets = RiskSets.of(time)
    x, died = score[sets.order], event[sets.order]
    slope, longest = 0.0, 1 / max(float(np.abs(x).max()), 1e-3)
    for _ in range(_MAX_STEPS):
        risks = np.exp(slope * x)
        total, first, second = sets.totals(np.array([risks, risks * x, risks * x * x]))
        gradient = died @ (x - first / total) + (1 - slope) / _SLOPE_SD**2
        curvature = died @ (second / total - (first / total) ** 2) + 1 / _SLOPE_SD**2
        slope += np.clip(gradient / curvature, -2 * longest, 2 * longest)
        if abs(gradient) < 1e-8 * curvature:
            break
    slope = max(float(slope), _LEAST_SLOPE)
    return slope, float(cumulative_hazard(time, event, slope * score).max())
