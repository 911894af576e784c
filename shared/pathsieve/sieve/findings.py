"""What the sieve's effects say of each pathway and gene."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.shortlists import Effect

COVERAGE = 0.9
LARGEST_GROUP = 25
_ONE_WAY = 0.5  # three quarters of a pathway's covariances, by size, have one sign


@dataclass(frozen=True, eq=False)
class Group:
    """The fewest pathways, or else genes, that hold most of one effect. The likeliest comes first."""

    of_pathways: bool
    members: Ints
    probabilities: Floats  # that this effect is on each
    signs: Floats  # 0 where a pathway's genes act in both directions
    moderator: int  # the covariate, from 1, if the effect is mainly a product with one; else 0


@dataclass(frozen=True, eq=False)
class Findings:
    genes: Floats  # the chance that some effect is on each
    pathways: Floats
    groups: list[Group]  # the surest first


def findings(cohort: Cohort, effects: list[Effect], pathway_of_set: Ints) -> Findings:
    """`pathway_of_set` rises. A pathway's first set is the whole, and any others are its parts by assay."""
    genes, pathways = cohort.gene_count, pathway_of_set.max(initial=-1) + 1
    of_columns = np.concatenate([np.arange(genes), genes + pathway_of_set])
    owners = np.concatenate([np.tile(of_columns, len(cohort.moderators)), genes + pathway_of_set])
    chances = np.array([np.bincount(owners, each.probabilities(), genes + pathways) for each in effects])
    chances = chances.reshape(len(effects), genes + pathways).clip(max=1)

    def sign(owner: int, moderator: int) -> float:
        """How its genes go with all that the effects credit to it, since one effect may correct another."""
        own = [owner] if owner < genes else cohort.members(int(pathway_of_set.searchsorted(owner - genes)))
        credited = chances[:, owner] @ [each.fitted for each in effects]
        covariances = cohort.columns[own] @ (cohort.moderators[moderator] * credited)
        return np.sign(covariances.sum()) * (abs(covariances.sum()) > _ONE_WAY * np.abs(covariances).sum())

    groups = []
    for effect, own in zip(effects, chances, strict=True):
        for first, last in ((genes, len(own)), (0, genes)):
            members = _fewest_holding(own[first:last])
            if len(members):
                moderator = _moderator(
                    cohort, effect, np.isin(owners[effect.shortlist.numbers], first + members)
                )
                signs = np.array([sign(owner, moderator) for owner in first + members])
                groups.append(Group(first > 0, members, own[first + members], signs, moderator))
    groups.sort(key=lambda group: (len(group.members), -group.probabilities.sum()))
    probabilities = 1 - np.prod(1 - chances, axis=0)
    return Findings(probabilities[:genes], probabilities[genes:], _distinct(groups))


def _fewest_holding(chances: Floats) -> Ints:
    order = np.argsort(-chances, kind="stable")[:LARGEST_GROUP]
    count = np.searchsorted(np.cumsum(chances[order]), COVERAGE) + 1
    return order[: count if count <= len(order) else 0]


def _moderator(cohort: Cohort, effect: Effect, is_in_group: Mask) -> int:
    moderators = cohort.factors(effect.shortlist.numbers)[0] % len(cohort.moderators)  # 0 for a span
    return int(np.bincount(moderators, effect.chances * is_in_group).argmax())


def _distinct(groups: list[Group]) -> list[Group]:
    """Two effects on one pathway, such as on its mean and on its span, are one finding."""
    kept: list[Group] = []
    for group in groups:
        alike = (
            other
            for other in kept
            if (other.of_pathways, other.moderator) == (group.of_pathways, group.moderator)
        )
        if not any(np.isin(other.members, group.members).all() for other in alike):
            kept.append(group)
    return kept
