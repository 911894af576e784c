"""Which samples a test may use, and the null model of the covariates on them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.base.context import Context
from pathsieve.data import Covariates, Dataset
from pathsieve.errors import examples
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.unequal_variances import reweighted

_FEWEST_SPARE_SAMPLES = 5
# Tumour against normal leaves 3% to 10% of the deviance, and subtypes defined by expression about 25%.
_SEPARATED_DEVIANCE = 0.15


class UntestableError(Exception):
    """The samples hold no information for the test. The message says why, as a clause."""


@dataclass(frozen=True)
class FittedNull:
    data: Dataset  # the samples that the model was fitted on
    covariates: Floats
    model: NullModel
    notes: tuple[str, ...]

    def with_main_effects(self, factor: Floats) -> "FittedNull":
        """The same, with a random effect whose covariance is proportional to `factor` `factor`'."""
        kind, y = self.data.kind, self.data.y
        model = converged(kind.null_model(y, self.covariates, factor))
        return replace(
            self, model=reweighted(model, y, self.covariates, factor) if kind.has_free_scale else model
        )

    def require_overlap(self) -> None:
        """Refuse a main-effects null that leaves next to nothing of a binary outcome to explain."""
        if self.data.kind.has_classes and self.model.unexplained < _SEPARATED_DEVIANCE:
            raise UntestableError(
                f"main effects separate the classes (they leave {self.model.unexplained:.0%} of the "
                "deviance), so the data hold no information on interactions"
            )


def testable_samples(train: Dataset, context: Context) -> Dataset:
    """The independent samples, with a warning if that is not all of them."""
    tested, total = independent_samples(train), len(train.real.samples)
    if left_out := total - len(tested.samples):
        context.warn(
            f"The tests take one sample from each {train.design.group!r} group, which leaves out "
            f"{left_out:,} "
            f"of {total:,}. If its members are unrelated, import with another --group."
        )
    return tested


def independent_samples(train: Dataset) -> Dataset:
    """The real samples, one from each group. A group with several classes gives the scarcest."""
    real = train.real
    first = ~pd.Index(real.groups).duplicated()
    if first.all():
        return real
    if not real.kind.has_classes:
        return real.take(first)
    rows = pd.DataFrame({"group": real.groups, "y": real.y.astype(int)}).drop_duplicates()
    mixed = rows["group"].duplicated(keep=False)
    counts = np.bincount(rows["y"][~mixed], minlength=int(real.y.max()) + 1)
    keep = np.zeros(len(first), dtype=bool)
    keep[rows.index[~mixed]] = True
    for _, classes in rows[mixed].sort_values("y").groupby("group")["y"]:
        row = classes.index[counts[classes].argmin()]
        keep[row] = True
        counts[classes[row]] += 1
    return real.take(keep)


def fit_covariates(data: Dataset, coding: Covariates) -> FittedNull:
    """Fit the outcome on the covariates, without the samples whose outcome they predict perfectly."""
    kind, covariates = data.kind, coding.encode(data)
    _require_information(data, covariates)
    model, notes = kind.null_model(data.y, covariates), []
    if (settled := kind.settled(data.y, model)).any():
        names = _separating(data, coding, covariates)
        if settled.all() or (kind.has_classes and np.ptp(data.y[~settled]) == 0):
            raise UntestableError(f"the outcome is predicted perfectly by {names}")
        notes.append(
            f"The outcome of {settled.sum():,} samples is predicted perfectly by {names}. "
            "They hold no information for the tests and are left out of them."
        )
        data, covariates = data.take(~settled), covariates[~settled]
        _require_information(data, covariates)
        model = kind.null_model(data.y, covariates)
    return FittedNull(data, covariates, converged(model), tuple(notes))


def converged(model: NullModel) -> NullModel:
    if not model.converged:
        raise UntestableError("the null model did not converge")
    return model


def _require_information(data: Dataset, covariates: Floats) -> None:
    samples, columns = covariates.shape
    if samples < columns + 1 + _FEWEST_SPARE_SAMPLES:
        raise UntestableError(f"{samples} independent samples are too few for {columns} covariate columns")
    if data.kind.is_censored and data.y[:, 1].sum() < 2:
        raise UntestableError("there are fewer than two events")
    if np.ptp(data.y) == 0:
        raise UntestableError("the outcome does not vary")


def _separating(data: Dataset, coding: Covariates, covariates: Floats) -> str:
    """Name the covariates that settle some outcomes by themselves, or else all of them."""
    sources = np.array([column["covariate"] for column in coding.columns])
    every = list(dict.fromkeys(sources))
    alone = [
        name
        for name in every
        if data.kind.settled(data.y, data.kind.null_model(data.y, covariates[:, sources == name])).any()
    ]
    return f"the covariate {examples(alone)}" if alone else f"the covariates {examples(every)} together"
