"""The upper tail of a positive mixture of chi-squares, Q = sum_j lambda_j chi2_1, in logs.

With K the cumulant generating function of Q, the tail is the integral of exp(K(t) - t q) / (2 pi i t)
along any upward path that crosses the real axis between 0 and the first branch point; crossing left of 0
gives minus the lower tail. We take a hyperbola through the integrand's saddlepoint. Nothing cancels
there, so the relative error is the same at every depth, and the trapezoid rule converges geometrically.
"""

import math

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

# The asymptotes lie midway between the vertical and 45 degrees, past which a near-normal integrand grows.
_LEAN = math.tan(math.pi / 8)
_STEP = 0.1
_MAX_NODES = 1000
_RESCALE_AT = 1e60


def log_tail(eigenvalues: Floats, statistics: Floats) -> Floats:
    """Natural log of P(Q > q) for each q in `statistics`. With no eigenvalues it is 0."""
    return log_tail_below(eigenvalues, statistics, math.inf)


def log_tail_below(eigenvalues: Floats, statistics: Floats, cutoff: float) -> Floats:
    """As `log_tail`, but 0 wherever the result would pass `cutoff`, which spares nearly all the work."""
    descending = np.argsort(statistics)[::-1].copy()
    return _log_tails(_doubles(eigenvalues), _doubles(statistics), descending, cutoff)


def quantile(eigenvalues: Floats, log_p: float) -> float:
    """The statistic whose upper tail is exp(`log_p`)."""
    return _quantile(_doubles(eigenvalues), log_p)


def _doubles(values: Floats) -> Floats:
    """One array type, so that each kernel is compiled once."""
    return np.array(values, dtype=np.float64)


@kernel
def _log_tails(eigenvalues: Floats, statistics: Floats, descending: Ints, cutoff: float) -> Floats:
    result = np.zeros(len(statistics))
    for i in descending:
        log_p = _log_tail(eigenvalues, statistics[i])
        if log_p > cutoff:
            break
        result[i] = log_p
    return result


@kernel
def _quantile(eigenvalues: Floats, log_p: float) -> float:
    """False position with the Illinois rule: the log tail is almost straight."""
    low, low_gap = 0.0, -log_p
    high = float(2.0 * eigenvalues.sum() - 4.0 * eigenvalues.max() * log_p)  # past Chernoff's bound
    high_gap = _log_tail(eigenvalues, high) - log_p
    for _ in range(100):
        q = high - high_gap * (high - low) / (high_gap - low_gap)
        gap = _log_tail(eigenvalues, q) - log_p
        if abs(gap) < 1e-8:
            break
        if gap * high_gap < 0:
            low, low_gap = high, high_gap
        else:
            low_gap /= 2
        high, high_gap = q, gap
    return q


@kernel
def _log_tail(eigenvalues: Floats, q: float) -> float:
    if len(eigenvalues) == 0 or q <= 1e-40 * eigenvalues.max():
        return 0.0
    scale = 2.0 * float(eigenvalues.max())
    rates = 2.0 * eigenvalues / scale  # K(t) = -sum log(1 - rate t) / 2, which branches at t = 1
    q /= scale
    upper = q >= 0.5 * rates.sum()
    centre = _saddlepoint(rates, q, upper)
    log_height, curvature = -centre * q, 1.0 / centre**2
    for j in range(len(rates)):
        log_height -= 0.5 * math.log1p(-rates[j] * centre)
        rates[j] /= 1.0 - rates[j] * centre
        curvature += 0.5 * rates[j] ** 2
    log_side = log_height + math.log(_contour_integral(rates, q, centre, curvature**-0.5) / abs(centre))
    return log_side if upper else math.log1p(-math.exp(log_side))


@kernel
def _saddlepoint(rates: Floats, q: float, upper: bool) -> float:
    """Solve K'(t) = q + 1/t by guarded Newton steps. The integral is exact wherever these stop."""
    low, high = (0.0, 1.0) if upper else (-(0.5 * len(rates) + 1.0) / q, 0.0)
    t = 0.5 * (low + high)
    for _ in range(200):
        slope, curvature = -q - 1.0 / t, 1.0 / t**2
        for rate in rates:
            tilted = rate / (1.0 - rate * t)
            slope += 0.5 * tilted
            curvature += 0.5 * tilted**2
        if slope**2 < 1e-4 * curvature:
            break
        low, high = (low, t) if slope > 0 else (t, high)
        t -= slope / curvature
        if not low < t < high:
            t = 0.5 * (low + high)
    return t


@kernel
def _contour_integral(rates: Floats, q: float, centre: float, width: float) -> float:
    """Integrate along the hyperbola, relative to the integrand's height at `centre`."""
    total = 0.5
    for node in range(1, _MAX_NODES):
        growth = math.exp(node * _STEP)
        cosh, sinh = 0.5 * (growth + 1.0 / growth), 0.5 * (growth - 1.0 / growth)
        offset = width * complex(_LEAN * (cosh - 1.0), sinh)
        log_size, angle = _log_product(rates, offset.real, offset.imag)
        size, phase = math.exp(-0.5 * log_size - q * offset.real), -0.5 * angle - q * offset.imag
        term = complex(math.cos(phase), math.sin(phase)) * complex(cosh, -_LEAN * sinh) * centre
        total += size * (term / (centre + offset)).real
        if size < 1e-13:
            break
    return total * width * _STEP / math.pi


@kernel
def _log_product(rates: Floats, x: float, y: float) -> tuple[float, float]:
    """sum log(1 - rate (x + iy)) for y > 0, from one product whose clockwise turns are counted."""
    real, imag, log_size, turns = 1.0, -0.0, 0.0, 0
    for rate in rates:
        a, b = 1.0 - rate * x, -rate * y
        was_below = imag <= 0
        real, imag = real * a - imag * b, real * b + imag * a
        turns += was_below and imag > 0
        size = abs(real) + abs(imag)
        if not 1.0 / _RESCALE_AT < size < _RESCALE_AT:
            real, imag, log_size = real / size, imag / size, log_size + math.log(size)
    return log_size + 0.5 * math.log(real**2 + imag**2), math.atan2(imag, real) - 2.0 * math.pi * turns
