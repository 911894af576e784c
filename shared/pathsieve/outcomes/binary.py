"""One class against another: `y` is 1 or 0."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.outcomes.classes import SQUEEZE, Classes, against_rest
from pathsieve.outcomes.outcome import CERTAIN, Design, InnerScores
from pathsieve.stats import metrics
from pathsieve.stats.calibration import best_threshold, expit, recalibrate

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel


class Binary(Classes):
    has_positive_class = True

    def coded(self, samples: pd.DataFrame, design: Design) -> Floats:
        column = samples[design.outcome]
        return np.where(column.isna(), np.nan, column.astype(str) == design.positive)

    def settled(self, y: Floats, model: NullModel) -> Mask:
        return (2 * y - 1) * model.predictor > CERTAIN

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        rule: dict[str, Any] = {"scale": scored.scale, "calibration": None}
        if scored.scale == "margin" or scored.was_resampled:
            rule["calibration"] = recalibrate(log_odds(scored.scores, scored.scale), scored.y)
        threshold = options["threshold"]
        if threshold == "prevalence":
            threshold = scored.training_y.mean()
        elif isinstance(threshold, str):
            threshold = best_threshold(_probabilities(scored.scores, rule), scored.y, threshold)
        return {**rule, "threshold": float(threshold)}

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        probability = _probabilities(scores, rule)
        return {
            "observed": design.named(y),
            "predicted": design.named(1.0 * (probability > rule["threshold"])),
            "probability": probability,
            "probability_of": design.positive,
            "threshold": rule["threshold"],
        }

    def rule_in_words(self, rule: Mapping[str, Any], design: Design) -> str:
        return f"{design.positive!r} is called above probability {rule['threshold']:.3g}"

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        y, probability = (predictions["observed"] == design.positive).to_numpy(), predictions["probability"]
        called = (predictions["predicted"] == design.positive).to_numpy()
        measured = against_rest(y, called, probability.to_numpy(float), weights, prior)
        return {**measured, "log_loss": metrics.log_loss(np.where(y, probability, 1 - probability), weights)}

    def forecasts(self, predictions: pd.DataFrame, design: Design) -> tuple[Mask, Floats, Floats]:
        happened = (predictions["observed"] == design.positive).to_numpy()
        return happened, predictions["probability"].to_numpy(float), np.ones(len(happened))

    def target(self, design: Design) -> str:
        return f"{design.outcome} ({design.positive} against {design.negative})"

    def tally(self, y: Floats, design: Design) -> str:
        return f"{(y == 1).sum():,} {design.positive!r} (positive), {(y == 0).sum():,} {design.negative!r}"


def _probabilities(scores: Floats, rule: Mapping[str, Any]) -> Floats:
    if rule["calibration"] is None:
        return scores if rule["scale"] == "probability" else expit(scores)
    intercept, slope = rule["calibration"]
    return expit(intercept + slope * log_odds(scores, rule["scale"]))


def log_odds(scores: Floats, scale: str) -> Floats:
    return np.log((scores + SQUEEZE) / (1 - scores + SQUEEZE)) if scale == "probability" else scores
