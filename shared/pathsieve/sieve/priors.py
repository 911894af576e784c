"""The blend's members. Each is a ridge, and they differ only in which terms get the prior variance."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.background import Axes, Background
from pathsieve.sieve.candidates import Candidates
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.effects import Sieve
from pathsieve.sieve.kernels import KernelSum

_MOST_TERMS = 2000
_BEYOND_DOUBT = 25.0  # a squared z; past it, a gene's variance grows only as its squared effect does
_LEAST_EVIDENCE = 0.25
_LEAST_DIFFUSE = 0.01
_LEAST_CHANCE = 1e-3
_LEAST_PRODUCT_CHANCE = 0.05  # keeps the equation free of interactions that nothing supports


@dataclass(frozen=True, eq=False)
class Prior:
    """Variances that sum to one: for each assay's genes as a whole, and for single terms."""

    assays: Floats
    terms: Ints = field(default_factory=lambda: np.zeros(0, int))
    variances: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, assays: Floats, variances: Floats, most: int = _MOST_TERMS) -> Prior:
        """From a variance for every term, of which the largest are kept."""
        terms = np.flatnonzero(variances)
        if len(terms) > most:
            terms = np.sort(terms[np.argpartition(-variances[terms], most)[:most]])
        total = assays.sum() + variances[terms].sum() or 1.0
        return cls(assays / total, terms, variances[terms] / total)


class Evidence:
    """What some samples say of the genes. `residuals` are the covariates', with a column for each class."""

    def __init__(self, cohort: Cohort, residuals: Floats, rng: np.random.Generator) -> None:
        self.cohort, self._residuals, self._rng = cohort, residuals, rng

    @cached_property
    def shares(self) -> Floats:
        """Each assay's share of the prior variance follows what it explains alone, and not its width."""
        if len(self.cohort.kernels) == 1:
            return np.ones(1)
        gains = np.zeros(len(self.cohort.kernels))
        for assay, kernel in enumerate(self.cohort.kernels):
            axes = Axes.of(KernelSum([kernel], np.ones(1)), self.cohort.covariates, self._rng)
            for outcome in map(axes.standardized, self._residuals.T):
                gains[assay] += max(Background.alone(axes, outcome).evidence(outcome), 0) + _LEAST_EVIDENCE
        return gains / gains.sum()

    @cached_property
    def candidates(self) -> Candidates:
        cohort, kernel = self.cohort, KernelSum(self.cohort.kernels, self.shares)
        genes = cohort.gene_count and cohort.gene_count / cohort.kept_share
        return Candidates(cohort, Axes.of(kernel, cohort.covariates, self._rng, genes), self.shares)

    @cached_property
    def sieves(self) -> list[Sieve]:
        return [Sieve(self.candidates, residual) for residual in self._residuals.T]

    def squared_scores(self, against_background: bool) -> Floats:
        """Each gene's squared z for each class: given the covariates, or given the other genes too."""
        axes, genes = self.candidates.axes, self.cohort.genes
        outcomes = np.array([axes.standardized(residual) for residual in self._residuals.T], np.float32)
        precisions = np.ones((len(outcomes), len(axes.spectrum)), np.float32)
        if against_background:
            for number, outcome in enumerate(outcomes):
                background = Background.alone(axes, outcome)
                outcomes[number], precisions[number] = background.weighted(outcome), background.precisions
        information = self.candidates.squares[: len(genes)] @ precisions.T
        return np.square(genes @ outcomes.T, dtype=float) / np.maximum(information, 1e-2)


def _every_gene(evidence: Evidence) -> Prior:
    return Prior(evidence.shares)


def _associated_genes(evidence: Evidence) -> Prior:
    return _following(evidence, evidence.squared_scores(against_background=False) ** 2, _MOST_TERMS)


def _distinct_genes(evidence: Evidence) -> Prior:
    squares = evidence.squared_scores(against_background=True)
    return _following(evidence, squares * np.minimum(squares, _BEYOND_DOUBT) ** 3, _MOST_TERMS // 4)


def _following(evidence: Evidence, scores: Floats, most: int) -> Prior:
    variances = scores.mean(axis=1) * evidence.cohort.gene_variances(evidence.shares)
    return Prior.of(0 * evidence.shares, variances, most)


def _sieved_terms(evidence: Evidence) -> Prior:
    """The background, and each candidate's posterior second moment. A span's is spread over its genes."""
    cohort = evidence.cohort
    variances = np.zeros(cohort.term_count)
    for effect in (effect for sieve in evidence.sieves for effect in sieve.effects):
        for number, chance, moment in zip(
            effect.shortlist.numbers, effect.chances, effect.moments, strict=True
        ):
            if chance < (
                _LEAST_PRODUCT_CHANCE if len(cohort.columns) <= number < cohort.term_count else _LEAST_CHANCE
            ):
                continue
            if number >= cohort.term_count:
                genes = cohort.members(number - cohort.term_count)
                variances[genes] += moment / len(genes)
            else:
                variances[number] += moment
    diffuse = max(sum(sieve.background.diffuse for sieve in evidence.sieves), _LEAST_DIFFUSE)
    return Prior.of(diffuse * evidence.shares, variances)


class Member(NamedTuple):
    prior: Callable[[Evidence], Prior]
    trust: float = 1.0  # its relative weight before any held-out sample is seen


MEMBERS = {
    "ridge": Member(_every_gene, trust=2.5),  # it chooses no genes, so it loses least when signal is weak
    "associated genes": Member(_associated_genes),
    "distinct genes": Member(_distinct_genes),
    "sieve": Member(_sieved_terms),
}
