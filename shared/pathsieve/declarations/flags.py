"""Options as command-line flags, which commands and recipes share."""

import json
from typing import Any

import click

from pathsieve.declarations.commands import Command
from pathsieve.declarations.options import FILE_KINDS, Parameter
from pathsieve.errors import UserError


def metavar_of(parameter: Parameter) -> str:
    if parameter.kind == "flag":
        return ""
    if parameter.kind in FILE_KINDS:
        return "|".join(["FILE", *parameter.words])
    if parameter.option.methods:
        return "NAME"
    typed = {"integer": ["N"], "number": ["X"], "text": ["TEXT"]}.get(parameter.kind, [])
    return "|".join([*typed, *parameter.words]) + (",..." if _takes_commas(parameter) else "")


def help_of(parameter: Parameter) -> str:
    """The option's own words, then when it applies and its default."""
    notes = [
        f"with --{other.replace('_', '-')} {', '.join(values)}"
        for other, values in parameter.option.only_for.items()
    ]
    if parameter.required:
        notes.append("required")
    elif parameter.default is not None and parameter.kind != "flag":
        notes.append(f"default: {parameter.spell(parameter.default)[-1]}")
    if parameter.option.repeatable:
        notes.append("repeatable")
    return parameter.option.help + (f" [{'; '.join(notes)}]" if notes else "")


def flags_of(parameter: Parameter) -> str:
    """A flag that is on by default can also be switched off."""
    if parameter.kind == "flag" and parameter.default:
        return f"{parameter.flag}/{parameter.spell(False)[0]}"
    return parameter.flag


def given_options(tool: Command, values: dict[str, Any]) -> dict[str, Any]:
    """Of all that click parsed, the tool's options that the user really gave."""
    given = {}
    for parameter in tool.parameters:
        value = values[parameter.name]
        if value is not None and value != ():
            given[parameter.name] = ",".join(value) if _takes_commas(parameter) else value
    return given


def options_in_json(text: str | bytes, source: str) -> dict[str, Any]:
    """Options from a JSON object, in which null stands for one that is not given."""

    def each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for name, value in pairs:
            if options.setdefault(name.replace("-", "_"), value) != value:
                raise UserError(f"{source} gives {name!r} twice. Give it once.")
        return options

    try:
        options = json.loads(text, object_pairs_hook=each_once)
    except ValueError as error:
        raise UserError(f"{source} is not JSON ({error}).") from error
    if not isinstance(options, dict):
        raise UserError(f'{source} must hold one object, such as {{"top": 500}}.')
    return {name: value for name, value in options.items() if value is not None}


def _takes_commas(parameter: Parameter) -> bool:
    return parameter.is_list and not parameter.option.repeatable


def option_for(parameter: Parameter) -> click.Option:
    # Values stay text here: `Tool.bind` checks them, the same way for every interface.
    names = [flags_of(parameter), parameter.name]
    if parameter.kind == "flag":
        return single_option(names, is_flag=True, help=help_of(parameter))
    if parameter.is_list:
        return click.Option(names, multiple=True, metavar=metavar_of(parameter), help=help_of(parameter))
    return single_option(names, metavar=metavar_of(parameter), help=help_of(parameter))


def single_option(names: list[str], **settings: Any) -> click.Option:
    """An option with one value. Given two, click alone would keep the last and say nothing."""

    def only_value(_: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            raise UserError(f"{option.opts[-1]} is given twice, and takes one value. Give it once.")
        return values[0] if values else None

    return click.Option(names, multiple=True, callback=only_value, **settings)
