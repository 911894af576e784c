"""Recipes: chains of steps, read from text or from a fitted file, checked, and spelled out again."""

from __future__ import annotations

import io
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

import click

from pathsieve import registry
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.base.effects import Effects
from pathsieve.base.permitted import PermittedFiles
from pathsieve.declarations.flags import given_options, option_for, single_option
from pathsieve.declare import Attachment, Tool
from pathsieve.errors import UserError
from pathsieve.recipes.text import LONGEST_TEXT, pipes_in

if TYPE_CHECKING:
    from pathsieve.data import Dataset, StepRecord


# What a command pasted from a shell may hold besides its own options.
_COMMON_OPTIONS = (
    click.Argument(["paths"], nargs=-1),
    click.Option(["-o", "--output"]),
    single_option(["--seed"], type=int),
    click.Option(["--threads"]),
    click.Option(["-q", "--quiet"], is_flag=True),
)


@dataclass(frozen=True)
class Step:
    tool: Tool
    options: Mapping[str, Any]  # bound
    seed: int | None = None  # None takes the seed of whoever runs the recipe

    @classmethod
    def of(cls, name: str, **given: Any) -> Step:
        tool = registry.tool(name)
        return cls(tool, tool.bind(given))

    @classmethod
    def recorded(cls, record: StepRecord) -> Step:
        return cls(
            registry.tool(record.tool), record.options, None if record.seed == DEFAULT_SEED else record.seed
        )

    @property
    def effects(self) -> Effects:
        return self.tool.effects_with(self.options)

    def words(self) -> list[str]:
        """The command, with its first option and those that differ from their defaults."""
        words = [self.tool.name]
        for position, parameter in enumerate(self.tool.active_parameters(self.options)):
            value = self.options.get(parameter.name)
            always = (position == 0 and parameter.kind == "word") or parameter.option.always_spelled
            if value not in (None, [], ()) and (always or value != parameter.default):
                words += parameter.spell(value)
        return words if self.seed is None else [*words, "--seed", str(self.seed)]

    @property
    def label(self) -> str:
        """The command with files by their bare names, so that it is the same on every machine."""
        options = {name: _bare(value) for name, value in self.options.items()}
        return shlex.join(replace(self, options=options).words())


Recipe = tuple[Step, ...]


def _bare(value: Any) -> Any:
    if isinstance(value, list):
        return [_bare(item) for item in value]
    return PurePath(value.name).name if isinstance(value, Attachment) else value


def label_of(recipe: Iterable[Step]) -> str:
    return " | ".join(step.label for step in recipe)


def pipe_of(data: Dataset) -> list[str]:
    """The commands that made a dataset."""
    commands = []
    for record in data.steps:
        installed = record.tool in registry.tools()
        commands.append(
            shlex.join(["pathsieve", *(Step.recorded(record).words() if installed else [record.tool])])
        )
    return commands


def parse(text: str, permitted: PermittedFiles | None = None) -> list[Recipe]:
    """Every recipe that the text stands for. The files that it names must be `permitted`."""
    steps: dict[tuple[str, ...], Step] = {}  # so that a file is read once, however many alternatives name it
    recipes = []
    for pipe in pipes_in(text):
        for words in map(tuple, pipe):
            if words not in steps:
                steps[words] = parse_command(list(words), permitted)
                _require_step(steps[words].tool)
        recipes.append(tuple(steps[tuple(words)] for words in pipe))
    if not recipes:
        raise UserError("The recipe is empty. Write one such as 'impute | prefilter | fit-model'.")
    return recipes


def parse_command(words: list[str], permitted: PermittedFiles | None = None, *, bind: bool = True) -> Step:
    """One command, with or without `pathsieve` before it. Unbound, it opens no file and cannot run."""
    name, *arguments = words[1:] if words[0] == "pathsieve" and len(words) > 1 else words
    tool = registry.tool(name.removeprefix("pathsieve-"))
    command = click.Command(name, params=[*map(option_for, tool.parameters), *_COMMON_OPTIONS])
    try:
        values = command.make_context(name, arguments, help_option_names=[]).params
        if values["paths"] or values["output"]:
            raise UserError("A step of a recipe takes options only, with no input or output file.")
        given = given_options(tool, values)
        return Step(tool, tool.bind(given, permitted) if bind else given, values["seed"])
    except (click.ClickException, UserError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        raise UserError(f"In the step `{shlex.join(words)}`: {message}") from error


def read(path: Path, permitted: PermittedFiles | None = None) -> list[Recipe]:
    """The recipes in a text file, or the one that made a fitted file."""
    from pathsieve.storage import h5ad

    with path.open("rb") as stream:
        start = stream.read(4 * LONGEST_TEXT + 1)
    if start.startswith(h5ad.SIGNATURE):
        steps = recipe_of(h5ad.read(path))
        return [tuple(replace(step, options=step.tool.bind(step.options, permitted)) for step in steps)]
    try:
        return parse(io.TextIOWrapper(io.BytesIO(start), "utf-8-sig").read(), permitted)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is neither a fitted dataset nor a recipe saved as UTF-8 text.") from error


def recipe_of(data: Dataset) -> Recipe:
    """The steps that a dataset has been through, without `import`, `split` and the like."""
    return tuple(Step.recorded(record) for record in data.steps if registry.tool(record.tool).is_step)


def remaining(recipe: Recipe, data: Dataset) -> Recipe:
    """The recipe without its first steps, where the dataset has been through those very steps."""
    done = 0
    for own, past in zip(recipe, recipe_of(data), strict=False):
        if (own.tool, own.options) != (past.tool, past.options):
            break
        done += 1
    return recipe[done:]


def check(recipe: Recipe, data: Dataset) -> None:
    """Refuse a recipe that cannot lead from this dataset to a model, before any of it runs."""
    has = set(data.has)
    try:
        for step in recipe:
            if "model" in has:
                raise UserError(f"{step.tool.name} cannot come after `fit-model`.")
            step.tool.check(step.options, has, data.design.kind)
            has = step.effects.on(has)
        if "model" not in has:
            raise UserError("It must end in `fit-model`.")
    except UserError as error:
        raise UserError(f"In the recipe `{label_of(recipe)}`: {error}") from error


def _require_step(tool: Tool) -> None:
    if not tool.is_step:
        steps = ", ".join(name for name, other in registry.tools().items() if other.is_step)
        raise UserError(f"`{tool.name}` cannot be part of a recipe: leave it out. The steps are {steps}.")
