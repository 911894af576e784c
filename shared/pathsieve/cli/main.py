"""The entry point of `pathsieve` and of every `pathsieve-TOOL`."""

import gc
import os
import signal
import sys
from pathlib import Path

import click

from pathsieve import __version__, registry
from pathsieve.base.voice import current_voice
from pathsieve.cli.command import command_for
from pathsieve.cli.voices import voice_for
from pathsieve.errors import UserError

_HELP = """Find pathways, genes and interactions, and build predictors, from imbalanced omics cohorts.

Most commands read a dataset from a file or standard input, and write one. To start:

\b
  pathsieve example -o example && cd example
  pathsieve import --expression expression.tsv.gz --clinical clinical.tsv \\
      --outcome histology --covariates age,bmi \\
  | pathsieve run -o results
"""


class _Tools(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(registry.tools())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return command_for(registry.tool(cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, tool.summary) for name, tool in registry.tools().items()])


@click.group(cls=_Tools, help=_HELP, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="pathsieve %(version)s")
def pathsieve() -> None: ...


def main() -> None:
    executable = Path(sys.argv[0]).stem
    arguments = sys.argv[1:]
    if executable.startswith("pathsieve-"):
        arguments.insert(0, executable.removeprefix("pathsieve-"))
    signal.signal(signal.SIGTERM, _terminate)
    # Most objects come from imports and live to the end; searching them for cycles slows every step.
    gc.set_threshold(100_000)
    status = invoke(arguments)
    if status > 128:
        os._exit(status)  # an interrupted run does not wait for its worker threads
    gc.freeze()
    sys.exit(status)


def invoke(arguments: list[str]) -> int:
    """Run one command and return its exit status. A user's mistake is one message, never a traceback."""
    with voice_for(arguments).speaking():
        return _invoke(arguments)


def _invoke(arguments: list[str]) -> int:
    name = arguments[0] if arguments and arguments[0] in registry.names(registry.TOOLS) else "pathsieve"
    try:
        return pathsieve.main(arguments, "pathsieve", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.Abort:
        message, status = "Interrupted before the output was written.", 128 + signal.SIGINT
    except _Terminated:
        message, status = "Stopped before the output was written.", 128 + signal.SIGTERM
    except click.ClickException as error:
        message, status = f"{error.format_message()} See --help.", 2
    except UserError as error:
        message, status = str(error), 2
    except MemoryError:
        message, status = "Not enough memory. Ask for more, or keep fewer features with `prefilter --top`.", 2
    except OSError as error:
        message, status = f"{error.filename}: {error.strerror}." if error.filename else f"{error}.", 2
    current_voice().tell(name, "error", message)
    return status


class _Terminated(BaseException):
    """Unwinds the stack on SIGTERM, so that temporary files are removed."""


def _terminate(number: int, frame: object) -> None:
    raise _Terminated
