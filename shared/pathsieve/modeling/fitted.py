"""A fitted model, as a dataset keeps it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.modeling.terms import Terms


@dataclass(frozen=True, eq=False)
class Equation:
    """A linear model of standardised terms. With many classes, both fields have a last axis for them."""

    intercept: float | Floats
    coefficients: Floats


@dataclass(frozen=True, eq=False)
class FittedModel:
    name: str
    terms: Terms
    fit: Equation | Mapping[str, Any]  # or else the state for the model's `applies` function
    rule: Mapping[str, Any]  # from scores to predictions; it belongs to the kind of outcome
    rotation: Mapping[str, Any] | None = None  # of very wide data, before a model that is not linear

    @classmethod
    def of(cls, data: Dataset) -> FittedModel:
        record = data.made_by("model")
        if record is None:
            raise UserError("This file holds no fitted model. Give the output of `fit-model`.")
        return cls.restored(record.state)

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> FittedModel:
        rule = dict(state)
        name, terms, fit, is_linear, rotation = map(rule.pop, ("model", "terms", "fit", "linear", "rotation"))
        return cls(name, Terms(**terms), Equation(**fit) if is_linear else fit, rule, rotation)

    def stored(self) -> dict[str, Any]:
        is_linear = isinstance(self.fit, Equation)
        own = {"model": self.name, "terms": vars(self.terms), "linear": is_linear, "rotation": self.rotation}
        return {**own, "fit": vars(self.fit) if is_linear else self.fit, **self.rule}
