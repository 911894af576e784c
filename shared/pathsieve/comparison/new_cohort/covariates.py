"""Line a new cohort's covariates up with those of training."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pathsieve.base.context import Context
from pathsieve.data.batches import as_labels, is_named_as_batch
from pathsieve.errors import UserError, examples, suggestion

_FEWEST_FOR_SPREAD = 10
_STAND_IN = "the commonest level, or the nearest if the levels have an order"


def matched(
    samples: pd.DataFrame, profile: pd.DataFrame, fill: bool, imputes: bool, context: Context
) -> pd.DataFrame:
    """The clinical table, with each covariate as training had it. `imputes`: the chain fills gaps itself."""
    samples = samples.copy()
    for name, rows in profile.groupby("covariate", sort=False):
        if name not in samples:
            lack = f"The cohort has no column {name!r}, which the model uses as a covariate"
            if not fill:
                raise UserError(
                    f"{lack}. {suggestion(name, samples.columns)} Add it, or pass --missing fill."
                )
            context.warn(f"{lack}: every sample gets its typical training value.")
        given = samples.get(name, pd.Series(np.nan, samples.index, name=name))
        levels = rows["level"].dropna().tolist()
        column = _as_levels(given, levels, fill, context) if levels else _as_numbers(given, rows.iloc[0])
        if column.hasnans and not imputes:
            if not fill:
                raise UserError(
                    f"{name!r} is missing for {examples(column.index[column.isna()], 3)}, and the model's "
                    "recipe has no `impute`. Refit with it, or pass --missing fill."
                )
            column = column.where(column.notna(), levels[0] if levels else rows["mean"].iloc[0])
        samples[name] = column
    return samples


def _as_levels(column: pd.Series, levels: list[str], fill: bool, context: Context) -> pd.Series:
    spelling = {level.casefold(): level for level in levels}
    result = as_labels(column).map(lambda text: spelling.get(text.casefold(), text), na_action="ignore")
    if unseen := sorted(set(result.dropna()) - set(levels)):
        message = f"{column.name!r} holds {examples(unseen)}, where training had only {examples(levels)}."
        # Wholly other codes for the same few levels, as F and M for female and male, are no new levels.
        if 1 < len(unseen) == len(levels) == result.nunique() and not is_named_as_batch(str(column.name)):
            raise UserError(f"{message} Code it the same way.")
        if not fill:
            raise UserError(
                f"{message} Code it the same way, or pass --missing fill to let them count as {_STAND_IN}."
            )
        context.warn(f"{message} They count as {_STAND_IN}.")
    return result.astype(object)


def _as_numbers(column: pd.Series, trained: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if (words := column[numbers.isna() & column.notna()]).size:
        raise UserError(
            f"{column.name!r} was a number in training, but here it holds {examples(words.unique(), 3)}."
        )
    known = numbers.dropna()
    if len(known) and trained["sd"] > 0 and _is_on_another_scale(known, trained):
        raise UserError(
            f"The covariate {column.name!r} is on another scale: it runs from {known.min():.3g} to "
            f"{known.max():.3g} here, and in training had mean {trained['mean']:.3g} and SD "
            f"{trained['sd']:.3g}. Give it in the training's unit or coding."
        )
    return numbers


def _is_on_another_scale(numbers: pd.Series, trained: pd.Series) -> bool:
    inside = numbers.between(trained.get("low", -np.inf), trained.get("high", np.inf))
    if abs(numbers.median() - trained["mean"]) > 5 * trained["sd"] and not (
        "low" in trained and inside.all()
    ):
        return True
    if trained.get("distinct") == numbers.nunique() == 2:
        return not inside.all()  # as 1 and 2 for 0 and 1
    if len(numbers) < _FEWEST_FOR_SPREAD:
        return False
    # Another unit multiplies the mean and the SD alike; other patients seldom do.
    spread, size = numbers.std() / trained["sd"], abs(numbers.mean() / (trained["mean"] or np.nan))
    return inside.mean() < 0.1 or (spread > 4 and size > 4) or (0 < spread < 1 / 4 and size < 1 / 4)
