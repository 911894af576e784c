"""What the sieve's effects say of each pathway and gene."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.shortlists import Effect

COVERAGE = 0.9
LARGEST_GROUP = 25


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
    """Several sets may stand for one pathway, as its parts in each assay do."""
    genes, pathways = cohort.gene_count, pathway_of_set.max(initial=-1) + 1
    of_columns = np.concatenate([np.arange(genes), genes + pathway_of_set])
    owners = np.concatenate([np.tile(of_columns, len(cohort.moderators)), genes + pathway_of_set])
    missed, groups = np.ones(genes + pathways), []
    for effect in effects:
        chances = np.bincount(owners, effect.probabilities(), len(missed)).clip(max=1)
        missed *= 1 - chances
        for first, last in ((genes, len(missed)), (0, genes)):
            members = _fewest_holding(chances[first:last])
            if len(members):
                signs, moderator = _character(cohort, effect, owners, first + members)
                groups.append(Group(first > 0, members, chances[first + members], signs, moderator))
    groups.sort(key=lambda group: (len(group.members), -group.probabilities.sum()))
    return Findings(1 - missed[:genes], 1 - missed[genes:], _distinct(groups))


def _fewest_holding(chances: Floats) -> Ints:
    order = np.argsort(-chances, kind="stable")[:LARGEST_GROUP]
    count = np.searchsorted(np.cumsum(chances[order]), COVERAGE) + 1
    return order[: count if count <= len(order) else 0]


def _character(cohort: Cohort, effect: Effect, owners: Ints, members: Ints) -> tuple[Floats, int]:
    """Each member's direction and the group's moderator, as their likeliest candidates have them."""
    listed = effect.shortlist.numbers
    by_member = (owners[listed] == members[:, None]) * effect.chances
    moderators = cohort.factors(listed)[0] % len(cohort.moderators)  # which is 0 for a span
    return effect.signs[by_member.argmax(axis=1)], int(
        np.bincount(moderators, by_member.sum(axis=0)).argmax()
    )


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
