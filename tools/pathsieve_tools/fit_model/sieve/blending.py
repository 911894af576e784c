"""Fit the members in each inner fold and on all rows, and add them up to one equation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.base.parallel import thread_stream
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Fold, Part, Problem
from pathsieve.sieve import (
    MEMBERS,
    Baseline,
    Cohort,
    Evidence,
    Slopes,
    Stack,
    findings,
    ridge_path,
    stacked,
)
from pathsieve_tools.fit_model.sieve.layout import Layout
from pathsieve_tools.fit_model.sieve.response import Response
from pathsieve_tools.fit_model.sieve.tables import finding_in_words, tables_of

_ENOUGH_SAMPLES, _ENOUGH_OF_EACH = 1500, 100
_HOPELESS = 10.0  # in one fold's log likelihood, below its best
_MOST_CELLS_IN_THREADS = 2**25  # each fold copies its rows, so a larger cohort leaves the threads to BLAS


def blended(problem: Problem, context: Context, members: Sequence[str]) -> Fit:
    problem = replace(problem, folds=_enough_folds(problem))
    layout = Layout(problem.train)
    cohort = layout.cohort()
    response = Response.of(problem, cohort.covariates)
    learner = _Learner(response, members, int(context.rng.integers(2**32)))
    threads = context.threads if cohort.columns.size <= _MOST_CELLS_IN_THREADS else 1
    runs = thread_stream(lambda fold: learner.validated(fold, cohort), problem.folds, threads)
    held_out = list(context.progress(runs, len(problem.folds), "fold"))
    stack = _weighed(problem, response, members, held_out)

    final = learner.trained(cohort, problem.train)
    equation = Slopes.summed(
        weighted
        for weights, path in zip(stack.weights, final.paths, strict=True)
        for weighted in zip(weights[weights > 0], path(response.scales[weights > 0]), strict=True)
    )
    coefficients, pairs = layout.coefficients(equation)
    intercept = response.center + response.unit * (final.intercept + equation.fixed[0])
    evidence = learner.independent(final.evidence, cohort, problem.train)
    found = [findings(evidence.cohort, each.reviewed(), layout.pathway_of_set) for each in evidence.sieves]
    tables = tables_of(found, layout, problem.classes if response.outputs > 1 else ())
    weights = dict(zip(members, stack.member_weights.tolist(), strict=True))
    return Fit(
        state={
            "intercept": intercept if response.outputs > 1 else float(intercept[0]),
            "coefficients": response.scores(response.unit * coefficients),
        },
        validation=[
            response.scores(response.center + response.unit * fold.blended(stack)) for fold in held_out
        ],
        chosen=weights if len(members) > 1 else {},
        tuning=_tuning(members, response, stack, sum(len(fold.validation.y) for fold in problem.folds)),
        pairs=pairs,
        tables=tables,
        finding=finding_in_words(tables["credible-groups"]),
    )


@dataclass(frozen=True, eq=False)
class _Trained:
    intercept: Floats  # with the covariates alone; the members' equations add to it
    paths: Sequence[Callable[[Floats], Iterator[Slopes]]]  # each member's fits at some scales
    evidence: Evidence


@dataclass(frozen=True, eq=False)
class _HeldOut:
    intercept: Floats
    predictors: Floats  # less the intercept; by member, sample, scale and class

    def blended(self, stack: Stack) -> Floats:
        return self.intercept + np.einsum("ms,mnsk->nk", stack.weights, self.predictors)


@dataclass(frozen=True)
class _Learner:
    response: Response
    members: Sequence[str]
    seed: int

    def trained(self, cohort: Cohort, part: Part) -> _Trained:
        """Synthetic rows help to fit the equation, but are no evidence of which genes matter."""
        baseline, evidence = self._baseline(cohort, part.y), self._evidence(cohort, part, part.is_real)
        priors = (MEMBERS[name].prior(evidence) for name in self.members)
        paths = [partial(ridge_path, cohort, baseline, prior) for prior in priors]
        return _Trained(baseline.fixed[0], paths, evidence)

    def validated(self, fold: Fold, whole: Cohort) -> _HeldOut:
        if fold.rows is None:
            layout = Layout(fold.train)
            cohort = layout.cohort()
            genes, covariates = layout.split(fold.validation.read(dtype=np.float32))
        else:
            cohort = whole.take(fold.rows[0])
            genes, covariates = whole.genes.take(fold.rows[1], axis=1).T, whole.covariates[fold.rows[1]]
        trained = self.trained(cohort, fold.train)
        likelihood = self.response.likelihood(fold.validation.y)

        def predictors(path: Iterator[Slopes]) -> Floats:
            """Large scales are the slowest to fit. Past a hopeless one, its predictions stand for theirs."""
            made, losses = [], []
            for slopes in path:
                made.append(slopes.predict(genes, covariates))
                losses.append(self.response.misfit(likelihood, trained.intercept + made[-1])[0])
                if losses[-1] > min(losses) + _HOPELESS:
                    break
            return np.stack(made + made[-1:] * (len(self.response.scales) - len(made)), axis=1)

        return _HeldOut(
            trained.intercept, np.array([predictors(path(self.response.scales)) for path in trained.paths])
        )

    def independent(self, evidence: Evidence, cohort: Cohort, part: Part) -> Evidence:
        """Evidence in which nobody counts twice, as probabilities need."""
        rows = part.read_independent() if part.read_independent else part.is_real
        return evidence if np.array_equal(rows, part.is_real) else self._evidence(cohort, part, rows)

    def _evidence(self, cohort: Cohort, part: Part, rows: Mask) -> Evidence:
        cohort = cohort.take(np.flatnonzero(rows))
        return Evidence(
            cohort, self._baseline(cohort, part.y[rows]).residuals, np.random.default_rng(self.seed)
        )

    def _baseline(self, cohort: Cohort, y: Floats) -> Baseline:
        return Baseline.fitted(self.response.likelihood(y), cohort.covariates, self.response.outputs)


def _enough_folds(problem: Problem) -> list[Fold]:
    """In a large cohort, the first fold or two hold out enough samples to settle a few weights."""
    for count in range(1, len(problem.folds)):
        y = np.concatenate([fold.validation.y for fold in problem.folds[:count]])
        if (
            len(y) >= _ENOUGH_SAMPLES
            and np.bincount(problem.kind.strata(y, 1), minlength=2).min() >= _ENOUGH_OF_EACH
        ):
            return problem.folds[:count]
    return problem.folds


def _weighed(problem: Problem, response: Response, members: Sequence[str], held_out: list[_HeldOut]) -> Stack:
    """Held-out rows are real, so a sampler's change to the classes' balance is undone for them."""
    y = np.concatenate([fold.validation.y for fold in problem.folds])
    intercepts = [
        own.intercept + response.balance(y) - response.balance(fold.train.y)
        for own, fold in zip(held_out, problem.folds, strict=True)
    ]
    offsets = np.repeat(intercepts, [len(fold.validation.y) for fold in problem.folds], axis=0)
    likelihood = response.likelihood(y)
    return stacked(
        np.concatenate([own.predictors for own in held_out], axis=1),
        lambda predictor: response.misfit(likelihood, offsets + predictor),
        response.relative_scales,
        np.array([MEMBERS[name].trust for name in members]),
    )


def _tuning(members: Sequence[str], response: Response, stack: Stack, samples: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "member": np.repeat(members, len(response.scales)),
            "prior_variance": np.tile(response.scales, len(members)),
            "loss": 2 * stack.losses.ravel() / samples,
            "weight": stack.weights.ravel(),
        }
    )
