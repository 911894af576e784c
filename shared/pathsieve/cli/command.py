"""Build a tool's click command and help from its declaration."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from pathsieve import __version__
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.declarations.options import FILE_KINDS, Parameter
from pathsieve.declare import Tool


def command_for(tool: Tool) -> click.Command:
    def callback(galaxy_form: Path | None, **values: Any) -> None:
        from pathsieve.cli.galaxy import form_options
        from pathsieve.cli.runner import run_command

        with ExitStack() as job:
            from_form = job.enter_context(form_options(tool, galaxy_form)) if galaxy_form else {}
            run_command(tool, from_form, **values)

    parameters: list[click.Parameter] = [*map(_option_for, tool.parameters), *_common_options(tool)]
    if tool.reads != "nothing":
        metavar = "[INPUT]" if tool.reads == "dataset" else "[INPUT]..."
        parameters.insert(0, click.Argument(["paths"], nargs=-1, metavar=metavar))
    command = click.Command(
        tool.name, callback=callback, params=parameters, help=tool.description, epilog=_epilog(tool)
    )
    return click.version_option(__version__, message="pathsieve %(version)s")(command)


def metavar_of(parameter: Parameter) -> str:
    if parameter.kind == "flag":
        return ""
    if parameter.kind in FILE_KINDS:
        return "FILE"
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


def given_options(tool: Tool, values: dict[str, Any]) -> dict[str, Any]:
    """Of all that click parsed, the tool's options that the user really gave."""
    given = {}
    for parameter in tool.parameters:
        value = values[parameter.name]
        if value is not None and value != ():
            given[parameter.name] = ",".join(value) if _takes_commas(parameter) else value
    return given


def _takes_commas(parameter: Parameter) -> bool:
    return parameter.is_list and not parameter.option.repeatable


def _option_for(parameter: Parameter) -> click.Option:
    # Values stay text here: `Tool.bind` checks them, the same way for every interface.
    names = [flags_of(parameter), parameter.name]
    if parameter.kind == "flag":
        return click.Option(names, is_flag=True, default=None, help=help_of(parameter))
    return click.Option(
        names, multiple=parameter.is_list, metavar=metavar_of(parameter), help=help_of(parameter)
    )


def _common_options(tool: Tool) -> list[click.Option]:
    to_folder = tool.writes == "folder"
    return [
        click.Option(
            ["-o", "--output"],
            type=click.Path(path_type=Path, readable=False),
            metavar="FOLDER" if to_folder else "FILE",
            required=to_folder,
            help="Where to write." + ("" if to_folder else " [default: standard output]"),
        ),
        click.Option(
            ["--seed"], type=int, metavar="N", help=f"Seed of all randomness. [default: {DEFAULT_SEED}]"
        ),
        click.Option(
            ["--threads"],
            type=click.IntRange(1, 1024),
            metavar="N",
            help="Cores to use. [default: GALAXY_SLOTS, SLURM_CPUS_PER_TASK, or all]",
        ),
        click.Option(["-q", "--quiet"], is_flag=True, help="Print only warnings and errors."),
        click.Option(
            ["--options-file"],
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            metavar="FILE",
            help="Options as a JSON object, for values that should not pass through a shell.",
        ),
        click.Option(["--galaxy-form"], type=click.Path(exists=True, path_type=Path), hidden=True),
    ]


def _epilog(tool: Tool) -> str:
    paragraphs = []
    if tool.method_parameter:
        width = max(map(len, tool.methods), default=0)
        lines = [f"  {name:{width}}  {method.summary}" for name, method in tool.methods.items()]
        paragraphs.append("\n".join(["\b", f"Choices for {tool.method_parameter.flag}:", *lines]))
    paragraphs.append(f"\b\nExample:\n  {tool.example}")
    return "\n\n".join(paragraphs)
