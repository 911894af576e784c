"""What outcomes with two classes and with many have in common: `y` is each class's code."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.outcomes.outcome import Design, Outcome
from pathsieve.stats import metrics

# Votes of 0 or 1 need finite log-odds; squeezing, unlike clipping, keeps their order.
SQUEEZE = 0.01
# Half a sample in each cell of the confusion matrix (Jeffreys' prior), with the most extreme
# probabilities, keeps a perfect score on a few samples from getting an interval of no width.
_PRIOR_TRUTH, _PRIOR_CALL = np.array([True, True, False, False]), np.array([True, False, True, False])


class Classes(Outcome):
    has_classes = True
    main_metric, scale, ratio = "roc_auc", "log odds", "odds_ratio"

    def strata(self, y: Floats, parts: int) -> Ints:
        return y.astype(int)

    def essential_rows(self, y: Floats, design: Design, unit: str) -> dict[str, Mask]:
        return {f"{label!r} {unit}": y == code for code, label in enumerate(design.labels)}


def against_rest(
    y: Mask, called: Mask, probability: Floats, weights: Floats, prior: Floats
) -> dict[str, Floats]:
    """The metrics of one class against all others."""
    return metrics.binary_metrics(
        np.append(y, _PRIOR_TRUTH),
        np.append(called, _PRIOR_CALL),
        np.append(probability, _PRIOR_CALL),
        np.hstack([weights, prior]),
    )
