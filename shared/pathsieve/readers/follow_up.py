"""Follow-up times from a clinical table's columns."""

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples

_ROUNDING = 1.5e-8  # relative to the mean time, as in R's survival package


def follow_up_times(samples: pd.DataFrame, columns: list[str], events: pd.Series) -> pd.Series:
    """Of two columns, censored samples take the one that they fill. `events` lacks unknown statuses."""
    censored = events.index[~events]
    to_event, *rest = sorted(columns, key=lambda name: samples.loc[censored, name].count())
    to_last_contact = rest[0] if rest else to_event
    times = samples[to_event].mask(samples.index.isin(censored), samples[to_last_contact]).astype(float)
    _refuse_one_sided_gaps(samples.loc[events.index], times[events.index].isna(), events, columns)
    if len(negative := times.index[times < -_ROUNDING * times.abs().mean()]):
        raise UserError(
            f"The time {examples(columns)} is negative for {examples(negative, 3)}. Correct it, or list such "
            f"values under the import's --missing, as in --missing={times.min():g}."
        )
    return _tied(times.clip(lower=0))


def _refuse_one_sided_gaps(
    samples: pd.DataFrame, lacks: pd.Series, events: pd.Series, columns: list[str]
) -> None:
    """Losing most of the living, or most of the dead, would bias every hazard."""
    for side, who in ((~events, "censored samples"), (events, "samples with an event")):
        lost = lacks & side
        if lost.sum() >= 3 and lacks[side].mean() > 0.5 and lacks[~side].mean() < lacks[side].mean() / 2:
            numbers = samples.select_dtypes("number").drop(columns=columns)
            fit = (numbers[lost].notna().mean() - numbers[~lost].notna().mean()).nlargest(1)
            other = next(iter(fit.index[fit > 0.25]), "COLUMN")
            raise UserError(
                f"{lost.sum():,} of the {side.sum():,} {who} have no time in {examples(columns)}, and "
                "leaving them out would bias the result. Name the column of their times too, as in "
                f"`--time {columns[0]},{other}`."
            )


def _tied(times: pd.Series) -> pd.Series:
    """Times that differ only by rounding all take the smallest of them."""
    distinct = np.unique(times.dropna())
    is_new = np.diff(distinct, prepend=-np.inf) > _ROUNDING * times.mean()
    return times.map(dict(zip(distinct, distinct[is_new][np.cumsum(is_new) - 1], strict=True))).astype(float)
