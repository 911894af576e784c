"""Every kind of outcome as a likelihood, whose predictor has a column for each class or just one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.modeling import Problem
from pathsieve.outcomes import Outcome
from pathsieve.sieve.modes import Likelihood, Product

_USUAL_LOG_ODDS_VARIANCE, _USUAL_VARIANCE = 4.0, 0.7
_STEP = 4.0


@dataclass(frozen=True)
class Response:
    kind: Outcome
    outputs: int
    center: float = 0.0
    unit: float = 1.0  # of a number: the SD that the covariates leave

    @classmethod
    def of(cls, problem: Problem, covariates: Floats) -> Response:
        kind, y = problem.kind, problem.train.y
        if not kind.has_free_scale:
            return cls(kind, kind.loss(y).outputs)
        design = np.column_stack([np.ones(len(y)), covariates])
        left = y - design @ np.linalg.lstsq(design, y)[0]
        return cls(kind, 1, float(y.mean()), float(max(left.std(), 1e-2 * y.std())) or 1.0)

    @property
    def relative_scales(self) -> Floats:
        """A number can be predicted almost exactly, where classes and times run out of information."""
        return _STEP ** np.arange(-3, 7 if self.kind.has_free_scale else 4)

    @property
    def scales(self) -> Floats:
        """The prior variances to try for the genes' part of the predictor."""
        return self.relative_scales * (_USUAL_LOG_ODDS_VARIANCE if self.kind.has_classes else _USUAL_VARIANCE)

    def likelihood(self, y: Floats) -> Likelihood:
        loss = self.kind.loss((y - self.center) / self.unit)

        def linearized(predictor: Floats) -> tuple[float, Floats, Product]:
            tangent, shape = loss.at(self.scores(predictor)), predictor.shape
            return (
                len(y) * tangent.value,
                tangent.residuals.reshape(shape),
                lambda vector: tangent.curve(self.scores(vector)).reshape(shape),
            )

        return linearized

    def misfit(self, likelihood: Likelihood, predictor: Floats) -> tuple[float, Floats]:
        """Minus the log likelihood, with a number's noise at its likeliest, and the residuals."""
        value, residuals, _ = likelihood(predictor)
        if not self.kind.has_free_scale:
            return value, residuals
        noise = 2 * value / len(predictor) + 1e-12
        return len(predictor) * np.log(noise) / 2, residuals / noise

    def balance(self, y: Floats) -> Floats:
        """The intercepts that the classes' sizes alone would give."""
        if not self.kind.has_classes:
            return np.zeros(1)
        logs = np.log(np.bincount(y.astype(int), minlength=max(self.outputs, 2)) + 0.5)
        return logs - logs.mean() if self.outputs > 1 else np.diff(logs)

    def scores(self, predictor: Floats) -> Floats:
        """Without the axis of classes, if there is just one score."""
        return predictor if self.outputs > 1 else predictor[..., 0]
