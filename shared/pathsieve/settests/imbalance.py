"""Set tests of rare variants when one class is rare, after Zhao et al. (2020).

The scores are then skewed, and a normal tail is far too light. Each outlying score, and their sum, gets
the variance at which a normal tail would give its saddlepoint p-value. That is still too liberal when
several variants are skewed, so where it matters the p-value is raised to one from simulated outcomes.
"""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri_exp

from pathsieve.base.arrays import Floats
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.statistics import Method
from pathsieve.stats.saddlepoint import saddlepoint

_DRAWS_AT_ONCE = 5000
_MOST_DRAWS = 200_000
_MOST_DRAWN_CASES = 2e7
_ENOUGH_HITS = 50


def corrected_for_skew(test: Method, null: NullModel, rng: np.random.Generator) -> Method:
    """`test` for one vector of scores under a logistic `null`."""
    chance = expit(null.predictor)
    rare = np.minimum(chance, 1 - chance)
    per_outcome = np.where(chance > 0.5, -1, 1) / np.sqrt(chance * (1 - chance))
    seed = int(rng.integers(2**62))
    rounds = int(min(_MOST_DRAWS, _MOST_DRAWN_CASES / rare.sum()) / _DRAWS_AT_ONCE)

    @cache
    def outcomes(round_: int) -> sparse.csr_array:
        """Draws by samples: 1 where a sample has its less likely outcome."""
        own = np.random.default_rng([seed, round_])
        counts = own.binomial(_DRAWS_AT_ONCE, rare)
        draws = np.concatenate([own.choice(_DRAWS_AT_ONCE, count, replace=False) for count in counts])
        parts = np.ones(len(draws)), draws.astype(np.int32), np.cumsum([0, *counts], dtype=np.int32)
        return sparse.csc_array(parts, (_DRAWS_AT_ONCE, len(rare))).tocsr()

    def corrected(whitened: Floats, scores: Floats) -> Floats:
        plain = test(whitened)
        observed = float(plain(scores, 0.0)[0]) + 1e-6  # so that rounding does not break ties
        log_p = test(_widened(whitened, scores[:, 0], chance))(scores, 0.0)
        if log_p[0] < observed + 0.1:
            return log_p
        weights, hits, draws = np.ascontiguousarray((whitened * per_outcome).T), 0, 0
        for round_ in range(rounds):
            simulated = (outcomes(round_) @ weights - rare @ weights).T
            hits += int((plain(simulated, observed) <= observed).sum())
            draws += _DRAWS_AT_ONCE
            if hits >= _ENOUGH_HITS:
                break
        return np.maximum(log_p, np.log(hits / draws)) if hits else log_p

    return lambda whitened: lambda scores, cutoff: corrected(whitened, scores)


def _widened(whitened: Floats, scores: Floats, chance: Floats) -> Floats:
    each = whitened * _widening(whitened, scores, chance)[:, None]
    total = whitened.sum(axis=0, keepdims=True)
    needed = np.linalg.norm(total) * _widening(total, scores.sum(keepdims=True), chance)[0]
    reached = np.linalg.norm(each.sum(axis=0))
    return each * (needed / reached) if needed > reached > 0 else each


def _widening(whitened: Floats, scores: Floats, chance: Floats) -> Floats:
    """The factor by which each score's standard deviation must grow."""
    deviations = np.linalg.norm(whitened, axis=1)
    far = np.abs(scores) > 2 * deviations
    log_p, _ = saddlepoint(whitened[far] / np.sqrt(chance * (1 - chance)), chance, scores[far])
    equivalent = np.maximum(-ndtri_exp(log_p - np.log(2)), 1.0)
    factors = np.ones(len(scores))
    factors[far] = np.maximum(np.abs(scores[far]) / deviations[far] / equivalent, 1.0)
    return factors
