"""Turn scores into probabilities, and probabilities into classes."""

import numpy as np

from pathsieve.base.arrays import Floats

# Per standard deviation of the score. Keeps the order of the samples when the scores hold no signal.
_SMALLEST_SLOPE = 1e-3
_ROUNDING_NOISE = 1e-7


def expit(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def softmax(logits: Floats) -> Floats:
    return np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


def logistic_line(x: Floats, targets: Floats, weights: Floats | float = 1.0) -> tuple[float, float]:
    """Intercept and slope of the logistic regression of targets in [0, 1] on `x`, by damped Newton steps."""
    spread = x.std() or 1.0
    design = np.column_stack([np.ones(len(x)), (x - x.mean()) / spread])

    def loss(line: Floats) -> float:
        eta = design @ line
        return float(np.sum(weights * (np.logaddexp(0, eta) - targets * eta)))

    line = np.zeros(2)
    for _ in range(100):
        p = expit(design @ line)
        curvature = (design.T * (weights * p * (1 - p))) @ design + 1e-12 * np.eye(2)
        step = np.linalg.solve(curvature, design.T @ (weights * (targets - p)))
        while loss(line + step) > loss(line) + 1e-12:
            step /= 2
        line = line + step
        if np.abs(step).max() < 1e-10:
            break
    return float(line[0] - line[1] * x.mean() / spread), float(line[1] / spread)


def recalibrate(scores: Floats, y: Floats) -> tuple[float, float]:
    """Platt's (1999) line from scores to log-odds, with a positive slope and the prevalence as its mean.

    His softened targets keep the slope finite when the scores separate the classes.
    """
    positives, negatives = y.sum(), (1 - y).sum()
    targets = np.where(y == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    spread = float(scores.std())
    fitted = logistic_line(scores, targets)[1] if spread > _ROUNDING_NOISE * (1 + abs(scores.mean())) else 0
    slope = max(fitted, _SMALLEST_SLOPE / max(spread, 1e-3))
    return matching_intercept(slope * scores, float(y.mean())), float(slope)


def matching_intercept(log_odds: Floats, prevalence: float) -> float:
    """What to add to log odds so that the mean probability is the prevalence."""
    low, high = -log_odds.max() - 40, -log_odds.min() + 40
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if expit(middle + log_odds).mean() < prevalence else (low, middle)
    return float(low)


def recalibrate_classes(scores: Floats, y: Floats) -> tuple[Floats, float]:
    """As `recalibrate`, for a column of scores a class: a shift for each, and one positive slope for all."""
    from scipy.optimize import minimize

    truth = y[:, None] == np.arange(scores.shape[1])
    counts = truth.sum(axis=0)
    doubt = (truth @ (1 / (counts + 2)))[:, None]
    targets = (1 - doubt) * truth + doubt * counts / len(y)
    middle = scores.mean(axis=0)
    spread = max(float((scores - middle).std(axis=1).mean()), 1e-3)
    x = (scores - middle) / spread

    def loss(line: Floats) -> tuple[float, Floats]:
        logits = line[:-1] + line[-1] * x
        excess = softmax(logits) - targets
        value = np.logaddexp.reduce(logits, axis=1).sum() - (targets * logits).sum()
        return value, np.append(excess.sum(axis=0), (excess * x).sum())

    start, bounds = (
        np.append(np.log(counts + 0.5), 1),
        [(None, None)] * len(counts) + [(_SMALLEST_SLOPE, None)],
    )
    line = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x
    slope = float(line[-1] / spread)
    return line[:-1] - slope * middle, slope


def best_threshold(probabilities: Floats, y: Floats, metric: str) -> float:
    """The cut, midway between two neighbouring probabilities, with the best "f1" or balanced accuracy."""
    levels, level_of = np.unique(probabilities, return_inverse=True)
    if len(levels) == 1:
        return float(y.mean())
    true_positives = y.sum() - np.cumsum(np.bincount(level_of, y))[:-1]
    false_positives = (1 - y).sum() - np.cumsum(np.bincount(level_of, 1 - y))[:-1]
    if metric == "f1":
        merit = true_positives / (true_positives + false_positives + y.sum())
    else:
        merit = true_positives / y.sum() - false_positives / (1 - y).sum()
    best = np.flatnonzero(merit >= merit.max() - 1e-12)
    return float(levels[best[len(best) // 2] :][:2].mean())
