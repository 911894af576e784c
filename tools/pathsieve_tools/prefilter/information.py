"""Nearest-neighbour estimates of mutual information, on sorted columns in place of search trees."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel, subroutine

_NEIGHBORS = 3
_MOST_LEVELS = 4  # three genotypes and the value that fills their gaps


def with_classes(values: Floats, positive: Mask, rng: np.random.Generator) -> Floats:
    """Ross's estimate for each row of `values`; a feature with a few distinct values is simply counted."""
    jittered = _jittered(values, rng)
    first, second = np.sort(jittered[:, positive]), np.sort(jittered[:, ~positive])
    estimates = _ross(np.ascontiguousarray(first), np.ascontiguousarray(second), _digammas(len(positive)))
    leading = np.sort(values[:, :64])
    for row in np.flatnonzero(np.count_nonzero(np.diff(leading), axis=1) < _MOST_LEVELS):
        levels, level_of = np.unique(values[row], return_inverse=True)
        if len(levels) <= _MOST_LEVELS:
            joint = np.bincount(2 * level_of + positive, minlength=2 * len(levels)).reshape(-1, 2) / len(
                positive
            )
            independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
            estimates[row] = joint[joint > 0] @ np.log(joint[joint > 0] / independent[joint > 0])
    return np.maximum(estimates, 0)


def with_numbers(values: Floats, y: Floats, rng: np.random.Generator) -> Floats:
    """The first estimate of Kraskov, Stögbauer and Grassberger for each row of `values`."""
    outcome = _jittered(y[None, :], rng)[0]
    order = np.argsort(outcome)
    features = np.ascontiguousarray(_jittered(values, rng)[:, order])
    return np.maximum(_kraskov(features, np.sort(features), outcome[order], _digammas(len(y))), 0)


def _jittered(values: Floats, rng: np.random.Generator) -> Floats:
    """Standardised, with noise too small to do anything but break ties."""
    result = values - values.mean(axis=1, keepdims=True)
    result /= np.maximum(np.sqrt(np.einsum("ij,ij->i", result, result) / values.shape[1]), 1e-300)[:, None]
    result += 1e-9 * rng.random(values.shape)
    return result


def _digammas(largest: int) -> Floats:
    """The digamma function at 1 to `largest`, indexed by its argument."""
    return np.concatenate([[0, 0], np.cumsum(1 / np.arange(1, largest))]) - np.euler_gamma


@kernel
def _ross(first: Floats, second: Floats, digamma: Floats) -> Floats:
    estimates = np.zeros(len(first))
    n = first.shape[1] + second.shape[1]
    for j in range(len(first)):
        total = _class_sum(first[j], second[j], digamma) + _class_sum(second[j], first[j], digamma)
        estimates[j] = digamma[n] + total / n
    return estimates


@kernel
def _class_sum(own: Floats, other: Floats, digamma: Floats) -> float:
    """Over one sorted class: how many of the other class lie nearer than each point's k-th neighbour."""
    n, k = len(own), min(_NEIGHBORS, len(own) - 1)
    if k == 0:
        return -digamma[n + len(other)]
    total, low, high = n * (digamma[k] - digamma[n]), 0, 0
    for i in range(n):
        x, radius = own[i], np.inf
        for start in range(max(i - k, 0), min(i, n - 1 - k) + 1):
            radius = min(radius, max(x - own[start], own[start + k] - x))
        # Both ends of the interval only ever move up.
        while low < len(other) and x - other[low] >= radius:
            low += 1
        while high < len(other) and other[high] - x < radius:
            high += 1
        total -= digamma[k + max(high - low, 0)]
    return total


@kernel
def _kraskov(features: Floats, ordered: Floats, y: Floats, digamma: Floats) -> Floats:
    """`y` is sorted, and `ordered` holds each feature sorted by itself."""
    count, n = features.shape
    k = min(_NEIGHBORS, n - 1)
    estimates, nearest, bounds = np.zeros(count), np.empty((_NEIGHBORS, n)), np.empty((2, n), np.uint64)
    for j in range(count):
        _find_nearest(features[j], y, nearest)
        radii = nearest[k - 1]
        total = _digamma_sum(ordered[j], features[j], radii, digamma, bounds)
        total += _digamma_sum(y, y, radii, digamma, bounds)
        estimates[j] = digamma[n] + digamma[k] - total / n
    return estimates


@subroutine
def _find_nearest(x: Floats, y: Floats, nearest: Floats) -> None:
    """Each point's distances to its three nearest, sought outwards until the sorted `y` alone is too far."""
    n = len(y)
    first, second, third = nearest[0], nearest[1], nearest[2]
    distances = np.empty(n)
    for i in range(n):
        first[i] = second[i] = third[i] = np.inf
    # Nearly every point needs these steps, so all take them together, in loops that vectorise.
    together = min(int(2 * np.sqrt(n)), n - 1)
    for step in range(1, together + 1):
        pairs, shift = np.uint64(n - step), np.uint64(step)
        for i in range(pairs):
            distances[i] = _larger(y[i + shift] - y[i], abs(x[i + shift] - x[i]))
        for end in (np.uint64(0), shift):
            for i in range(pairs):
                at = i + end
                first[at], second[at], third[at] = _inserted(distances[i], first[at], second[at], third[at])
    for i in range(n):
        best = first[i], second[i], third[i]
        for direction in (-1, 1):
            other = i + direction * (together + 1)
            while 0 <= other < n and abs(y[other] - y[i]) < best[2]:
                if abs(x[other] - x[i]) < best[2]:
                    best = _inserted(_larger(abs(y[other] - y[i]), abs(x[other] - x[i])), *best)
                other += direction
        first[i], second[i], third[i] = best


@subroutine
def _larger(a: float, b: float) -> float:
    """One instruction, where `max` also looks out for NaN."""
    return a if a > b else b


@subroutine
def _inserted(distance: float, first: float, second: float, third: float) -> tuple[float, float, float]:
    """The smallest three, in order."""
    past_first, past_second = _larger(distance, first), _larger(distance, second)
    return (
        distance if distance < first else first,
        past_first if past_first < second else second,
        past_second if past_second < third else third,
    )


@subroutine
def _digamma_sum(ordered: Floats, centers: Floats, radii: Floats, digamma: Floats, bounds: Ints) -> float:
    """Of how many values lie strictly within each center's radius, by bisecting for all centers in step."""
    n, low, high = len(ordered), bounds[0], bounds[1]
    for i in range(n):
        low[i] = high[i] = 0
    left = n + 1
    while left > 1:
        half, probe = np.uint64(left // 2), np.uint64(left // 2 - 1)
        for i in range(n):
            low[i] += half * np.uint64(centers[i] - ordered[low[i] + probe] >= radii[i])
            high[i] += half * np.uint64(ordered[high[i] + probe] - centers[i] < radii[i])
        left -= left // 2
    total = 0.0
    for i in range(n):
        total += digamma[high[i] - low[i] if high[i] > low[i] else np.uint64(1)]
    return total
