"""What one effect may be, and the posterior of one effect given a residual."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.background import Axes, Background
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.kernels import blocks_of

EFFECT_VARIANCES = np.array([[0.01], [0.03], [0.1], [0.3]], np.float32)  # as shares of the outcome's
_PRODUCTS_PRIOR = 0.1
# Less probable candidates keep a rough Bayes factor, and add nothing to the fitted values.
_NEGLIGIBLE = 2e-3
_SPANS_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class Effect:
    """The posterior of one effect. Candidates are numbered as in `Candidates`."""

    probabilities: Floats  # for each candidate; what they lack of one is the chance that there is no effect
    leading: Ints  # the candidates that are not negligible
    moments: Floats  # for each of those, its probability times the expected square of its size
    signs: Floats  # and its direction, which for a span is 0
    fitted: Floats  # the expected effect on each sample
    uncertainty: Floats  # its variance, divided as `Axes.squares` does


class Candidates:
    """First the terms: every gene and set's mean, alone and then times each covariate. Then the spans,
    in which a set's genes have independent effects.
    """

    def __init__(self, cohort: Cohort, axes: Axes, shares: Floats) -> None:
        self.cohort, self.axes = cohort, axes
        self.log_priors = np.log(_priors(cohort, shares) / len(EFFECT_VARIANCES)).astype(np.float32)
        columns, products = cohort.columns, np.square(cohort.moderators[1:])
        self.squares = np.empty((len(columns), len(axes.spectrum)), np.float32)
        self.product_squares = np.empty((len(products), len(columns)), np.float32)
        for span in blocks_of(columns):
            self.squares[span] = axes.squares(columns[span])
            if len(products):
                self.product_squares[:, span] = products @ np.square(columns[span]).T
        self._spans: dict[int, tuple[Background, _Directions]] = {}

    def terms(self, numbers: Ints) -> _Directions:
        vectors = self.cohort.terms(numbers)
        return _Directions(vectors, self.axes.squares(vectors))

    def span(self, number: int, background: Background) -> _Directions:
        """A set's principal directions against the background, or against an earlier one of like shape."""
        if number not in self._spans or not background.has_shape_of(self._spans[number][0]):
            genes = self.cohort.columns[self.cohort.members(number)]
            genes /= np.sqrt(np.float32(len(genes)))
            vectors = background.uncorrelated(genes)
            self._spans[number] = background, _Directions(vectors, self.axes.squares(vectors))
        return self._spans[number][1]


class _Directions(NamedTuple):
    """Vectors among the samples, whose sizes are independent both before and after seeing the outcome."""

    vectors: Floats
    squares: Floats


class Scorer:
    """Bayes factors against one background: rough ones for all candidates, exact ones for the leading."""

    def __init__(self, candidates: Candidates, background: Background) -> None:
        self.candidates, self.background = candidates, background
        cohort = candidates.cohort
        alone = candidates.squares @ background.precisions
        typical = np.float32(np.average(background.precisions, weights=background.axes.counts))
        terms = np.concatenate([alone, typical * candidates.product_squares.ravel()])
        # Roughly, a span's genes are uncorrelated and equally informative.
        self._sizes = np.diff(cohort.sets.indptr).astype(np.float32)
        spans = cohort.sets @ alone[: cohort.gene_count] / self._sizes**2
        inflation = 1 + EFFECT_VARIANCES * np.concatenate([terms, spans])
        ranks = np.concatenate([np.ones(len(terms), np.float32), self._sizes])
        self._slopes = EFFECT_VARIANCES / inflation / 2
        self._offsets = candidates.log_priors - ranks * np.log(inflation) / 2

    def effect(self, residual: Floats) -> Effect:
        """The posterior of one effect, if this is what the others leave of the outcome."""
        weighted = self.background.weighted(residual.astype(np.float32))
        scores = self._term_scores(weighted)
        posterior, leading = self._posterior(scores, weighted)
        terms, spans = np.split(leading, [np.searchsorted(leading, len(scores))])
        parts = [self.candidates.span(span - len(scores), self.background) for span in spans]
        owners = np.repeat(np.arange(len(leading)), [1] * len(terms) + [len(part.vectors) for part in parts])
        vectors, squares = map(np.concatenate, zip(self.candidates.terms(terms), *parts, strict=True))

        variances = 1 / (1 / EFFECT_VARIANCES + squares @ self.background.precisions)
        means = variances * np.concatenate([scores[terms], vectors[len(terms) :] @ weighted])
        weights = posterior[:, leading[owners]]
        moments = (weights * (variances + means**2)).sum(axis=0)
        fitted = (weights * means).sum(axis=0) @ vectors
        return Effect(
            posterior.sum(axis=0),
            leading,
            np.bincount(owners, moments, len(leading)),
            np.append(np.sign(scores[terms]), np.zeros(len(spans))),
            fitted,
            np.maximum(moments @ squares - self.background.axes.squares(fitted[None])[0], 0),
        )

    def _term_scores(self, weighted: Floats) -> Floats:
        cohort = self.candidates.cohort
        probes = cohort.moderators * weighted
        # Where the noise grows with a covariate, its products' scores spread more widely than they should.
        spread = np.square(probes).mean(axis=1) / np.square(cohort.moderators).mean(axis=1).clip(1e-12)
        probes /= np.sqrt(np.maximum(spread / max(spread[0], 1e-12), 1))[:, None]
        return (cohort.columns @ probes.T).T.ravel()

    def _posterior(self, scores: Floats, weighted: Floats) -> tuple[Floats, Ints]:
        """Probabilities by prior variance and candidate, and the leading candidates, all scored exactly."""
        candidates, cohort, first_span = self.candidates, self.candidates.cohort, len(scores)
        squares = np.square(scores)
        squares = np.concatenate([squares, cohort.sets @ squares[: cohort.gene_count] / self._sizes])
        log_odds = self._offsets + self._slopes * squares  # against there being no effect
        is_exact = np.zeros(len(squares), bool)
        while True:
            posterior = _normalized(log_odds)
            probabilities = posterior.sum(axis=0)
            leading = np.flatnonzero(probabilities > _NEGLIGIBLE)
            rough = leading[~is_exact[leading]]
            if not len(rough):
                return posterior, leading
            terms, spans = rough[rough < first_span], rough[rough >= first_span]
            spans = spans[np.argsort(-probabilities[spans])[:_SPANS_AT_ONCE]]
            factors = self._log_factors(candidates.terms(terms), scores[terms])
            log_odds[:, terms] = candidates.log_priors[terms] + factors
            for span in spans:
                directions = candidates.span(span - first_span, self.background)
                factors = self._log_factors(directions, directions.vectors @ weighted)
                log_odds[:, span] = candidates.log_priors[span] + factors.sum(axis=1)
            is_exact[terms] = is_exact[spans] = True

    def _log_factors(self, directions: _Directions, scores: Floats) -> Floats:
        """Log Bayes factors, by prior variance and direction."""
        inflation = 1 + EFFECT_VARIANCES * (directions.squares @ self.background.precisions)
        return (EFFECT_VARIANCES * scores**2 / inflation - np.log(inflation)) / 2


def _priors(cohort: Cohort, shares: Floats) -> Floats:
    """Genes, means and spans are equally likely kinds. Half of a gene's prior follows its assay's share.

    The candidates that a filter dropped take their prior with them, or those left would look too likely.
    """
    sets, covariates = cohort.sets.shape[0], cohort.covariates.shape[1]
    sizes = [assay.stop - assay.start for assay in cohort.assays]
    each_set = np.full(sets, 1 / max(sets, 1))
    columns = np.concatenate([np.repeat((shares + 1 / len(shares)) / 2 / sizes, sizes), each_set])
    products = np.tile(columns, covariates) * _PRODUCTS_PRIOR / max(covariates, 1)
    priors = np.concatenate([columns, products, each_set])
    return cohort.kept_share * priors / priors.sum()


def _normalized(log_odds: Floats) -> Floats:
    top = max(float(log_odds.max()), 0.0)
    odds = np.exp(np.maximum(log_odds - top, -60))  # subnormal numbers would slow every later product
    return odds / (odds.sum() + np.float32(np.exp(-top)))
