"""The recipes of the gene-environment paper, in every order, with every sampler and model."""

import itertools
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pathsieve import registry
from pathsieve.data import Dataset
from pathsieve.declarations.flags import options_in_json


@dataclass(frozen=True)
class Grid:
    order: str | None
    samplers: Sequence[str] | None
    models: Sequence[str] | None
    skips_set_tests: bool
    options: Mapping[str, str]  # of the steps that were given any, as JSON

    @property
    def is_wanted(self) -> bool:
        return any(vars(self).values())

    def recipes(self, data: Dataset) -> list[str]:
        """As text. Without a sampler, the two orders are one recipe."""
        scale = ["normalize"] if "normalize" in self.options else []
        prepare = [self._step(name) for name in ("impute", *scale, "prefilter", "pathway-map")]
        screen = [self._step("ogs-screen")]
        if not self.skips_set_tests and ("skat-test" in self.options or data.design.covariates):
            screen.append(self._step("skat-test"))
        orders = ["screen-first", "balance-first"] if self.order in (None, "both") else [self.order]
        samplers = self.samplers or (["none", "smote-tomek"] if data.kind.has_classes else ["none"])
        recipes = []
        for order, sampler, model in itertools.product(orders, samplers, self.models or ["ridge"]):
            balance = [] if sampler == "none" else [self._step("resample", method=sampler)]
            middle = screen + balance if order == "screen-first" else balance + screen
            recipes.append(" | ".join([*prepare, *middle, self._step("fit-model", model=model)]))
        return list(dict.fromkeys(recipes))

    def _step(self, name: str, **fixed: Any) -> str:
        tool = registry.tool(name)
        given = fixed | options_in_json(self.options.get(name, "{}"), f"--{name}")
        tool.bind(given)
        words = [name]
        for parameter in tool.parameters:
            value = given.get(parameter.name)
            if value is not None and (parameter.kind != "flag" or value != parameter.default):
                words += parameter.spell(parameter.parse(value))
        return shlex.join(words)
