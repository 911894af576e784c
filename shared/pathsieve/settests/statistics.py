"""Tests of one set, from its scores and their covariance: SKAT, burden and SKAT-O.

`scores` has a row for each weighted column of the set and a column for each vector of residuals.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.compiled import kernel
from pathsieve.settests.mixture import log_tail, log_tail_below, quantile

# From scores and a cutoff to log p-values, which may be left at 0 above the cutoff.
SetTest: TypeAlias = Callable[[Floats, float], Floats]
# From a set's whitened columns, as rows, to its test.
Method: TypeAlias = Callable[[Floats], SetTest]

# Correlations between effects that SKAT-O tries; 1 itself would make its integrand singular.
_CORRELATIONS = np.array([0.0, 0.01, 0.04, 0.09, 0.25, 0.5, 0.999])
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(48)


def mixture_weights(covariance: Floats) -> Floats:
    """The eigenvalues of a covariance or kernel matrix, without those that are only rounding."""
    eigenvalues = _eigenvalues(np.ascontiguousarray(covariance, dtype=np.float64))
    return eigenvalues[eigenvalues > 1e-10 * eigenvalues.max(initial=0.0)]


@kernel
def _eigenvalues(symmetric: Floats) -> Floats:
    """numpy's own holds the GIL on matrices of this size, so threads would not help."""
    return np.linalg.eigvalsh(symmetric)


def skat(whitened: Floats) -> SetTest:
    """The sum of squared scores (Wu et al. 2011). `whitened` holds the set's columns as rows."""
    tall = whitened.shape[0] > whitened.shape[1]
    eigenvalues = mixture_weights(whitened.T @ whitened if tall else whitened @ whitened.T)
    return lambda scores, cutoff: log_tail_below(eigenvalues, np.square(scores).sum(axis=0), cutoff)


def burden(whitened: Floats) -> SetTest:
    """The squared sum of scores, for effects that share a direction."""
    total = whitened.sum(axis=0, keepdims=True)
    test = skat(total if _has_burden(whitened) else total[:0])
    return lambda scores, cutoff: test(scores.sum(axis=0, keepdims=True), cutoff)


def skat_o(whitened: Floats) -> SetTest:
    """The best mix of SKAT and burden, corrected for the search (Lee, Wu and Lin 2012)."""
    if not _has_burden(whitened):
        return skat(whitened)
    covariance = whitened @ whitened.T
    size, totals = len(covariance), covariance.sum(axis=1)
    along_burden = np.outer(totals, totals) / totals.sum()
    rest = covariance - along_burden
    if np.trace(rest) < 1e-9 * np.trace(covariance):
        return skat(whitened)

    def mixed(correlation: float) -> Floats:
        own = np.sqrt(1 - correlation)
        shared = (np.sqrt(1 - correlation + size * correlation) - own) / size
        cross = own * shared * np.add.outer(totals, totals)
        return mixture_weights(own**2 * covariance + cross + shared**2 * totals.sum())

    spectra, rest_spectrum = [mixed(correlation) for correlation in _CORRELATIONS], mixture_weights(rest)
    slopes = _CORRELATIONS * totals.sum() + (1 - _CORRELATIONS) * np.trace(along_burden)
    rest_variance = 2 * np.square(rest_spectrum).sum()
    narrowing = np.sqrt(rest_variance / (rest_variance + 4 * abs(np.vdot(along_burden, rest))))

    def corrected(smallest: float) -> float:
        """Integrate, over the burden's normal score, the chance that the rest passes some mix's quantile."""
        from scipy.special import log_ndtr

        quantiles = np.array([quantile(spectrum, smallest) for spectrum in spectra])
        edge = np.sqrt((quantiles / slopes).min())
        z = edge * (_NODES + 1) / 2
        room = ((quantiles - np.outer(z**2, slopes)) / (1 - _CORRELATIONS)).min(axis=1)
        passes = log_tail(rest_spectrum, (room - rest_spectrum.sum()) * narrowing + rest_spectrum.sum())
        inside = passes - z**2 / 2 + np.log(_NODE_WEIGHTS * edge / np.sqrt(2 * np.pi))
        log_p = np.logaddexp(np.logaddexp.reduce(inside), np.log(2) + log_ndtr(-edge))
        return float(np.clip(log_p, smallest, min(smallest + np.log(len(spectra)), 0.0)))

    def test(scores: Floats, cutoff: float) -> Floats:
        squares, square_of_sum = np.square(scores).sum(axis=0), np.square(scores.sum(axis=0))
        each = [
            log_tail_below(spectrum, (1 - correlation) * squares + correlation * square_of_sum, cutoff)
            for spectrum, correlation in zip(spectra, _CORRELATIONS, strict=True)
        ]
        return np.array([corrected(smallest) if smallest < 0 else 0.0 for smallest in np.min(each, axis=0)])

    return test


def _has_burden(whitened: Floats) -> bool:
    """False when the columns cancel, so that their sum is only rounding."""
    return bool(np.square(whitened.sum(axis=0)).sum() > 1e-12 * np.square(whitened).sum())


SET_TESTS = {"skat": skat, "burden": burden, "skat-o": skat_o}
