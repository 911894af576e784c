"""What every kind of outcome answers, and the study design that names one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from pathsieve.settests.null_models import NullModel
    from pathsieve.solvers import Loss

# Log odds or log hazard ratios this large come from separation, and leave a sample no weight.
CERTAIN = 20.0
_BY_NAME: dict[str, Outcome] = {}


class Outcome(str):
    """A kind of outcome. Being its own name, it can be printed, stored and handed to numerical code."""

    has_classes: ClassVar[bool] = False
    has_positive_class: ClassVar[bool] = False  # two classes, and one score for the second
    is_censored: ClassVar[bool] = False  # `y` is a time and an event, and a model has no intercept
    has_free_scale: ClassVar[bool] = False  # the noise has a variance of its own, to be estimated

    main_metric: ClassVar[str]
    scale: ClassVar[str] = ""  # of a linear predictor, unless that is the outcome's own
    ratio: ClassVar[str] = ""  # the column for a coefficient's exponential, if that has a meaning
    guess: ClassVar[str] = "chance"  # what a useless predictor is no better than

    def __new__(cls, name: str) -> Self:
        return _BY_NAME.setdefault(name, super().__new__(cls, name))  # type: ignore[return-value]

    def coded(self, samples: pd.DataFrame, design: Design) -> Floats:
        """The outcome as models take it; NaN where it is unknown."""
        return np.array(samples[design.outcome], dtype=float)

    def strata(self, y: Floats, parts: int) -> Ints:
        """What each of so many folds should get its share of."""
        raise NotImplementedError

    def essential_rows(self, y: Floats, design: Design, unit: str) -> dict[str, Mask]:
        """The sorts of row that no fold can do without, by their description."""
        return {unit: np.ones(len(y), bool)}

    def loss(self, y: Floats) -> Loss:
        from pathsieve.solvers import loss_of

        return loss_of(y, self)

    def null_model(self, y: Floats, covariates: Floats, factor: Floats | None = None) -> NullModel:
        from pathsieve.settests.null_models import fit_null

        return fit_null(y, self, covariates, factor)

    def settled(self, y: Floats, model: NullModel) -> Mask:
        """The samples whose outcome a null model has no doubt about."""
        raise NotImplementedError

    def learn_rule(self, scored: InnerScores, options: Mapping[str, Any]) -> dict[str, Any]:
        """How a model's scores become predictions. It is stored, and holds no patient's value."""
        raise NotImplementedError

    def predictions(
        self, scores: Floats, y: Floats, rule: Mapping[str, Any], design: Design
    ) -> dict[str, Any]:
        """The columns `observed`, `predicted` and `probability`, and any of its own."""
        raise NotImplementedError

    def rule_in_words(self, rule: Mapping[str, Any], design: Design) -> str:
        return ""

    def metrics(
        self,
        predictions: pd.DataFrame,
        weights: Floats,
        prior: Floats,
        design: Design,
        fit: Mapping[str, Any],
    ) -> dict[str, Floats]:
        """Each metric of one fit's predictions, for each row of `weights`. `prior` weighs made-up samples."""
        raise NotImplementedError

    def forecasts(self, predictions: pd.DataFrame, design: Design) -> tuple[Mask, Floats, Floats] | None:
        """If predictions are the chance of one thing: whether it happened, its chance, and a weight."""
        return None

    def target(self, design: Design) -> str:
        """What is predicted, in words."""
        return str(design.outcome)

    def tally(self, y: Floats, design: Design) -> str:
        """What these outcomes amount to, in words: `12 case, 80 control`."""
        raise NotImplementedError


def kind_named(name: str) -> Outcome:
    return _BY_NAME[name]


@dataclass(frozen=True)
class Design:
    """Which clinical columns play which part. `kind`, the labels and `horizon` name no column."""

    outcome: str | None = None  # text labels for classes, else numbers; the time, for survival
    kind: Outcome | None = None  # may be given by name
    positive: str | None = None
    negative: str | None = None  # the other label, or "not LABEL" when there are several
    event: str | None = None  # 1 for an event, 0 for censoring
    covariates: tuple[str, ...] = ()
    group: str | None = None
    classes: tuple[str, ...] = ()  # if there are many
    horizon: float | None = None  # the time at which survival is predicted, once it is settled

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", self.kind and kind_named(self.kind))
        object.__setattr__(self, "covariates", tuple(self.covariates))
        object.__setattr__(self, "classes", tuple(self.classes))

    @property
    def labels(self) -> list[str]:
        """The classes in the order of their codes in `y`; none unless the outcome has classes."""
        return list(self.classes) if self.positive is None else [str(self.negative), self.positive]

    def named(self, codes: Floats) -> NDArray[np.object_]:
        """The classes that these codes stand for; None for NaN."""
        return np.array([*self.labels, None], dtype=object)[np.nan_to_num(codes, nan=-1).astype(int)]


@dataclass(frozen=True, eq=False)
class InnerScores:
    """A model's scores for its real training rows, each from the inner fold that held the row out."""

    scores: Floats
    y: Floats
    folds: Ints  # by row
    scale: str  # as in `Fit`
    training_y: Floats  # in the dataset's order
    training_scores: Callable[[], Floats]  # the final model's, for the same rows as `training_y`
    was_resampled: bool
