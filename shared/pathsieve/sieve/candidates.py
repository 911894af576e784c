"""What one effect may be, and a search of all those candidates for the few that are worth a close look."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.background import Axes, Background
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.kernels import blocks_of
from pathsieve.sieve.shortlists import EFFECT_VARIANCES, Directions, Shortlist, damping, joined, log_sum

_PRODUCTS_PRIOR = 0.1
_LISTED_TERMS = 200
_RECHECKED_SPANS = 256
_NEGLIGIBLE = 8.0  # in log odds, below the best


class Candidates:
    """First the terms: every gene and set's mean, alone and then times each covariate. Then the spans,
    in which a set's genes have independent effects.
    """

    def __init__(self, cohort: Cohort, axes: Axes, shares: Floats) -> None:
        self.cohort, self.axes = cohort, axes
        self._log_priors = np.log(_priors(cohort, shares) / len(EFFECT_VARIANCES)).astype(np.float32)
        self._sizes = np.diff(cohort.sets.indptr).astype(np.float32)
        columns, products = cohort.columns, np.square(cohort.moderators[1:])
        self.squares = np.empty((len(columns), len(axes.spectrum)), np.float32)
        self._product_squares = np.empty((len(products), len(columns)), np.float32)
        for span in blocks_of(columns):
            self.squares[span] = axes.squares(columns[span])
            if len(products):
                self._product_squares[:, span] = products @ np.square(columns[span]).T
        self._spans: dict[int, tuple[Background, Directions]] = {}

    def shortlist(self, residual: Floats, background: Background, most_spans: int) -> Shortlist:
        """One product scores every candidate roughly. Only a few spans then need their eigenvalues."""
        cohort, first_span = self.cohort, self.cohort.term_count
        weighted = background.weighted(residual.astype(np.float32))
        probes = cohort.moderators * weighted * damping(cohort.moderators, weighted)[:, None]
        scores = (cohort.columns @ probes.T).T.ravel()
        alone = self.squares @ background.precisions
        typical = np.float32(np.average(background.precisions, weights=self.axes.counts))
        information = np.concatenate([alone, typical * self._product_squares.ravel()])
        of_terms = _log_odds(self._log_priors[:first_span], np.square(scores), information, information, 1)
        terms = np.sort(_largest(of_terms, _LISTED_TERMS))

        level = max(float(of_terms.max()), 0.0)
        genes = cohort.gene_count
        of_spans = self._span_odds(scores[:genes], alone[:genes], background, level - _NEGLIGIBLE)
        spans = np.sort(_largest(of_spans, most_spans))
        spans = spans[of_spans[spans] > 0.7 * of_spans.max(initial=level) - _NEGLIGIBLE]
        vectors = cohort.terms(terms)
        return Shortlist.of(
            np.concatenate([of_terms, of_spans]),
            np.concatenate([terms, first_span + spans]),
            self._log_priors,
            [Directions(vectors, self.axes.squares(vectors)), *(self._span(i, background) for i in spans)],
            cohort.factors(terms)[0],
            cohort.moderators,
        )

    def renewed(self, shortlist: Shortlist, background: Background) -> Shortlist:
        """The same candidates. Spans whose directions suit an earlier background would overshoot."""
        terms = len(shortlist.term_moderators)
        spans = [self._span(i, background) for i in shortlist.numbers[terms:] - self.cohort.term_count]
        if all(new is old for new, old in zip(spans, shortlist.spans, strict=True)):
            return shortlist
        parts = [Directions(*(each[:terms] for each in shortlist.directions)), *spans]
        return replace(shortlist, directions=joined(parts), spans=spans)

    def _span_odds(self, scores: Floats, information: Floats, background: Background, bar: float) -> Floats:
        """Taking a set's genes as uncorrelated counts their shared signal many times over. For those that
        pass the bar so, the information along the scores themselves gives a lower bound instead.
        """
        sets, sizes, priors = self.cohort.sets, self._sizes, self._log_priors[self.cohort.term_count :]
        squares, each = sets @ np.square(scores) / sizes, sets @ information / sizes**2
        odds = _log_odds(priors, squares, each, each, sizes)
        best = _largest(odds, _RECHECKED_SPANS)
        best = best[odds[best] > bar]
        if not len(best):
            return odds
        chosen = sets[best]
        fits = sparse.csr_array((scores[chosen.indices], chosen.indices, chosen.indptr), chosen.shape)
        along = self.axes.squares(fits @ self.cohort.genes) @ background.precisions
        along /= np.maximum(squares[best] * sizes[best] ** 2, 1e-12)
        odds = np.minimum(odds, bar)
        odds[best] = _log_odds(priors[best], squares[best], along, each[best], sizes[best])
        return odds

    def _span(self, number: int, background: Background) -> Directions:
        """A set's principal directions against the background, or against an earlier one of like shape."""
        if number not in self._spans or not background.has_shape_of(self._spans[number][0]):
            genes = self.cohort.columns[self.cohort.members(number)]
            vectors = background.uncorrelated(genes / np.sqrt(self._sizes[number]))
            self._spans[number] = background, Directions(vectors, self.axes.squares(vectors))
        return self._spans[number][1]


def _log_odds(priors: Floats, squares: Floats, along: Floats, each: Floats, rank: Floats | int) -> Floats:
    """Against no effect, for so many directions with information `each`, and `along` their scores."""
    gain = EFFECT_VARIANCES * squares / (1 + EFFECT_VARIANCES * along)
    return priors + log_sum((gain - rank * np.log(1 + EFFECT_VARIANCES * each)) / 2)


def _largest(values: Floats, count: int) -> Ints:
    return np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))


def _priors(cohort: Cohort, shares: Floats) -> Floats:
    """Genes, means and spans are equally likely kinds. Half of a gene's prior follows its assay's share.

    The candidates that a filter dropped take their prior with them, or those left would look too likely.
    """
    sets, covariates = cohort.sets.shape[0], cohort.covariates.shape[1]
    sizes = [assay.stop - assay.start for assay in cohort.assays]
    each_set = np.full(sets, 1 / max(sets, 1))
    columns = np.concatenate([np.repeat((shares + 1 / max(len(shares), 1)) / 2 / sizes, sizes), each_set])
    products = np.tile(columns, covariates) * _PRODUCTS_PRIOR / max(covariates, 1)
    priors = np.concatenate([columns, products, each_set])
    return cohort.kept_share * priors / priors.sum()
