"""Recipes as scikit-learn estimators."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from pathsieve import recipes, registry
from pathsieve.api.calling import call
from pathsieve.api.datasets import Dataset
from pathsieve.base.arrays import Floats
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.comparison.plan import with_gene_sets
from pathsieve.comparison.presets import preset
from pathsieve.data import Design
from pathsieve.errors import UserError, examples
from pathsieve.outcomes import BINARY, CONTINUOUS, MULTICLASS
from pathsieve.outcomes.multiclass import probability_columns

_OUTCOME, _GROUP = "(outcome)", "(group)"


class RecipeError(UserError, ValueError):
    """A user's mistake, as the kind of error that scikit-learn expects."""


class _Recipe(BaseEstimator):
    def __init__(
        self,
        steps: str | None = None,
        *,
        gene_sets: Any = None,
        covariates: list[str] | None = None,
        align: str | None = None,
        missing: str = "stop",
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
    ) -> None:
        self.steps = steps
        self.gene_sets = gene_sets
        self.covariates = covariates
        self.align = align
        self.missing = missing
        self.seed = seed
        self.threads = threads

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows with the same value of `groups`, such as one patient's, stay together in the inner folds."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        values, samples, features = self._tables(X, reset=True)
        target = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(values, target, groups)
        samples[_OUTCOME], design = self._outcome(target)
        design = replace(design, covariates=tuple(self.covariates or ()))
        if groups is not None:
            samples[_GROUP], design = np.asarray(groups), replace(design, group=_GROUP)
        with _as_value_errors():
            data = Dataset.of(Dataset.create(values, samples, features, design))
            for step in self._recipe_for(data):
                seed = self.seed if step.seed is None else step.seed
                data = call(step.tool, [data], step.options, seed, self.threads)
        self.dataset_ = data
        return self

    def _outcome(self, y: NDArray[Any]) -> tuple[NDArray[Any], Design]:
        raise NotImplementedError

    def _recipe_for(self, data: Dataset) -> recipes.Recipe:
        found = (
            recipes.parse(self.steps) if self.steps else [preset("default", data, bool(self.gene_sets))[0]]
        )
        if len(found) > 1:
            raise UserError(
                f"`steps` stands for {len(found)} recipes. Give one, and compare with GridSearchCV."
            )
        recipe = tuple(with_gene_sets(step, self.gene_sets) for step in found[0])
        recipes.check(recipe, data)
        return recipe

    def _predictions(self, X: Any) -> pd.DataFrame:
        """A row for each of X's. One that is mostly blank gets what the training outcomes alone suggest."""
        check_is_fitted(self)
        values, samples, features = self._tables(X, reset=False)
        blank = np.isnan(values).mean(axis=1) > 0.5
        if blank.any():
            warnings.warn(f"{blank.sum()} rows are mostly blank, and get the training average.", stacklevel=3)
        # Predicting the training rows is everyday use here, which the command warns of.
        with _as_value_errors(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "predict: .*training (data|samples)")
            cohort = Dataset.create(values, samples, features, Design()).take(~blank)
            given = {"model": self.dataset_, "align": self.align, "missing": self.missing}
            predicted = call(registry.tool("predict"), [cohort], given, threads=self.threads)
        return (
            predicted.tables["predictions"].set_index("sample").reindex(samples.index).fillna(self._average())
        )

    def _average(self) -> dict[str, Any]:
        raise NotImplementedError

    def _tables(self, X: Any, reset: bool) -> tuple[Floats, pd.DataFrame, pd.DataFrame]:
        """Values, samples and features. Covariates may be text, so they are taken out before the numbers."""
        covariates = list(self.covariates or ())
        is_frame = isinstance(X, pd.DataFrame)
        if absent := [name for name in covariates if not is_frame or name not in X]:
            raise ValueError(
                f"X must be a data frame with the covariates {examples(absent)} among its columns."
            )
        numbers = X.drop(columns=covariates) if is_frame else X
        if is_frame:
            validate_data(self, X, reset=reset, skip_check_array=True)
        values = check_array(
            numbers,
            dtype=np.float64,
            ensure_all_finite="allow-nan",
            copy=True,
            order="C",
            ensure_min_samples=1 + reset,
            estimator=self,
        )
        if not is_frame:
            validate_data(self, values, reset=reset, skip_check_array=True)
        # The folds and random streams depend on the samples' names, as on the command line.
        rows = (
            X.index.astype(str) if is_frame and X.index.is_unique else pd.RangeIndex(len(values)).astype(str)
        )
        samples = X[covariates].set_axis(rows) if covariates else pd.DataFrame(index=rows)
        named = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        return values, samples, pd.DataFrame(index=[name for name in named if name not in covariates])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


_PARAMETERS = """

    Parameters
    ----------
    steps
        A recipe, such as "prefilter --top 500 | fit-model". By default, that of `pathsieve run`.
    gene_sets
        For a `pathway-map` step that names none: "hallmark", a file, a dict of lists, or several of these.
    covariates
        The columns of X that are clinical covariates, numbers or text. All others are features.
    align
        For samples on another scale than the training rows, which are refused by default: "cohort" aligns
        each feature of the whole X to training, and "none" takes them as they are.
    missing
        "fill" lets a wholly blank feature, or a new category, take its typical training value.
    seed, threads
        As on the command line, which gives the same predictions for samples of the same names.

    Attributes
    ----------
    dataset_
        The fitted dataset, with its `tables`. It can be saved for `pathsieve predict`.
    """


class RecipeClassifier(ClassifierMixin, _Recipe):
    __doc__ = f"""A recipe that predicts two classes or many.

    `predict` calls a class by its probability against its prevalence, so that a rare one is not ignored.
    Of two classes, the rarer is the positive one.{_PARAMETERS}"""

    def predict(self, X: Any) -> NDArray[Any]:
        called = self._predictions(X)["predicted"]
        return self.classes_[pd.Index(self.classes_.astype(str)).get_indexer(called)]

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        table, design = self._predictions(X), self.dataset_.design
        if design.classes:
            return table[probability_columns(design)].to_numpy(float)
        positive = table[["probability"]].to_numpy(float)
        return np.where(self.classes_.astype(str) == design.positive, positive, 1 - positive)

    def _average(self) -> dict[str, Any]:
        train = self.dataset_.real
        shares = train.classes.value_counts(normalize=True)
        of_classes = dict(
            zip(probability_columns(train.design), shares[list(train.design.classes)], strict=True)
        )
        return {
            "predicted": shares.idxmax(),
            "probability": shares.get(train.design.positive, 0),
            **of_classes,
        }

    def _outcome(self, y: NDArray[Any]) -> tuple[NDArray[Any], Design]:
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        labels = self.classes_.astype(str).tolist()
        if len(labels) < 2:
            raise ValueError(f"y has one class, {labels[0]!r}, and a classifier needs two or more.")
        named = np.array(labels, dtype=object)[codes]
        if len(labels) > 2:
            return named, Design(_OUTCOME, MULTICLASS, classes=tuple(labels))
        return named, Design(_OUTCOME, BINARY, *(labels if counts[0] < counts[1] else labels[::-1]))


class RecipeRegressor(RegressorMixin, _Recipe):
    __doc__ = f"A recipe that predicts a number.{_PARAMETERS}"

    def predict(self, X: Any) -> Floats:
        return self._predictions(X)["predicted"].to_numpy(float, copy=True)

    def _average(self) -> dict[str, Any]:
        return {"predicted": self.dataset_.real.y.mean()}

    def _outcome(self, y: NDArray[Any]) -> tuple[NDArray[Any], Design]:
        return y.astype(float), Design(_OUTCOME, CONTINUOUS)


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise RecipeError(*error.args) from error
