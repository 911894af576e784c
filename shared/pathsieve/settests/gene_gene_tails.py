"""Null distributions for sets of pairs, each with a floor that needs no eigenvalues.

SKAT's chi-square mixture takes the residual variance as known. An estimated variance fixes the residuals'
length, and a set with about as many pairs as samples then varies far less than the mixture says: its
p-values are much too large. Given `freedom`, the residuals' squared length, these functions allow for that.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, gammaincc

from pathsieve.base.arrays import Floats
from pathsieve.settests.mixture import log_tail

# Steps of the integral, in widths of its peak: even at first, and growing past `_EVEN_REACH`.
_STEP, _EVEN_REACH, _NODES_AT_ONCE, _MOST_NODES = 0.2, 40.0, 48, 4800


def log_set_tail(eigenvalues: Floats, statistic: float, freedom: float | None) -> float:
    """Natural log of the p-value."""
    if freedom is None or not len(eigenvalues) or statistic <= 0:
        return float(log_tail(eigenvalues, np.array([statistic]))[0])
    # Q / e'e passes a ratio c exactly when sum (eigenvalue - c) chi2_1, over all dimensions, passes 0.
    weights = np.append(eigenvalues, 0.0) * (freedom / statistic) - 1
    counts = np.append(np.ones(len(eigenvalues)), max(freedom - len(eigenvalues), 0))
    if weights @ counts <= 0:
        return _log_chance_positive(weights, counts)
    return float(np.log1p(-np.exp(_log_chance_positive(-weights, counts))))


def log_tail_floor(statistics: Floats, total: float, squares: float, freedom: Floats | None) -> Floats:
    """A floor under each log p-value, from the sums of the eigenvalues and of their squares.

    Of all spectra with these sums, equal eigenvalues give the least skew and the lightest far tail: a
    scaled chi-square, or a beta. Nearer the mean another tail can be about half of it, hence the third.
    """
    tail = np.ones(len(statistics))
    if total > 0 and squares > 0:
        eigenvalue, count = float(squares) / float(total), float(total) ** 2 / float(squares)
        scaled = np.maximum(statistics, 0).astype(float) / eigenvalue
        if freedom is None:
            tail = gammaincc(count / 2, scaled / 2)
        else:
            tail = betainc(
                np.maximum(freedom - count, 1e-9) / 2, count / 2, np.maximum(1 - scaled / freedom, 0)
            )
    return np.log(tail / 3, out=np.full(len(tail), -np.inf), where=tail > 1e-300)


def _log_chance_positive(weights: Floats, counts: Floats) -> float:
    """log P(sum of weight * chi2(count) > 0): its transform, inverted up the line through the saddlepoint."""
    weights, shapes = weights[counts > 0], counts[counts > 0] / 2
    rates = weights / weights.max(initial=1e-9)  # the transform branches at 1, or later if only by rounding

    def slope(t: float) -> float:
        return float(shapes @ (rates / (1 - rates * t)) - 1 / t)

    edge = 1 - 1e-9
    centre = brentq(slope, 1e-12, edge, xtol=1e-10) if slope(edge) > 0 else edge
    tilted = rates / (1 - rates * centre)
    width = (shapes @ tilted**2 + centre**-2) ** -0.5
    integral = 0.5
    for start in range(1, _MOST_NODES, _NODES_AT_ONCE):
        along = np.arange(start, start + _NODES_AT_ONCE) * (_STEP / _EVEN_REACH)
        heights = width * _EVEN_REACH * np.sinh(along)
        turns = np.outer(heights, tilted)
        transform = np.exp(1j * (np.arctan(turns) @ shapes) - np.log1p(turns**2) @ shapes / 2)
        terms = transform * np.cosh(along) / (1 + 1j * heights / centre)
        integral += terms.real.sum()
        if abs(terms[-1]) < 1e-9:
            break
    area = max(integral, 1e-9) * width * _STEP / (np.pi * centre)
    return float(np.log(area) - shapes @ np.log1p(-rates * centre))
