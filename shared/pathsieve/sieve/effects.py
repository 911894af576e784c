"""A sum of single effects on a ridge background, fitted by updating each effect in turn."""

from __future__ import annotations

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.sieve.background import Background
from pathsieve.sieve.candidates import Candidates
from pathsieve.sieve.shortlists import Effect, Shortlist

_MOST_EFFECTS = 10
_MOST_SWEEPS = 8
_PRESENT = 0.75  # an effect this probable, from one half beforehand, is followed by a search for another
_SETTLED = 1e-3  # the mean squared change in an effect's fitted values, against the noise
_SPANS_IN_SEARCH, _SPANS_IN_REVIEW = 6, 30


class Sieve:
    """Effects are added for as long as the last one is probably present."""

    def __init__(self, candidates: Candidates, outcome: Floats) -> None:
        self._candidates, self._residual = candidates, candidates.axes.standardized(outcome)
        self.background = Background.alone(candidates.axes, self._residual)
        self.effects: list[Effect] = []
        if candidates.cohort.gene_count and self._residual.any():
            self._grow()

    def reviewed(self) -> list[Effect]:
        """The effects after each is sought again among all candidates, now that the others are known."""
        for number, effect in enumerate(self.effects):
            without = self._residual + effect.fitted
            self._update(number, self._candidates.shortlist(without, self.background, _SPANS_IN_REVIEW))
        if len(self.effects) > 1:
            self._settle()
        return self.effects

    def _grow(self) -> None:
        while len(self.effects) < _MOST_EFFECTS:
            shortlist = self._candidates.shortlist(self._residual, self.background, _SPANS_IN_SEARCH)
            self.effects.append(shortlist.effect(self._residual, self.background))
            self._residual -= self.effects[-1].fitted
            self._settle()
            if self.effects[-1].presence < _PRESENT:
                break

    def _settle(self) -> None:
        """Fit the background to the expected squared residuals, then each effect to the others' residual."""
        axes = self._candidates.axes
        for _ in range(_MOST_SWEEPS):
            squares = axes.squares(self._residual[None])[0] + sum(each.uncertainty for each in self.effects)
            earlier, self.background = self.background, Background.fitted(axes, squares)
            change = max(self._update(number, each.shortlist) for number, each in enumerate(self.effects))
            if self.background.resembles(earlier) and change * self.background.precisions[-1] < _SETTLED:
                break

    def _update(self, number: int, shortlist: Shortlist) -> float:
        before, shortlist = self.effects[number].fitted, self._candidates.renewed(shortlist, self.background)
        self.effects[number] = shortlist.effect(self._residual + before, self.background)
        change = self.effects[number].fitted - before
        self._residual -= change
        return float(np.mean(np.square(change)))
