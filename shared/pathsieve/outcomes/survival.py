"""A right-censored time: `y` has two columns, the time and 1 for an event."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.outcomes.outcome import CERTAIN, Design, InnerScores, Outcome
from pathsieve.stats import metrics

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel


class Survival(Outcome):
    is_censored = True
    main_metric, scale, ratio = "c_index", "log hazard", "hazard_ratio"

    def encode(self, samples: pd.DataFrame, design: Design) -> Floats:
        return np.array(samples[[design.outcome, design.event]], dtype=float, order="C")

    def strata(self, y: Floats, parts: int) -> Ints:
        return y[:, 1].astype(int)

    def essential_rows(self, y: Floats, design: Design, unit: str) -> dict[str, Mask]:
        return {f"{unit} with an event": y[:, 1] == 1}

    def settled(self, y: Floats, model: NullModel) -> Mask:
        return model.predictor < model.predictor[y[:, 1] > 0].min() - CERTAIN

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        """`observed` is the time, and `predicted` the log relative hazard."""
        return {"observed": y[:, 0], "predicted": scores, "probability": np.nan, "event": y[:, 1]}

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        time, risk = (predictions[name].to_numpy(float) for name in ("observed", "predicted"))
        return metrics.survival_metrics(time, predictions["event"].to_numpy() == 1, risk, weights)

    def target(self, design: Design) -> str:
        return f"survival ({design.outcome})"

    def tally(self, y: Floats, design: Design) -> str:
        return f"{np.nansum(y[:, 1]):,.0f} events"
