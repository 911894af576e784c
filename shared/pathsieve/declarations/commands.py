"""Tools and methods as they are declared: their options, and what they need and make."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pathsieve.declarations import entry_points
from pathsieve.declarations.citations import Citation
from pathsieve.declarations.options import Parameter, parameters_of
from pathsieve.errors import UserError, suggestion

if TYPE_CHECKING:
    from pathsieve.data import Dataset

F = TypeVar("F", bound=Callable[..., Any])
OUTCOME_KINDS = ("binary", "continuous", "survival")
Reads = Literal["nothing", "dataset", "datasets"]
Writes = Literal["dataset", "table", "text", "document", "folder"]

# What a tool can need or make, with what to tell a user who lacks it.
REMEDIES = {
    "outcome": "an outcome: name one with `import --outcome`",
    "covariates": "covariates: name some with `import --covariates`",
    "gene_sets": "gene sets: put `pathway-map --gene-sets FILE` before it",
    "genotypes": "genotypes: bring them in with `import --genotypes`",
    "copy_number": "copy numbers: bring them in with `import --copy-number`",
    "log_scale": "values on a log scale, and these look like raw counts or intensities: put "
    "`normalize --method log2` before it (for counts, after `normalize --method cpm`), "
    "or `normalize --method none` if this scale is what you mean",
    "model": "a fitted model: put `fit-model` before it",
}


@dataclass(kw_only=True, eq=False)
class Declaration:
    """What tools and methods have in common. The docstring's first line is the summary."""

    function: Callable[..., Any]
    name: str
    citations: tuple[Citation, ...] = ()
    outcomes: tuple[str, ...] = OUTCOME_KINDS
    needs: tuple[str, ...] = ()
    example: str = ""
    apply: Callable[..., Any] | None = field(default=None, init=False)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @cached_property
    def own_parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)

    def applies(self, function: F) -> F:
        """Register the function that applies the learned state to any rows."""
        self.apply = function
        return function


@dataclass(kw_only=True, eq=False)
class Method(Declaration):
    """One way of doing a tool's job: a filter, a sampler or a model."""

    # The fit depends on the features only through inner products and distances between rows.
    rotation_invariant: bool = False


@dataclass(kw_only=True, eq=False)
class Command(Declaration):
    """A tool's declaration."""

    reads: Reads = "dataset"
    writes: Writes = "dataset"
    is_step: bool = False
    makes: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    # Facts for forms. `outputs` labels a folder's files, by name or as "*.tsv", or a document's formats.
    outputs: Mapping[str, str] = field(default_factory=dict)
    takes: str = ""  # which datasets to give it, if not just any
    uses_seed: bool = True
    example_shows: str = ""  # some text in what the example writes, for a wrapper's test

    @cached_property
    def method_parameter(self) -> Parameter | None:
        """The option that chooses a pluggable method, if the tool has one."""
        return next((parameter for parameter in self.own_parameters if parameter.option.methods), None)

    @cached_property
    def methods(self) -> dict[str, Method]:
        return entry_points.load_all(self.method_parameter.option.methods) if self.method_parameter else {}

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """Every option: the tool's own, then its methods', each marked with the methods that take it."""
        merged = {parameter.name: parameter for parameter in self.own_parameters}
        if self.method_parameter:
            chooser = self.method_parameter.name
            for name, method in self.methods.items():
                for parameter in method.own_parameters:
                    first = merged.get(parameter.name, parameter)
                    users = (*first.option.only_for.get(chooser, ()), name)
                    option = replace(first.option, only_for={**first.option.only_for, chooser: users})
                    merged[parameter.name] = replace(first, option=option)
        return tuple(merged.values())

    def chosen_method(self, options: Mapping[str, Any]) -> Method | None:
        chooser = self.method_parameter
        if chooser is None:
            return None
        return entry_points.load(
            chooser.option.methods, chooser.parse(options.get(chooser.name, chooser.default))
        )

    def active_parameters(self, options: Mapping[str, Any]) -> tuple[Parameter, ...]:
        """The tool's own options and those of the method that `options` choose."""
        method = self.chosen_method(options)
        return self.own_parameters + (method.own_parameters if method else ())

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check options and fill in defaults. Options of methods that were not chosen are left out."""
        given = {name: value for name, value in given.items() if value is not None}
        known = {parameter.name: parameter.flag for parameter in self.parameters}
        for name in given.keys() - known.keys():
            flag = "--" + name.replace("_", "-")
            raise UserError(f"{self.name} has no option {flag}. {suggestion(flag, known.values())}")
        bound = {}
        for parameter in self.active_parameters(given):
            if parameter.name in given:
                bound[parameter.name] = parameter.parse(given[parameter.name])
            elif parameter.required:
                raise UserError(f"{parameter.flag} is required: {parameter.option.help}")
            else:
                bound[parameter.name] = parameter.default
        return bound

    def check(self, options: Mapping[str, Any], has: set[str], outcome: str | None) -> None:
        """Refuse input that lacks what the tool, or its chosen method, declares that it needs."""
        method = self.chosen_method(options)
        for declared in [self, method] if method else [self]:
            title = self.name if declared is self else f"{self.name} with {declared.name}"
            for need in declared.needs:
                if need not in has:
                    raise UserError(f"{title} needs {REMEDIES.get(need, need)}.")
            if outcome and outcome not in declared.outcomes:
                kinds = " or ".join(declared.outcomes)
                raise UserError(f"{title} is for {kinds} outcomes, and this one is {outcome}.")

    def check_dataset(self, options: Mapping[str, Any], data: Dataset) -> None:
        self.check(options, data.has, data.design.kind)
