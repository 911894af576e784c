"""Build a tool's click command and help from its declaration."""

from pathlib import Path
from typing import Any

import click

from pathsieve import __version__
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.declarations.flags import option_for, single_option
from pathsieve.declare import Tool


def command_for(tool: Tool) -> click.Command:
    def callback(**values: Any) -> None:
        from pathsieve.cli.runner import run_command

        run_command(tool, **values)

    parameters: list[click.Parameter] = [*map(option_for, tool.parameters), *_common_options(tool)]
    if tool.reads != "nothing":
        metavar = "[INPUT]" if tool.reads == "dataset" else "[INPUT]..."
        parameters.insert(0, click.Argument(["paths"], nargs=-1, metavar=metavar))
    command = click.Command(
        tool.name, callback=callback, params=parameters, help=tool.description, epilog=_epilog(tool)
    )
    return click.version_option(__version__, message="pathsieve %(version)s")(command)


def _common_options(tool: Tool) -> list[click.Option]:
    to_folder = tool.writes == "folder"
    return [
        single_option(
            ["-o", "--output"],
            type=click.Path(path_type=Path, readable=False),
            metavar="FOLDER" if to_folder else "FILE",
            required=to_folder,
            help="Where to write." + ("" if to_folder else " [default: standard output]"),
        ),
        single_option(
            ["--seed"], type=int, metavar="N", help=f"Seed of all randomness. [default: {DEFAULT_SEED}]"
        ),
        single_option(
            ["--threads"],
            type=click.IntRange(1, 1024),
            metavar="N",
            help="Cores to use. [default: GALAXY_SLOTS, SLURM_CPUS_PER_TASK, or all]",
        ),
        click.Option(["-q", "--quiet"], is_flag=True, help="Print only warnings and errors."),
        single_option(
            ["--options-file"],
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            metavar="FILE",
            help="Options as a JSON object, for values that should not pass through a shell.",
        ),
        click.Option(["--galaxy-form"], type=click.Path(exists=True, path_type=Path), hidden=True),
        click.Option(["--galaxy-joined"], is_flag=True, expose_value=False, hidden=True),
    ]


def _epilog(tool: Tool) -> str:
    paragraphs = []
    if tool.method_parameter:
        width = max(map(len, tool.methods), default=0)
        lines = [f"  {name:{width}}  {method.summary}" for name, method in tool.methods.items()]
        paragraphs.append("\n".join(["\b", f"Choices for {tool.method_parameter.flag}:", *lines]))
    paragraphs.append(f"\b\nExample:\n  {tool.example}")
    return "\n\n".join(paragraphs)
