"""Performance metrics, each for many weightings of the samples at once.

`weights` has one row a weighting, so a row of ones gives the metric and random rows its bootstrap.
An undefined metric is NaN.
"""

import numpy as np

from pathsieve.base.arrays import Floats, Mask
from pathsieve.stats.calibration import expit, logistic_line

_ROWS_PER_BLOCK = 1024


@np.errstate(divide="ignore", invalid="ignore")
def binary_metrics(y: Mask, called: Mask, probability: Floats, weights: Floats) -> dict[str, Floats]:
    cells = np.column_stack([y & called, y & ~called, ~y & called, ~y & ~called])
    tp, fn, fp, tn = (weights @ cells).T
    total = tp + fn + fp + tn
    sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
    cross = tp * tn - fp * fn

    # Samples with the same probability form one step of the ROC and precision-recall curves.
    order = np.argsort(-probability, kind="stable")
    last = np.flatnonzero(np.append(np.diff(probability[order]) != 0, True))
    ordered = weights[:, order]
    positives = np.cumsum(ordered * y[order], axis=1)[:, last]
    negatives = np.cumsum(ordered * ~y[order], axis=1)[:, last]
    new_positives = np.diff(positives, prepend=0)
    beaten = negatives[:, -1:] - negatives + np.diff(negatives, prepend=0) / 2
    precisions = positives / np.maximum(positives + negatives, 1e-300)
    return {
        "accuracy": (tp + tn) / total,
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "kappa": 2 * cross / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        "mcc": cross / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        "roc_auc": np.einsum("ij,ij->i", new_positives, beaten) / ((tp + fn) * (tn + fp)),
        "pr_auc": np.einsum("ij,ij->i", new_positives, precisions) / (tp + fn),
        "brier": weights @ (probability - y) ** 2 / total,
    }


def log_loss(chance_of_truth: Floats, weights: Floats) -> Floats:
    return weights @ -np.log(chance_of_truth.clip(1e-15)) / weights.sum(axis=1)


def calibration_slope(
    y: Mask, probability: Floats, groups: Floats, weights: Floats | float = 1.0
) -> tuple[float, float]:
    """The slope of the outcome on the predicted log-odds, and its standard error allowing for groups."""
    x = _log_odds(probability)
    if y.all() or not y.any() or x[y].min() >= x[~y].max() or x[y].max() <= x[~y].min():
        return np.nan, np.nan
    intercept, slope = logistic_line(x, y.astype(float), weights)
    design, fitted = np.column_stack([np.ones(len(x)), x]), expit(intercept + slope * x)
    influence = (design * (weights * (y - fitted))[:, None]) @ np.linalg.pinv(
        (design.T * (weights * fitted * (1 - fitted))) @ design
    )[1]
    return slope, _grouped_error(influence, groups)


def calibration_intercept(
    y: Mask, probability: Floats, groups: Floats, weights: Floats | float = 1.0
) -> tuple[float, float]:
    """What must be added to every predicted log-odds to expect as many cases as there are, and its error."""
    if y.all() or not y.any():
        return np.nan, np.nan
    x, low, high = _log_odds(probability), -50.0, 50.0
    while high - low > 1e-10:
        shift = (low + high) / 2
        fitted = expit(x + shift)
        low, high = (shift, high) if np.sum(weights * (y - fitted)) > 0 else (low, shift)
    return shift, _grouped_error(weights * (y - fitted) / np.sum(weights * fitted * (1 - fitted)), groups)


def _log_odds(probability: Floats) -> Floats:
    clipped = probability.clip(1e-9, 1 - 1e-9)
    return np.log(clipped / (1 - clipped))


def _grouped_error(influence: Floats, groups: Floats) -> float:
    return float(np.linalg.norm(np.bincount(np.unique(groups, return_inverse=True)[1], influence)))


@np.errstate(divide="ignore", invalid="ignore")
def continuous_metrics(
    y: Floats, predicted: Floats, naive_error: float, weights: Floats
) -> dict[str, Floats]:
    """`naive_error` is MASE's denominator: the mean change between consecutive training rows."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    error = np.abs(y - predicted)
    order = np.argsort(error)
    passed = np.cumsum(shares[:, order], axis=1)
    middle = [error[order][(passed < half).sum(axis=1)] for half in (0.5 - 1e-9, 0.5 + 1e-9)]
    smaller, larger = np.minimum(y, predicted), np.maximum(y, predicted)
    variance = shares @ (y - y.mean()) ** 2 - (shares @ (y - y.mean())) ** 2
    metrics = {
        "rmse": np.sqrt(shares @ error**2),
        "mae": shares @ error,
        "mdae": (middle[0] + middle[1]) / 2,
        "mape": 100 * shares @ (error / np.abs(y)),
        "smape": 100 * shares @ np.where(error == 0, 0, 2 * error / (np.abs(y) + np.abs(predicted))),
        "mase": shares @ error / naive_error,
        "min_max_accuracy": shares @ np.where(y > 0, smaller / larger, np.nan),
        "r2": 1 - shares @ error**2 / (variance if np.ptp(y) else np.nan),
    }
    return {name: np.where(np.isfinite(values), values, np.nan) for name, values in metrics.items()}


@np.errstate(invalid="ignore")
def survival_metrics(time: Floats, event: Mask, risk: Floats, weights: Floats) -> dict[str, Floats]:
    """Harrell's C. A sample censored at another's event time counts as having lived longer."""
    concordant, comparable = np.zeros((2, len(weights)))
    for first in np.array_split(np.flatnonzero(event), event.sum() // _ROWS_PER_BLOCK + 1):
        outlives = (time[:, None] > time[first]) | ((time[:, None] == time[first]) & ~event[:, None])
        credit = outlives * (np.sign(risk[first] - risk[:, None]) + 1) / 2
        concordant += np.einsum("ij,ij->i", weights @ credit, weights[:, first])
        comparable += np.einsum("ij,ij->i", weights @ outlives.astype(float), weights[:, first])
    return {"c_index": concordant / comparable}
