"""Tools and methods as they are declared: their options, and what they need and make."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pathsieve.base.effects import Effects, Role
from pathsieve.base.permitted import PermittedFiles
from pathsieve.declarations import entry_points
from pathsieve.declarations.citations import Citation
from pathsieve.declarations.options import Parameter, parameters_of
from pathsieve.errors import UserError, suggestion

if TYPE_CHECKING:
    from pathsieve.data import Dataset

S = TypeVar("S", bound=Callable[..., Any] | str)
F = TypeVar("F", bound=Callable[..., Any])
# A method is written for one score a sample unless it says that it can do more.
ONE_SCORE_KINDS = ("binary", "continuous", "survival")
OUTCOME_KINDS = (*ONE_SCORE_KINDS, "multiclass")
# What a tool needs, makes or removes: any words that tools agree on, or a function from options to them.
Words = tuple[str, ...] | Callable[[Mapping[str, Any]], tuple[str, ...]]
Reads = Literal["nothing", "dataset", "datasets"]
Writes = Literal["dataset", "table", "text", "document", "folder"]

# What a tool can need or make, with what to tell a user who lacks it.
REMEDIES = {
    "outcome": "an outcome: name one with `import --outcome`",
    "two_classes": "a binary outcome for --threshold: leave that out",
    "covariates": "covariates: name some with `import --covariates`",
    "gene_sets": "gene sets: put `pathway-map` before it",
    "genotypes": "genotypes: bring them in with `import --genotypes`",
    "copy_number": "copy numbers: bring them in with `import --copy-number`",
    "log_scale": "values on a log scale, and these look like raw counts or intensities: put "
    "`normalize --method tmm` before it for counts, `normalize --method log2` for the rest, "
    "or `normalize --method none` if this scale is what you mean",
    "model": "a fitted model: put `fit-model` before it",
}


@dataclass(frozen=True)
class Table:
    """A table that a tool or method writes. One that is not declared is taken to hold patients' values."""

    name: str
    description: str  # what it holds, for a biologist
    is_summary: bool = False  # it holds no value of a patient, so a shared model keeps it
    is_result: bool = False  # a whole analysis writes it to its folder
    is_shown: bool = True  # by the report, if its tool has no section
    derive: Callable[[Dataset], Any] | None = None  # makes it on demand, or gives None; it is not stored


@dataclass(kw_only=True, eq=False)
class Declaration:
    """What tools and methods have in common. The docstring's first line is the summary."""

    function: Callable[..., Any]
    name: str
    citations: tuple[Citation, ...] = ()
    outcomes: tuple[str, ...] = OUTCOME_KINDS
    needs: Words = ()
    example: str = ""
    tables: tuple[Table, ...] = ()
    apply: Callable[..., Any] | None = field(default=None, init=False)
    _section: Callable[..., Any] | str | None = field(default=None, init=False)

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

    def reports(self, function: S) -> S:
        """Register the report's section, `function(evidence) -> Section | None`, or its `"module:name"`."""
        self._section = function
        return function

    @property
    def section(self) -> Callable[..., Any] | None:
        return pkgutil.resolve_name(self._section) if isinstance(self._section, str) else self._section

    def needs_with(self, options: Mapping[str, Any]) -> tuple[str, ...]:
        """What it needs, given these options and the defaults of the rest."""
        return self._words(self.needs, options)

    def _words(self, words: Words, options: Mapping[str, Any]) -> tuple[str, ...]:
        if not callable(words):
            return words
        return words({parameter.name: parameter.default for parameter in self.own_parameters} | dict(options))


@dataclass(kw_only=True, eq=False)
class Method(Declaration):
    """One way of doing a tool's job: a filter, a sampler or a model."""

    outcomes: tuple[str, ...] = ONE_SCORE_KINDS
    # The fit depends on the features only through inner products and distances between rows.
    rotation_invariant: bool = False


@dataclass(kw_only=True, eq=False)
class Command(Declaration):
    """A tool's declaration."""

    reads: Reads = "dataset"
    writes: Writes = "dataset"
    is_step: bool = False
    makes: Words = ()
    removes: Words = ()
    roles: tuple[Role, ...] = ()
    # Facts for forms. `outputs` labels a folder's files, by name or as "*.tsv", or a document's formats.
    outputs: Mapping[str, str] = field(default_factory=dict)
    outputs_with: Mapping[str, str] = field(default_factory=dict)  # files that only an option brings about
    takes: str = ""  # which datasets to give it, if not just any
    takes_title: str = ""  # forms offer only datasets with this title: "cohort" or "fitted model"
    gives: str = ""  # what its result is called in a history
    shows_table: str = ""  # a table of its dataset that a history gets as a result of its own
    then: str = ""  # what to do next with the result
    for_clusters: bool = False  # it has no form
    uses_seed: bool = True
    example_shows: str = ""  # some text in what the example writes, for a wrapper's test

    @cached_property
    def method_parameter(self) -> Parameter | None:
        """The option that chooses a pluggable method, if the tool has one."""
        return next((p for p in self.own_parameters if p.option.methods and not p.is_list), None)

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

    def bind(self, given: Mapping[str, Any], permitted: PermittedFiles | None = None) -> dict[str, Any]:
        """Check options and fill in defaults. Options of methods that were not chosen are left out.

        The files that they name must be `permitted`.
        """
        given = {name: value for name, value in given.items() if value is not None}
        known = {parameter.name: parameter.flag for parameter in self.parameters}
        for name in given.keys() - known.keys():
            flag = "--" + name.replace("_", "-")
            raise UserError(f"{self.name} has no option {flag}. {suggestion(flag, known.values())}")
        bound = {}
        for parameter in self.active_parameters(given):
            if parameter.name in given:
                bound[parameter.name] = parameter.parse(given[parameter.name], permitted)
            elif parameter.required:
                raise UserError(f"{parameter.flag} is required: {parameter.option.help}")
            else:
                bound[parameter.name] = parameter.default
        return bound

    def effects_with(self, options: Mapping[str, Any]) -> Effects:
        makes = self._words(self.makes, options)
        implied: tuple[Role, ...] = ("prepares",) if "log_scale" in makes else ()
        return Effects(makes, self._words(self.removes, options), tuple(dict.fromkeys(self.roles + implied)))

    def check(self, options: Mapping[str, Any], has: set[str], outcome: str | None) -> None:
        """Refuse input that lacks what the tool, or its chosen method, declares that it needs."""
        method = self.chosen_method(options)
        for declared in [self, method] if method else [self]:
            title = self.name if declared is self else f"{self.name} with {declared.name}"
            for need in declared.needs_with(options):
                if need not in has:
                    raise UserError(f"{title} needs {REMEDIES.get(need) or _remedy_for(need)}.")
            if outcome and outcome not in declared.outcomes:
                kinds = " or ".join(declared.outcomes)
                raise UserError(f"{title} is for {kinds} outcomes, and this one is {outcome}.")

    def check_dataset(self, options: Mapping[str, Any], data: Dataset) -> None:
        self.check(options, data.has, data.design.kind)


def _remedy_for(need: str) -> str:
    """For a plugin's own word: the installed tools that make it."""
    tools = entry_points.load_all(entry_points.TOOLS).values()
    makers = " or ".join(f"`{tool.name}`" for tool in tools if need in tool.effects_with({}).makes)
    return f"{need}: put {makers} before it" if makers else need
