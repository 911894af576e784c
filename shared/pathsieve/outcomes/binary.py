"""One class against another: `y` is 1 or 0."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.outcomes.outcome import CERTAIN, Design, Outcome
from pathsieve.stats import metrics

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel

# Half a sample in each cell of the confusion matrix (Jeffreys' prior), with the most extreme
# probabilities, keeps a perfect score on a few samples from getting an interval of no width.
_PRIOR_TRUTH, _PRIOR_CALL = np.array([True, True, False, False]), np.array([True, False, True, False])


class Binary(Outcome):
    has_classes = True
    main_metric, scale, ratio = "roc_auc", "log odds", "odds_ratio"

    def encode(self, samples: pd.DataFrame, design: Design) -> Floats:
        column = samples[design.outcome]
        return np.where(column.isna(), np.nan, column.astype(str) == design.positive)

    def strata(self, y: Floats, parts: int) -> Ints:
        return y.astype(int)

    def essential_rows(self, y: Floats, design: Design, unit: str) -> dict[str, Mask]:
        return {f"{label!r} {unit}": y == code for code, label in enumerate(design.labels)}

    def settled(self, y: Floats, model: NullModel) -> Mask:
        return (2 * y - 1) * model.predictor > CERTAIN

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        return metrics.binary_metrics(
            np.append(predictions["observed"] == design.positive, _PRIOR_TRUTH),
            np.append(predictions["predicted"] == design.positive, _PRIOR_CALL),
            np.append(predictions["probability"], _PRIOR_CALL),
            np.hstack([weights, prior]),
        )

    def target(self, design: Design) -> str:
        return f"{design.outcome} ({design.positive} against {design.negative})"

    def tally(self, y: Floats, design: Design) -> str:
        return f"{(y == 1).sum():,} {design.positive!r} and {(y == 0).sum():,} {design.negative!r}"
