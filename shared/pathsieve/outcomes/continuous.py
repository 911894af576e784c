"""A number."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.outcomes.outcome import Design, InnerScores, Outcome
from pathsieve.stats import metrics

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel


class Continuous(Outcome):
    has_free_scale = True
    main_metric, guess = "rmse", "predicting the mean"

    def strata(self, y: Floats, parts: int) -> Ints:
        bins = int(np.clip(len(y) // (2 * parts), 1, 10))
        return np.searchsorted(np.quantile(y, np.arange(1, bins) / bins), y)

    def settled(self, y: Floats, model: NullModel) -> Mask:
        return np.full(len(y), model.unexplained < 1e-12)

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"naive_error": np.abs(np.diff(scored.training_y)).mean()}

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        return {"observed": y, "predicted": scores, "probability": np.nan}

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        observed, predicted = (predictions[name].to_numpy(float) for name in ("observed", "predicted"))
        return metrics.continuous_metrics(observed, predicted, fit["naive_error"], weights)

    def tally(self, y: Floats, design: Design) -> str:
        return f"from {np.nanmin(y):.4g} to {np.nanmax(y):.4g}"
