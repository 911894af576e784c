"""Choose single interactions, one at a time, by their scores on the residuals of a mixed model."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.outcomes import Outcome
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.products import product_scores, without

_FALSE_PAIR_RATE = 0.05  # the chance, by Bonferroni's bound, that a search of noise keeps any pair
_SHORTLIST = 100
_LOOK_AHEAD = 3
_BLOCK_ANCHORS = 256
_ROWS_PER_PAIR = 10  # fewer rows than this for each pair could not support them unpenalised


@dataclass(frozen=True)
class PairSearch:
    """Searches the products of each of the first `anchors` standardised `columns` with every later one.

    A pair is two column numbers.
    """

    columns: Floats
    anchors: int
    y: Floats
    outcome: Outcome
    covariates: Floats
    threads: int = 1

    @property
    def bar(self) -> float:
        """The |z| that a pair must pass."""
        count = self.anchors * self.columns.shape[1] - self.anchors * (self.anchors + 1) // 2
        return float(-ndtri(_FALSE_PAIR_RATE / (2 * max(count, 1))))

    def extend(self, known: Floats, factor: Floats) -> list[tuple[int, int, float]]:
        """New pairs with their z, given the products `known` and main effects with covariance `factor`."""
        found: list[tuple[int, int, float]] = []
        while (room := len(self.y) // _ROWS_PER_PAIR - known.shape[1]) > 0:
            null = self.outcome.null_model(self.y, np.hstack([self.covariates, known]), factor)
            shortlist = self._shortlist(self.outcome.loss(self.y).residuals(null.predictor))
            chosen = self._forward(null, shortlist, room) if null.converged else []
            if not chosen:
                break
            found += chosen
            products = [self.columns[:, left] * self.columns[:, right] for left, right, _ in chosen]
            known = np.column_stack([known, *products])
        return found

    def _shortlist(self, residuals: Floats) -> Ints:
        """The pairs with the largest scores A' diag(r) B, each over its own root sum of squares."""
        columns = self.columns.astype(np.float32)
        squares = columns**2
        weights = (residuals / (np.abs(residuals).max() or 1.0)).astype(np.float32)[:, None]

        def best_of(start: int) -> Floats:
            stop = min(start + _BLOCK_ANCHORS, self.anchors)
            weighted = columns[:, start:stop] * weights
            scores = (weighted.T @ columns[:, start:]) ** 2
            scores /= (weighted**2).T @ squares[:, start:] + np.finfo(np.float32).tiny
            scores[np.tril_indices(stop - start)] = 0
            top = np.argpartition(scores, max(scores.size - _SHORTLIST, 0), axis=None)[-_SHORTLIST:]
            left, right = np.unravel_index(top, scores.shape)
            return np.column_stack([left + start, right + start, scores[left, right]])

        best = np.vstack(thread_map(best_of, range(0, self.anchors, _BLOCK_ANCHORS), self.threads))
        best = best[best[:, 2] > 0]
        return best[np.argsort(-best[:, 2], kind="stable")[:_SHORTLIST], :2].astype(np.intp)

    def _forward(self, null: NullModel, pairs: Ints, room: int) -> list[tuple[int, int, float]]:
        """Regress the best pair out of the residuals and the rest, keep it if it passed the bar, and repeat.

        Strong pairs hide one another, so a few that fall short are set aside before giving up.
        """
        left, right = self.columns[:, pairs[:, 0]], self.columns[:, pairs[:, 1]]
        products, left, right = (null.whiten(part) for part in (left * right, left, right))
        # A skewed gene's products resemble the gene, so each pair is judged beyond its own two ends.
        products = without(without(products, left), without(right, left))
        rounding = 1e-9 * np.square(products).sum(axis=0) + 1e-12
        residuals, total = null.residuals[:, None], null.residuals @ null.residuals
        chosen: list[tuple[int, int, float]] = []
        for step in range(len(pairs)):
            if len(chosen) == room or step - len(chosen) > _LOOK_AHEAD:
                break
            dispersion = np.square(residuals).sum() / total if self.outcome.has_free_scale else 1.0
            z = product_scores(products, residuals, dispersion, rounding)
            best = int(np.abs(z).argmax())
            if abs(z[best]) >= self.bar:
                chosen.append((int(pairs[best, 0]), int(pairs[best, 1]), float(z[best])))
            residuals, products = (without(part, products[:, [best]]) for part in (residuals, products))
        return chosen
