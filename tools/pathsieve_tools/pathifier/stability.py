"""Pathifier's stability step: drop the noisy components that make scores differ between subsamples."""

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve_tools.pathifier.curve import (
    MAX_ITERATIONS,
    Curve,
    Resolution,
    fit_curve,
    points_at,
    starting_segment,
)

_STABLE = 0.05
_FEWEST_CANDIDATES = 5
_SUBSAMPLE = 0.8
_MANY_ROWS = 2000  # refits are then costly, and end as soon as a curve is clearly stable
# Refits serve only to measure a spread, for which a coarse curve is enough.
_COARSE = Resolution(vertices=24, spline_intervals=12)


def draw_subsamples(is_reference: Mask, attempts: int, rng: np.random.Generator) -> Ints:
    """For each attempt, the reference rows and 80% of the others; with one class only, 80% of all."""
    always = is_reference & ~is_reference.all()
    others = np.flatnonzero(~always)
    size = max(1, int(_SUBSAMPLE * len(others)))
    drawn = rng.permuted(np.tile(others, (attempts, 1)), axis=1)[:, :size]
    return np.sort(np.hstack([np.tile(np.flatnonzero(always), (attempts, 1)), drawn]))


def fit_components(points: Floats, components: Ints, is_reference: Mask, resolution: Resolution) -> Curve:
    """Fit the curve through some columns of `points`."""
    chosen = points.take(components, axis=1)
    return fit_curve(chosen, starting_segment(chosen, is_reference), resolution, MAX_ITERATIONS)


@kernel
def _refit(
    points: Floats, is_reference: Mask, subsamples: Ints, resolution: Resolution, moments: Floats
) -> None:
    """Add each subsample's scores to its rows' count, sum and sum of squares."""
    chosen = np.empty((subsamples.shape[1], points.shape[1]))
    chosen_reference = np.empty(len(chosen), np.bool_)
    for rows in subsamples:
        for i, row in enumerate(rows):
            chosen_reference[i] = is_reference[row]
            for axis in range(points.shape[1]):
                chosen[i, axis] = points[row, axis]
        lengths = fit_curve(
            chosen, starting_segment(chosen, chosen_reference), resolution, MAX_ITERATIONS
        ).lengths
        span = lengths.max()
        for i, row in enumerate(rows):
            score = lengths[i] / span if span > 0 else 0.0
            moments[0, row] += 1
            moments[1, row] += score
            moments[2, row] += score * score


@dataclass(frozen=True)
class Search:
    """The subsamples that all pathways share, and whether every candidate is refitted in full on each."""

    subsamples: Ints
    exhaustive: bool

    def heats(self) -> list[tuple[int, int]]:
        """Pairs of (attempts so far, candidates that go on). The last heat uses every attempt."""
        attempts = len(self.subsamples)
        early = [] if self.exhaustive else [(attempts // 5, 2), (attempts // 2, 1)]
        return [heat for heat in early if heat[0] >= 10] + [(attempts, 1)]


class _Trial:
    """One choice of components, with its instability after each heat that it has run."""

    def __init__(self, components: Ints, rows: int) -> None:
        self.components = components
        self.instability: list[float] = []
        self._moments = np.zeros((3, rows))

    def run(self, points: Floats, is_reference: Mask, subsamples: Ints, resolution: Resolution) -> None:
        _refit(points.take(self.components, axis=1), is_reference, subsamples, resolution, self._moments)
        count, total, squares = self._moments[:, self._moments[0] > 1]
        variances = np.maximum(squares - total**2 / count, 0) / (count - 1)
        self.instability.append(float(np.sqrt(variances).mean()))


def stable_components(
    points: Floats, is_reference: Mask, search: Search, resolution: Resolution
) -> tuple[Ints, float]:
    """Choose the columns of `points` to keep, and give their instability: a score's mean SD over refits.

    With too few components for one to be dropped nothing is refitted, and the instability is NaN.
    """
    rows, count = points.shape
    fewest = max(int(0.8 * count), _FEWEST_CANDIDATES + 1)
    if count < fewest:
        return np.arange(count), np.nan
    least_gain = min(0.009, max(0.002, 1.5 / count))
    refit_resolution = resolution if search.exhaustive else _COARSE
    attempts, survivors = zip(*search.heats(), strict=True)
    heats = np.split(search.subsamples, attempts[:-1])

    best = _Trial(np.arange(count), rows)
    for subsamples in heats:
        best.run(points, is_reference, subsamples, refit_resolution)
        if rows >= _MANY_ROWS and best.instability[-1] < _STABLE / 2:
            break
    while len(best.components) >= fewest and best.instability[-1] > _STABLE:
        curve = fit_components(points, best.components, is_reference, resolution)
        residuals = points[:, best.components] - points_at(curve.vertices, curve.positions)
        noisiest = np.argsort(-np.square(residuals).sum(axis=0))[: max(_FEWEST_CANDIDATES, count // 10)]
        trials = [_Trial(np.delete(best.components, index), rows) for index in noisiest]
        for subsamples, going_on, to_beat in zip(heats, survivors, best.instability, strict=True):
            for trial in trials:
                trial.run(points, is_reference, subsamples, refit_resolution)
            trials.sort(key=lambda trial: trial.instability[-1])
            trials = [trial for trial in trials[:going_on] if trial.instability[-1] < to_beat]
        if not trials or best.instability[-1] - trials[0].instability[-1] < least_gain:
            break
        best = trials[0]
    return best.components, best.instability[-1]
