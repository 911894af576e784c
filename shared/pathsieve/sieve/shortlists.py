"""The exact posterior of one effect, among the candidates that a search has left."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.background import Background

EFFECT_VARIANCES = np.array([[0.01], [0.03], [0.1], [0.3]], np.float32)  # as shares of the outcome's


class Directions(NamedTuple):
    """Vectors among the samples, whose sizes are independent both before and after seeing the outcome."""

    vectors: Floats
    squares: Floats  # as `Axes.squares` gives them


@dataclass(frozen=True, eq=False)
class Effect:
    """A posterior. The first two arrays have a value for each candidate on the shortlist."""

    shortlist: Shortlist
    chances: Floats
    moments: Floats  # its chance times the expected square of its size
    log_total: float  # of the odds of all candidates and of there being no effect
    fitted: Floats  # the expected effect on each sample
    uncertainty: Floats  # its variance, as `Axes.squares` gives it

    @property
    def presence(self) -> float:
        return float(-np.expm1(-self.log_total))

    def probabilities(self) -> Floats:
        """For every candidate."""
        probabilities = np.exp(self.shortlist.unlisted.astype(float) - self.log_total)
        probabilities[self.shortlist.numbers] = self.chances
        return probabilities


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Terms, with one direction each, and then spans. All other candidates keep their rough odds."""

    numbers: Ints
    log_priors: Floats
    directions: Directions
    spans: list[Directions]  # the last of `directions`, span by span
    starts: Ints  # each candidate's first direction
    term_moderators: Ints
    moderators: Floats
    unlisted: Floats  # log odds for every candidate, and minus infinity for those listed
    log_rest: float  # of their odds, with those of there being no effect

    @classmethod
    def of(
        cls,
        log_odds: Floats,
        numbers: Ints,
        log_priors: Floats,
        parts: list[Directions],
        term_moderators: Ints,
        moderators: Floats,
    ) -> Shortlist:
        """`parts` holds all the terms' directions, then each span's."""
        sizes = [1] * len(term_moderators) + [len(part.vectors) for part in parts[1:]]
        log_odds[numbers] = -np.inf
        rest = float(log_sum(np.append(log_odds, np.float32(0))))
        starts = np.cumsum(sizes) - sizes
        return cls(
            numbers,
            log_priors[numbers],
            joined(parts),
            parts[1:],
            starts,
            term_moderators,
            moderators,
            log_odds,
            rest,
        )

    def effect(self, residual: Floats, background: Background) -> Effect:
        """`residual` is what the other effects leave of the outcome."""
        (vectors, squares), terms = self.directions, len(self.term_moderators)
        weighted = background.weighted(residual.astype(np.float32))
        scores = (vectors @ weighted).astype(float)
        scores[:terms] *= damping(self.moderators, weighted)[self.term_moderators]
        inflation = 1 + EFFECT_VARIANCES * (squares @ background.precisions)
        variances = EFFECT_VARIANCES / inflation
        means = variances * scores
        log_odds = (
            self.log_priors + np.add.reduceat(means * scores - np.log(inflation), self.starts, axis=1) / 2
        )
        log_total = float(np.logaddexp(log_sum(log_odds.ravel()), self.log_rest))
        posterior = _exp(log_odds - log_total)
        weights = np.repeat(posterior, np.diff(self.starts, append=len(scores)), axis=1)
        moments = (weights * (variances + means**2)).sum(axis=0).astype(np.float32)
        fitted = (weights * means).sum(axis=0).astype(np.float32) @ vectors
        return Effect(
            self,
            posterior.sum(axis=0),
            np.add.reduceat(moments, self.starts),
            log_total,
            fitted,
            np.maximum(moments @ squares - background.axes.squares(fitted[None])[0], 0),
        )


def joined(parts: list[Directions]) -> Directions:
    return Directions(*map(np.concatenate, zip(*parts, strict=True)))


def damping(moderators: Floats, weighted: Floats) -> Floats:
    """Where the noise grows with a covariate, its products' scores spread too widely. This undoes that."""
    squares = np.square(moderators)
    noise = squares @ np.square(weighted) / squares.sum(axis=1).clip(1e-12)
    return 1 / np.sqrt(np.maximum(noise / max(noise[0], 1e-12), 1))


def log_sum(logs: Floats) -> Floats:
    """The logarithm of a sum over the first axis. scipy's takes several times as long."""
    top = logs.max(axis=0)
    return top + np.log(_exp(logs - top).sum(axis=0))


def _exp(logs: Floats) -> Floats:
    return np.exp(np.maximum(logs, -50))  # subnormal numbers would slow every later product
