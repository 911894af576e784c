"""A right-censored time: `y` has two columns, the time and 1 for an event."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.errors import UserError
from pathsieve.outcomes.classes import against_rest
from pathsieve.outcomes.outcome import CERTAIN, Design, InnerScores, Outcome
from pathsieve.stats import metrics
from pathsieve.stats.survival import calibrate, censoring_weights

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel

RISK_GROUPS = ("low", "intermediate", "high")
_ROUNDING = 1e-9  # so that a model with one score for all has one group


class Survival(Outcome):
    is_censored = True
    main_metric, scale, ratio = "c_index", "log hazard", "hazard_ratio"

    def coded(self, samples: pd.DataFrame, design: Design) -> Floats:
        return np.array(samples[[design.outcome, design.event]], dtype=float, order="C")

    def strata(self, y: Floats, parts: int) -> Ints:
        return y[:, 1].astype(int)

    def essential_rows(self, y: Floats, design: Design, unit: str) -> dict[str, Mask]:
        return {f"{unit} with an event": y[:, 1] == 1}

    def settled(self, y: Floats, model: NullModel) -> Mask:
        return model.predictor < model.predictor[y[:, 1] > 0].min() - CERTAIN

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        """From inner predictions, since a model's own training rows flatter it.

        Log hazards have no intercept, so each model's are taken about their mean.
        """
        horizon, (time, event) = options["horizon"], scored.y.T
        if horizon > time.max():
            raise UserError(
                f"No training sample is followed until the horizon, {horizon:g}: the longest follow-up is "
                f"{time.max():g}. Give an earlier --horizon, in the unit of the follow-up times."
            )
        centred = scored.scores - pd.Series(scored.scores).groupby(scored.folds).transform("mean").to_numpy()
        slope, hazard = calibrate(time, event, centred.clip(-CERTAIN, CERTAIN), horizon)
        return {
            "horizon": horizon,
            "centre": float(scored.training_scores().mean()),
            "slope": slope,
            "hazard": hazard,
            "risk_cuts": np.quantile(centred, [1 / 3, 2 / 3]) + np.array([-_ROUNDING, _ROUNDING]),
        }

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        """`observed` is the time, and `predicted` the log relative hazard."""
        columns = {"observed": y[:, 0], "predicted": scores, "probability": np.nan, "event": y[:, 1]}
        if "horizon" not in rule:  # format 1 kept no baseline hazard
            return columns
        centred = scores - rule["centre"]
        return columns | {
            "survival": np.exp(-rule["hazard"] * np.exp(np.minimum(rule["slope"] * centred, CERTAIN))),
            "horizon": rule["horizon"],
            "risk_group": np.array(RISK_GROUPS, dtype=object)[np.searchsorted(rule["risk_cuts"], centred)],
        }

    def rule_in_words(self, rule: Mapping[str, Any], design: Design) -> str:
        if "horizon" not in rule:
            return ""
        return f"it gives the chance of surviving until {design.outcome} is {rule['horizon']:g}"

    @np.errstate(divide="ignore", invalid="ignore")
    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        time, score = (predictions[name].to_numpy(float) for name in ("observed", "predicted"))
        measured = metrics.survival_metrics(time, predictions["event"].to_numpy() == 1, score, weights)
        if (forecast := _at_horizon(predictions, weights)) is None:
            return measured
        died, risk, known = forecast
        by_horizon = against_rest(died, died, risk, known, prior)
        return measured | {
            "time_auc": by_horizon["roc_auc"],
            "brier": by_horizon["brier"],
            "observed_expected": known @ died / (weights @ risk),
        }

    def forecasts(self, predictions: pd.DataFrame, design: Design) -> tuple[Mask, Floats, Floats] | None:
        forecast = _at_horizon(predictions, np.ones((1, len(predictions))))
        return forecast and (*forecast[:2], forecast[2][0])

    def target(self, design: Design) -> str:
        return f"survival ({design.outcome})"

    def tally(self, y: Floats, design: Design) -> str:
        return f"{np.nansum(y[:, 1]):,.0f} events"


def _at_horizon(predictions: pd.DataFrame, weights: Floats) -> tuple[Mask, Floats, Floats] | None:
    """Who had the event by the horizon, their predicted risk, and the weights that allow for censoring."""
    if "survival" not in predictions or predictions["survival"].hasnans:
        return None
    time, event = predictions["observed"].to_numpy(float), predictions["event"].to_numpy() == 1
    horizon, risk = predictions["horizon"].iloc[0], 1 - predictions["survival"].to_numpy(float)
    return event & (time <= horizon), risk, censoring_weights(time, event, horizon, weights)
