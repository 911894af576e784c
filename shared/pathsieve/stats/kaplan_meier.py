"""The Kaplan-Meier estimate of a survival curve."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats

_Z = 1.959963984540054


@np.errstate(divide="ignore", invalid="ignore")
def kaplan_meier(time: Floats, event: Floats) -> dict[str, NDArray[Any]]:
    """The curve at time 0 and at each observed time, with Greenwood's 95% limits on the log scale."""
    times, place = np.unique(np.append(0.0, time), return_inverse=True)
    leaving = np.bincount(place[1:], minlength=len(times))
    events = np.bincount(place[1:], event, len(times)).astype(int)
    at_risk = np.cumsum(leaving[::-1])[::-1]
    survival = np.cumprod(1 - events / at_risk)
    margin = np.exp(_Z * np.sqrt(np.cumsum(events / (at_risk * (at_risk - events)))))
    margin[survival == 0] = np.nan
    return {
        "time": times,
        "survival": survival,
        "low": survival / margin,
        "high": np.minimum(survival * margin, 1),
        "at_risk": at_risk,
        "events": events,
        "censored": leaving - events,
    }
