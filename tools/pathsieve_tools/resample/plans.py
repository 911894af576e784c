"""What each sampler adds and leaves out, worked out on points alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.stats.neighbors import nearest, squared_distances
from pathsieve_tools.resample.cleaning import by_size, near_others, near_others_in_rounds, tomek_links

MIXING_NEIGHBORS, EDITING_NEIGHBORS = 5, 3
BORDER_NEIGHBORS = 10  # the rows that tell whether a sample is safe, in danger or noise
_OUTWARD_STEP = 0.5
_FEWEST_LEFT = 2


def _no_rows() -> Ints:
    return np.zeros(0, np.intp)


@dataclass(frozen=True)
class Space:
    points: Floats
    # Coordinates, such as a category's, that a new row takes from one parent and does not mix.
    unmixed: Ints = field(default_factory=_no_rows)


@dataclass(frozen=True)
class Plan:
    """New row `i` is `base[i] + step[i] * (partner[i] - base[i])`. New rows count on after the old."""

    base: Ints = field(default_factory=_no_rows)
    partner: Ints = field(default_factory=_no_rows)
    step: Floats = field(default_factory=lambda: np.zeros(0))
    left_out: Ints = field(default_factory=_no_rows)
    warning: str = ""

    @property
    def nearer_parent(self) -> Ints:
        return np.where(self.step > 0.5, self.partner, self.base)

    def extended(self, space: Space, y: Ints) -> tuple[Floats, Ints]:
        """The old rows and the new, with their classes."""
        points = space.points
        new = points[self.partner] - points[self.base]
        new *= self.step.astype(points.dtype)[:, None]
        new += points[self.base]
        new[:, space.unmixed] = points[:, space.unmixed][self.nearer_parent]
        return np.vstack([points, new]), np.concatenate([y, y[self.base]])


# (points, their classes, a number of neighbours, a generator)
Planner = Callable[[Space, Ints, int, Generator], Plan]


def shortfalls(y: Ints) -> Iterator[tuple[Mask, int]]:
    """Each smaller class's rows, and how many it lacks of the largest."""
    sizes = np.bincount(y)
    for code in np.flatnonzero((sizes > 0) & (sizes < sizes.max())):
        yield y == code, int(sizes.max() - sizes[code])


def each_smaller_class(grow: Callable[[Space, Mask, int, int, Generator], Plan]) -> Planner:
    """Bring every class up to the largest, given a way to add a number of rows to one."""

    def planner(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
        plans = [Plan()]
        for members, count in shortfalls(y):
            if members.sum() > 1:
                plans.append(grow(space, members, count, k, rng))
            else:  # an inner fold can be left with a single row, which can only be repeated
                copies = np.flatnonzero(members).repeat(count)
                plans.append(Plan(copies, copies, np.zeros(count)))
        base, partner, step = zip(*((plan.base, plan.partner, plan.step) for plan in plans), strict=True)
        warning = max(plan.warning for plan in plans)
        return Plan(np.concatenate(base), np.concatenate(partner), np.concatenate(step), warning=warning)

    return planner


def _interpolate(space: Space, rows: Ints, bases: Ints, k: int, rng: Generator) -> Plan:
    """Step from each of `rows[bases]` towards one of its `k` nearest among `rows`."""
    k = min(k, len(rows) - 1)
    distinct, which = np.unique(bases, return_inverse=True)
    partners = nearest(space.points[rows], k, distinct)[which, rng.integers(k, size=len(bases))]
    return Plan(rows[bases], rows[partners], rng.random(len(bases)))


def _smote_one(space: Space, members: Mask, count: int, k: int, rng: Generator) -> Plan:
    rows = np.flatnonzero(members)
    return _interpolate(space, rows, rng.integers(len(rows), size=count), k, rng)


smote = each_smaller_class(_smote_one)


def smote_tomek(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    plan, smallest = smote(space, y, k, rng), by_size(y)[-1]
    points, y = plan.extended(space, y)
    return leaving_out(plan, tomek_links(points, y, smallest), y)


@each_smaller_class
def adasyn(space: Space, minority: Mask, count: int, k: int, rng: Generator) -> Plan:
    rows = np.flatnonzero(minority)
    weights = _majority_share(space, minority, rows, k)
    warning = ""
    if not weights.any():
        weights += 1
        warning = (
            "The classes are separated: no minority sample has a majority sample among its neighbours. "
            "ADASYN's weights would all be zero, so it used equal ones, as SMOTE does."
        )
    # Evenly spaced draws give each row its share rounded up or down, and exactly the total wanted.
    marks = (np.arange(count) + rng.random()) / count
    bases = np.searchsorted(np.cumsum(weights)[:-1], marks * weights.sum(), side="right")
    return replace(_interpolate(space, rows, bases, k, rng), warning=warning)


@each_smaller_class
def svm_smote(space: Space, minority: Mask, count: int, k: int, rng: Generator) -> Plan:
    rows = np.flatnonzero(minority)
    support = np.flatnonzero(np.isin(rows, _support_vectors(space.points, minority)))
    share = _majority_share(space, minority, rows[support], BORDER_NEIGHBORS)
    in_danger, safe = support[(share >= 0.5) & (share < 1)], support[share < 0.5]
    if not len(in_danger) and not len(safe):
        warning = (
            f"Every minority support vector has only majority samples as its {BORDER_NEIGHBORS} nearest "
            "neighbours, so SVM-SMOTE finds no border to strengthen. Plain SMOTE was used."
        )
        return replace(_smote_one(space, minority, count, k, rng), warning=warning)
    inward = int(rng.beta(10, 10) * (count + 1)) if len(in_danger) else 0
    inward = inward if len(safe) else count
    bases = np.concatenate([rng.choice(in_danger, inward), rng.choice(safe, count - inward)])
    plan = _interpolate(space, rows, bases, k, rng)
    return replace(plan, step=plan.step * np.where(np.arange(count) < inward, 1, -_OUTWARD_STEP))


def enn(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    return leaving_out(Plan(), near_others(space.points, y, by_size(y)[-1], k), y)


def allknn(space: Space, y: Ints, k: int, rng: Generator) -> Plan:
    return leaving_out(Plan(), near_others_in_rounds(space.points, y, by_size(y)[-1], k), y)


def _majority_share(space: Space, minority: Mask, rows: Ints, k: int) -> Floats:
    return (~minority[nearest(space.points, min(k, len(minority) - 1), rows)]).mean(axis=1)


def _support_vectors(points: Floats, minority: Mask) -> Ints:
    from sklearn.svm import SVC

    # libsvm would work out each entry of the kernel without BLAS.
    kernel = squared_distances(*[points.astype(float)] * 2)
    kernel *= -2 / (kernel.mean() or 1)  # the mean is twice the total variance
    return SVC(kernel="precomputed").fit(np.exp(kernel, out=kernel), minority).support_


def leaving_out(plan: Plan, rows: Mask, y: Ints) -> Plan:
    """The plan without these rows, unless hardly any of their class would be left."""
    spared = rows & (np.bincount(y, ~rows)[y] < _FEWEST_LEFT)
    if spared.any():
        warning = (
            "The classes overlap so much that cleaning their border would leave a class with under "
            f"{_FEWEST_LEFT} samples, so no sample was left out of it. Try --method smote or rus."
        )
        plan = replace(plan, warning=warning)
    return replace(plan, left_out=np.flatnonzero(rows & ~spared))
