"""More than two classes: `y` is 0, 1, 2 and so on, and a model gives a score for each class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.outcomes.classes import SQUEEZE, Classes, against_rest
from pathsieve.outcomes.outcome import Design, InnerScores
from pathsieve.stats import metrics
from pathsieve.stats.calibration import recalibrate_classes, softmax

_OF_EACH_CLASS = ("roc_auc", "sensitivity", "specificity", "precision")


class Multiclass(Classes):
    def coded(self, samples: pd.DataFrame, design: Design) -> Floats:
        codes = pd.Index(design.classes).get_indexer(samples[design.outcome].astype(str))
        return np.where(codes < 0, np.nan, codes)

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        counts = np.bincount(scored.training_y.astype(int))
        rule: dict[str, Any] = {
            "scale": scored.scale,
            "calibration": None,
            "prevalence": counts / counts.sum(),
        }
        if scored.scale != "log-odds" or scored.was_resampled:
            rule["calibration"] = recalibrate_classes(logits(scored.scores, scored.scale), scored.y)
        return rule

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        """The class called is the one whose probability most exceeds its prevalence, as a ratio."""
        shifts, slope = rule["calibration"] or (0, 1)
        chances = softmax(shifts + slope * logits(scores.reshape(len(y), len(design.classes)), rule["scale"]))
        called = (chances / rule["prevalence"]).argmax(axis=1)
        return {
            "observed": design.named(y),
            "predicted": design.named(1.0 * called),
            "probability": chances[np.arange(len(y)), called],
            **dict(zip(probability_columns(design), chances.T, strict=True)),
        }

    def rule_in_words(self, rule: Mapping[str, Any], design: Design) -> str:
        return "the class called is the one whose probability most exceeds its share of the training samples"

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        """Means are over the classes that were held out. A class's own metric is named `sensitivity:LumB`."""
        labels, chances = (
            np.array(design.classes, dtype=object),
            predictions[probability_columns(design)].to_numpy(float),
        )
        truth, called = (
            predictions[name].to_numpy(object)[:, None] == labels for name in ("observed", "predicted")
        )
        each = [
            against_rest(truth[:, k], called[:, k], chances[:, k], weights, prior / len(labels))
            for k in range(len(labels))
        ]
        present = [measured for measured, rows in zip(each, truth.T, strict=True) if rows.any()]
        shares = weights / weights.sum(axis=1, keepdims=True)
        return {
            "accuracy": shares @ (truth & called).any(axis=1),
            "balanced_accuracy": np.mean([measured["sensitivity"] for measured in present], axis=0),
            "roc_auc": np.mean([measured["roc_auc"] for measured in present], axis=0),
            "brier": shares @ np.square(chances - truth).sum(axis=1) / 2,
            "log_loss": metrics.log_loss((chances * truth).sum(axis=1), weights),
            **{
                f"{name}:{label}": own[name]
                for label, own in zip(labels, each, strict=True)
                for name in _OF_EACH_CLASS
            },
        }

    def target(self, design: Design) -> str:
        return f"{design.outcome} ({len(design.classes)} classes)"

    def tally(self, y: Floats, design: Design) -> str:
        return ", ".join(f"{(y == code).sum():,} {label!r}" for code, label in enumerate(design.classes))


def probability_columns(design: Design) -> list[str]:
    return [f"probability_{label}" for label in design.classes]


def logits(scores: Floats, scale: str) -> Floats:
    return np.log(scores + SQUEEZE) if scale == "probability" else scores
