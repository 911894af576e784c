"""What each sampler adds and leaves out, worked out on points alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.stats.neighbors import nearest, squared_distances
from pathsieve_tools.resample.cleaning import near_minority, near_minority_in_rounds, tomek_links

_BORDER_NEIGHBORS = 10  # the rows that tell whether a support vector is safe, in danger or noise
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

    def extended(self, space: Space, minority: Mask) -> tuple[Floats, Mask]:
        """The old rows and the new, with their classes."""
        points = space.points
        new = points[self.partner] - points[self.base]
        new *= self.step.astype(points.dtype)[:, None]
        new += points[self.base]
        new[:, space.unmixed] = points[:, space.unmixed][self.nearer_parent]
        return np.vstack([points, new]), np.concatenate([minority, np.ones(len(new), bool)])


def shortfall(minority: Mask) -> int:
    return max(len(minority) - 2 * int(minority.sum()), 0)


def interpolate(members: Floats, rows: Ints, bases: Ints, k: int, rng: Generator) -> Plan:
    """Step from each of `bases` towards one of its `k` nearest `members`, which are these `rows`."""
    k = min(k, len(rows) - 1)
    if k == 0:  # an inner fold can be left with a single row, which can only be repeated
        return Plan(rows[bases], rows[bases], np.zeros(len(bases)))
    distinct, which = np.unique(bases, return_inverse=True)
    partners = nearest(members, k, distinct)[which, rng.integers(k, size=len(bases))]
    return Plan(rows[bases], rows[partners], rng.random(len(bases)))


def smote_among(members: Floats, minority: Mask, k: int, rng: Generator) -> Plan:
    """SMOTE from the minority's points alone."""
    bases = rng.integers(len(members), size=shortfall(minority))
    return interpolate(members, np.flatnonzero(minority), bases, k, rng)


def smote(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
    return smote_among(space.points[minority], minority, k, rng)


def smote_tomek(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
    plan = smote(space, minority, k, rng)
    points, minority = plan.extended(space, minority)
    return _leaving_out(plan, tomek_links(points, minority), minority)


def adasyn(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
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
    count = shortfall(minority)
    marks = (np.arange(count) + rng.random()) / max(count, 1)
    bases = np.searchsorted(np.cumsum(weights)[:-1], marks * weights.sum(), side="right")
    return replace(interpolate(space.points[rows], rows, bases, k, rng), warning=warning)


def svm_smote(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
    rows = np.flatnonzero(minority)
    support = np.flatnonzero(np.isin(rows, _support_vectors(space.points, minority)))
    share = _majority_share(space, minority, rows[support], _BORDER_NEIGHBORS)
    in_danger, safe = support[(share >= 0.5) & (share < 1)], support[share < 0.5]
    if not len(in_danger) and not len(safe):
        warning = (
            f"Every minority support vector has only majority samples as its {_BORDER_NEIGHBORS} nearest "
            "neighbours, so SVM-SMOTE finds no border to strengthen. Plain SMOTE was used."
        )
        return replace(smote(space, minority, k, rng), warning=warning)
    count = shortfall(minority)
    inward = int(rng.beta(10, 10) * (count + 1)) if len(in_danger) else 0
    inward = inward if len(safe) else count
    bases = np.concatenate([rng.choice(in_danger, inward), rng.choice(safe, count - inward)])
    plan = interpolate(space.points[rows], rows, bases, k, rng)
    return replace(plan, step=plan.step * np.where(np.arange(count) < inward, 1, -_OUTWARD_STEP))


def enn(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
    return _leaving_out(Plan(), near_minority(space.points, minority, k), minority)


def allknn(space: Space, minority: Mask, k: int, rng: Generator) -> Plan:
    return _leaving_out(Plan(), near_minority_in_rounds(space.points, minority, k), minority)


Planner = Callable[[Space, Mask, int, Generator], Plan]
OVER_SAMPLERS: dict[str, Planner] = {
    "smote": smote,
    "smote-tomek": smote_tomek,
    "svm-smote": svm_smote,
    "adasyn": adasyn,
}
EDITORS: dict[str, Planner] = {"enn": enn, "allknn": allknn}


def _majority_share(space: Space, minority: Mask, rows: Ints, k: int) -> Floats:
    return (~minority[nearest(space.points, min(k, len(minority) - 1), rows)]).mean(axis=1)


def _support_vectors(points: Floats, minority: Mask) -> Ints:
    from sklearn.svm import SVC

    # libsvm would work out each entry of the kernel without BLAS.
    kernel = squared_distances(*[points.astype(float)] * 2)
    kernel *= -2 / (kernel.mean() or 1)  # the mean is twice the total variance
    return SVC(kernel="precomputed").fit(np.exp(kernel, out=kernel), minority).support_


def _leaving_out(plan: Plan, rows: Mask, minority: Mask) -> Plan:
    if rows.any() and np.bincount(minority[~rows], minlength=2).min() < _FEWEST_LEFT:
        warning = (
            "The classes overlap so much that cleaning their border would leave one of them with under "
            f"{_FEWEST_LEFT} samples, so no sample was left out. Try --method smote or rus."
        )
        return replace(plan, warning=warning)
    return replace(plan, left_out=np.flatnonzero(rows))
