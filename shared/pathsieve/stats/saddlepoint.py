"""Two-sided p-values of a logistic score, from its cumulant function (Dey and others 2017)."""

import numpy as np
from scipy import special

from pathsieve.base.arrays import Floats

_MAX_STEPS = 60
_TOLERANCE = 1e-3  # on a step, in standard errors; the error left after taking it is about its square
_LARGEST_EXPONENT = 600.0
_CONDITIONING_STEPS = 9
_SETTLED_LOG_ODDS = 0.02


def saddlepoint(
    adjusted: Floats, chance: Floats, scores: Floats, given_cases: bool = False
) -> tuple[Floats, Floats]:
    """The log p-value and the log odds ratio of each row of covariate-adjusted genotypes.

    `chance` is each sample's null probability. The saddlepoint at the observed score is also the
    maximum-likelihood effect of the adjusted genotype, with the covariates' effects held fixed.
    With `given_cases`, the number of cases is fixed too; letting it vary makes the tails too heavy.
    """
    oriented, size = adjusted * np.sign(scores)[:, None], np.abs(scores)
    tail = _upper_tail_given_cases if given_cases else _upper_tail
    (near, effect), (far, _) = tail(oriented, chance, size), tail(-oriented, chance, size)
    return np.minimum(np.logaddexp(near, far), 0), effect * np.sign(scores)


def _upper_tail(weights: Floats, chance: Floats, level: Floats) -> tuple[Floats, Floats]:
    """log P(sum of weights * (y - chance) >= level) for each row, and the saddlepoint."""
    center = weights @ chance
    slack = np.maximum(weights, 0).sum(axis=1) - center - level
    log_tail, point = np.full(len(level), -np.inf), np.full(len(level), np.inf)
    # The greatest possible score comes from one outcome, whose probability is known exactly.
    at_edge = np.abs(slack) <= 1e-7 * level
    edge = weights[at_edge]
    log_tail[at_edge] = (edge > 1e-9) @ np.log(chance) + (edge < -1e-9) @ np.log1p(-chance)

    inside = (slack > 0) & ~at_edge
    weights, target = weights[inside], (center + level)[inside]
    t = point[inside] = _solve(weights, chance, target)
    odds = _tilted_odds(weights, chance, t)
    totals = 1 + odds
    cumulant = np.log(totals).sum(axis=1) + np.log1p(-chance).sum()
    curvature = np.einsum("ij,ij,ij->i", weights, weights, odds / totals / totals)
    log_tail[inside] = _log_tail(t * target - cumulant, t * np.sqrt(curvature))
    return log_tail, point


def _upper_tail_given_cases(weights: Floats, chance: Floats, level: Floats) -> tuple[Floats, Floats]:
    """As `_upper_tail`, by the double saddlepoint (Skovgaard 1987): the intercept is tilted too.

    Newton's steps do not settle where the score is about the greatest that so many cases can give,
    and there the plain tail is used.
    """
    cases, variances, null_odds = chance.sum(), chance * (1 - chance), chance / (1 - chance)
    squares, reach, target = weights * weights, np.abs(weights).max(axis=1), weights @ chance + level
    # Start where the cumulant function's first three terms put the saddlepoint.
    second, third = squares @ variances, (squares * weights) @ (variances * (1 - 2 * chance))
    t = 2 * level / (second + np.sqrt(np.maximum(second**2 + 2 * third * level, second**2 / 4)))
    t = np.minimum(t, 4 / reach)
    shift = np.maximum(-t * t / 2 * (squares @ (variances * (1 - 2 * chance))) / variances.sum(), -1)

    log_tail, point = np.full((2, len(level)), np.nan)
    rows, part, ones = np.arange(len(level)), weights, np.ones(len(chance))
    for _ in range(_CONDITIONING_STEPS):
        totals = np.exp(part * t[:, None] + shift[:, None])
        totals *= null_odds
        totals += 1
        controls = 1 / totals
        spread = controls - controls * controls
        total = spread @ ones
        mean = np.vecdot(part, spread) / total
        curvature = np.maximum(np.vecdot(squares, spread) - total * mean**2, 1e-100)
        lacking = cases - (len(chance) - controls @ ones)
        t_step = (target - part @ ones + np.vecdot(part, controls) - mean * lacking) / curvature
        shift_step = lacking / total - mean * t_step
        move = np.abs(shift_step) + np.abs(t_step) * reach

        done = (move < _SETTLED_LOG_ODDS) & (t > 0)
        damping = np.maximum(move / 2, 1)
        # Half of Newton's decrement is what the step not yet taken would add.
        gain = t * target + shift * cases + (lacking**2 / total + curvature * t_step**2) / 2
        t, shift = t + t_step / damping, shift + shift_step / damping
        if done.any():
            cumulant = np.log(totals[done]) @ ones + np.log1p(-chance).sum()
            scaled = t * np.sqrt(curvature * total / variances.sum())
            log_tail[rows[done]], point[rows[done]] = _log_tail(gain[done] - cumulant, scaled[done]), t[done]
            rows, t, shift, part, squares, reach, target = (
                each[~done] for each in (rows, t, shift, part, squares, reach, target)
            )
        if not len(rows):
            return log_tail, point
    log_tail[rows], point[rows] = _upper_tail(part, chance, level[rows])
    return log_tail, point


def _log_tail(gain: Floats, scaled_point: Floats) -> Floats:
    """Barndorff-Nielsen's formula. Near the edge its correction has no limit, and Chernoff's bound holds."""
    w = np.sqrt(2 * gain)
    return np.minimum(special.log_ndtr(-w - np.log(scaled_point / w) / w), -gain)


def _solve(weights: Floats, chance: Floats, target: Floats) -> Floats:
    """The tilt at which the expected score is `target`, by Newton's steps kept inside a bracket."""
    variance = np.square(weights) @ (chance * (1 - chance))
    t = (target - weights @ chance) / variance
    low, high = np.zeros(len(t)), np.full(len(t), np.inf)
    rows = np.arange(len(t))
    for _ in range(_MAX_STEPS):
        here, part = t[rows], weights[rows]
        complement = 1 / (1 + _tilted_odds(part, chance, here))
        weighted = part * (1 - complement)
        excess = weighted.sum(axis=1) - target[rows]
        curvature = np.maximum(np.einsum("ij,ij,ij->i", weighted, part, complement), 1e-300)
        low[rows], high[rows] = np.where(excess < 0, here, low[rows]), np.where(excess > 0, here, high[rows])
        step = np.minimum(here - excess / curvature, 4 * here)
        is_sound = (low[rows] <= step) & (step <= high[rows])
        t[rows] = np.where(is_sound, step, (low[rows] + high[rows]) / 2)
        rows = rows[np.abs(t[rows] - here) * np.sqrt(variance[rows]) > _TOLERANCE]
        if not len(rows):
            break
    return t


def _tilted_odds(weights: Floats, chance: Floats, t: Floats) -> Floats:
    odds = weights * t[:, None]
    np.exp(np.minimum(odds, _LARGEST_EXPONENT, out=odds), out=odds)
    odds *= chance / (1 - chance)
    return odds
