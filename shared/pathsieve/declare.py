"""The one declaration of a tool or method, from which every interface derives.

Importing this module loads nothing heavy, and neither may a module that declares a tool.
"""

from collections.abc import Callable
from typing import Any

from pathsieve.base.attachment import Attachment
from pathsieve.base.context import DEFAULT_SEED, Context
from pathsieve.base.named_file import NamedFile
from pathsieve.declarations.citations import Citation
from pathsieve.declarations.commands import OUTCOME_KINDS, Command, Method, Table
from pathsieve.declarations.entry_points import FILTERS, MODELS, SAMPLERS
from pathsieve.declarations.options import Option

__all__ = ["FILTERS", "MODELS", "OUTCOME_KINDS", "SAMPLERS", "Attachment", "Citation", "Context", "Option"]
__all__ += ["Method", "NamedFile", "Table", "Tool", "method", "step", "tool"]


class Tool(Command):
    """A command. Calling it runs it in Python: `prefilter(data, top=500, seed=1)`."""

    def __call__(self, *data: Any, seed: int = DEFAULT_SEED, threads: int | None = None, **given: Any) -> Any:
        from pathsieve.steps import run_tool

        return run_tool(self, list(data), self.bind(given), Context.start(self.name, seed, threads))


def tool(*, example: str, name: str = "", **fields: Any) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a command: `function([data,] context, *, options)`. `fields` are those of `Tool`.

    `example` is a pipe that ends in this tool. Unless it starts with a tool that reads nothing, it
    runs on the imported example cohort, in the folder of the example's files.
    """
    return lambda function: Tool(
        function=function, name=name or _name_of(function), example=example, **fields
    )


def step(*, example: str, **fields: Any) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a step of a recipe: `function(train, context, *, options) -> Learned`.

    The function is handed training rows only. If the step changes values, register
    `function(data, state) -> Dataset` with `@the_step.applies`.
    """
    return tool(example=example, is_step=True, **fields)


def method(**fields: Any) -> Callable[[Callable[..., Any]], Method]:
    """Declare a filter, sampler or model. `fields` are those of `Method`."""
    return lambda function: Method(function=function, name=_name_of(function), **fields)


def _name_of(function: Callable[..., Any]) -> str:
    return function.__name__.replace("_", "-")
