"""A sum of single effects on a ridge background, fitted by updating each effect in turn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.sieve.background import Background
from pathsieve.sieve.candidates import Candidates, Effect, Scorer

_MOST_EFFECTS = 10
_MOST_SWEEPS = 12
_PRESENT = 0.75  # an effect this probable, from one half beforehand, is followed by a search for another
_SETTLED = 1e-4  # the mean squared change in an effect's fitted values, against the noise


@dataclass(frozen=True, eq=False)
class Sieved:
    effects: list[Effect]
    diffuse: float  # the share of the outcome's variance that the background genes explain


def sieve(candidates: Candidates, outcome: Floats) -> Sieved:
    """Effects are added for as long as the last one is probably present."""
    axes = candidates.axes
    residual = axes.standardized(outcome)
    scorer = Scorer(candidates, Background.alone(axes, residual))
    effects: list[Effect] = []
    for _ in range(_MOST_SWEEPS):
        earlier, effects, change = effects, [], 0.0
        while earlier or not effects or (_is_present(effects[-1]) and len(effects) < _MOST_EFFECTS):
            before = earlier.pop(0).fitted if earlier else 0.0
            effect = scorer.effect(residual + before)
            residual += before - effect.fitted
            change = max(change, float(np.mean(np.square(effect.fitted - before))))
            effects.append(effect)
        squares = axes.squares(residual[None])[0] + sum(effect.uncertainty for effect in effects)
        background = Background.fitted(axes, squares)
        if not background.resembles(scorer.background):
            scorer = Scorer(candidates, background)
        elif len(effects) == 1 or change * background.precisions[-1] < _SETTLED:
            break
    return Sieved(effects, background.diffuse)


def _is_present(effect: Effect) -> bool:
    return bool(effect.probabilities.sum() > _PRESENT)
