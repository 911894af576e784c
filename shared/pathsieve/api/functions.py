"""A tool's declaration as a Python function, with its real signature and docstring."""

import inspect
import keyword
import operator
import textwrap
from collections.abc import Callable, Iterator
from functools import cache, reduce
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from anndata import AnnData

from pathsieve import data
from pathsieve.api.calling import call
from pathsieve.api.datasets import Dataset
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.declarations.options import Parameter, as_list
from pathsieve.declarations.wording import PYTHON
from pathsieve.declare import Tool

_TYPES: dict[str, list[Any]] = {
    "flag": [bool],
    "integer": [int],
    "number": [float],
    "text": [str],
    "word": [],
    "path": [str, Path],
    "attachment": [str, Path],
    "dataset": [Dataset, AnnData, str, Path],
}
_RESULTS = {
    "dataset": Dataset,
    "table": pd.DataFrame,
    "text": str,
    "document": bytes,
    "folder": dict[str, Any],
}
_COMMON = {
    "seed": (int, DEFAULT_SEED, "Seed of all randomness."),
    "threads": (int | None, None, "Cores to use; by default all."),
}


def python_name(tool: str) -> str:
    return tool.replace("-", "_") + "_" * keyword.iskeyword(tool)


@cache
def function_for(tool: Tool) -> Callable[..., Any]:
    signature = inspect.Signature(list(_arguments(tool)), return_annotation=_RESULTS[tool.writes])

    def function(*arguments: Any, **keywords: Any) -> Any:
        given = signature.bind(*arguments, **keywords).arguments
        inputs = [Dataset.of(each) for each in as_list(given.pop("data", []))]
        common = {name: given.pop(name) for name in _COMMON if name in given}
        for parameter in tool.parameters:
            if parameter.kind == "dataset" and parameter.name in given:
                value = given[parameter.name]
                given[parameter.name] = (
                    list(map(_opened, as_list(value))) if parameter.is_list and value else _opened(value)
                )
        result = call(tool, [*inputs], given, **common)
        if tool.writes == "folder":  # None stands for a file that this run does not make
            return {name: content for name, content in result.items() if content is not None}
        return Dataset.of(result) if isinstance(result, data.Dataset) else result

    function.__name__ = function.__qualname__ = python_name(tool.name)
    function.__module__, function.__doc__ = "pathsieve.tl", _docstring(tool)
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def _opened(value: Any) -> Any:
    return Dataset.of(value) if isinstance(value, AnnData) else value


def _arguments(tool: Tool) -> Iterator[inspect.Parameter]:
    argument = inspect.Parameter
    if tool.reads != "nothing":
        kind = argument.VAR_POSITIONAL if tool.reads == "datasets" else argument.POSITIONAL_OR_KEYWORD
        yield argument("data", kind, annotation=Dataset | AnnData)
    for parameter in tool.parameters:
        is_required = parameter.required and not parameter.option.only_for
        default = argument.empty if is_required else parameter.default
        yield argument(
            parameter.name, argument.KEYWORD_ONLY, default=default, annotation=_type_of(parameter, default)
        )
    for name, (annotation, default, _) in _COMMON.items():
        yield argument(name, argument.KEYWORD_ONLY, default=default, annotation=annotation)


def _type_of(parameter: Parameter, default: Any) -> Any:
    types: list[Any] = [*_TYPES[parameter.kind]]
    if parameter.option.from_python:
        types.append(dict[str, Any])
    if parameter.words:
        types.append(Literal[parameter.words])
    one = reduce(operator.or_, types)
    whole = one | list[one] if parameter.is_list else one  # type: ignore[valid-type]
    return whole | None if default is None else whole


def _docstring(tool: Tool) -> str:
    entries = {"data": tool.takes or "A dataset."} if tool.reads != "nothing" else {}
    for parameter in tool.parameters:
        uses = [f" With {other} {', '.join(words)}." for other, words in parameter.option.only_for.items()]
        entries[parameter.name] = parameter.option.help + "".join(uses)
    entries |= {name: text for name, (_, _, text) in _COMMON.items()}
    sections = [tool.description, _section("Parameters", entries)]
    if tool.tables:
        sections.append(_section("Tables", {table.name: table.description for table in tool.tables}))
    return PYTHON.worded("\n\n".join(sections), tool.name)


def _section(title: str, entries: dict[str, str]) -> str:
    lines = [f"{name}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}" for name, text in entries.items()]
    return "\n".join([title, "-" * len(title), *lines])
