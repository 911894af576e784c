"""Carry out one command: find its input, run the tool, deliver its output."""

import fcntl
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathsieve.base.context import DEFAULT_SEED, Context
from pathsieve.base.parallel import bind_thread_pools
from pathsieve.declarations.flags import given_options
from pathsieve.declarations.options import FILE_KINDS
from pathsieve.declare import Tool
from pathsieve.errors import UserError
from pathsieve.storage.atomic import Content, claimed_folder, write_file, write_files

_STANDARD = Path("-")


def run_command(
    tool: Tool,
    from_form: dict[str, Any],
    permitted_files: frozenset[Path] | None,
    output: Path | None,
    seed: int | None,
    threads: int | None,
    quiet: bool,
    options_file: Path | None,
    paths: tuple[str, ...] = (),
    **values: Any,
) -> None:
    context = Context.start(tool.name, DEFAULT_SEED if seed is None else seed, threads, quiet)
    context.permitted_files = permitted_files
    bind_thread_pools(context.threads)
    given = {**from_form, **_read_options(options_file), **given_options(tool, values)}
    sources = [Path(path) for path in paths] or ([] if tool.reads == "nothing" else [_STANDARD])
    if tool.reads == "dataset" and len(sources) > 1:
        raise UserError(f"Give one input file, not {len(sources)}. The output goes after -o.")
    options = tool.bind(given, permitted_files)
    for parameter in tool.parameters:
        for other, words in parameter.option.only_for.items() if parameter.name in given else ():
            if other in options and options[other] not in words:
                context.warn(
                    f"{parameter.flag} is ignored with --{other.replace('_', '-')} {options[other]}."
                )
    output = context.output = None if output == _STANDARD else output
    protected = [*sources, *_option_files(tool, given)]
    _check_streams(tool, sources, output, protected)

    # Imported before reading, so that the steps of a pipe load while they wait for one another.
    from pathsieve.steps import run_tool
    from pathsieve.storage import h5ad

    inputs = [
        h5ad.read_stream(sys.stdin.buffer, "The input") if path == _STANDARD else h5ad.read(path)
        for path in sources
    ]
    if output is None:
        content = to_content(run_tool(tool, inputs, options, context))
        _write_standard_output(content, is_dataset=tool.writes == "dataset")
    elif tool.writes == "folder":
        with claimed_folder(output):
            _write_folder(output, run_tool(tool, inputs, options, context), protected, context)
    else:
        write_file(output, to_content(run_tool(tool, inputs, options, context)))


def _write_folder(folder: Path, files: dict[str, Any], protected: list[Path], context: Context) -> None:
    """A file given as None has no content this time, so an earlier run's must not be left in its place."""
    for name in files:
        _refuse_overwrite(folder / name, protected)
    written = [name for name, item in files.items() if item is not None]
    write_files({folder / name: to_content(files[name]) for name in written})
    for name in files.keys() - written:
        (folder / name).unlink(missing_ok=True)
    if context.after_output:
        context.after_output()
    context.say(f"wrote {', '.join(written)} to {folder}")


def to_content(result: Any) -> Content:
    """The bytes of a dataset, a table, a text or a finished document."""
    import pandas as pd

    from pathsieve.data import Dataset
    from pathsieve.storage.h5ad import to_pieces
    from pathsieve.storage.tsv import to_tsv

    if isinstance(result, Dataset):
        return to_pieces(result)
    if isinstance(result, pd.DataFrame):
        return [to_tsv(result)]
    return [result.encode() if isinstance(result, str) else result]


def _read_options(path: Path | None) -> dict[str, Any]:
    if path is None:
        return {}
    try:
        options = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"--options-file: {path} is not JSON ({error}).") from error
    if not isinstance(options, dict):
        raise UserError(f'--options-file: {path} must hold one object, such as {{"top": 500}}.')
    return {name.replace("-", "_"): value for name, value in options.items() if value is not None}


def _option_files(tool: Tool, given: dict[str, Any]) -> list[Path]:
    values = [given.get(parameter.name, ()) for parameter in tool.parameters if parameter.kind in FILE_KINDS]
    return [Path(item) for value in values for item in ([value] if isinstance(value, str) else value)]


def _check_streams(tool: Tool, sources: list[Path], output: Path | None, protected: list[Path]) -> None:
    """Catch before the work what would make its result undeliverable."""
    if _STANDARD in sources and sys.stdin.isatty():
        raise UserError("No input. Name a dataset file, or pipe one in from `pathsieve import`.")
    if output is None:
        if tool.writes in ("dataset", "document") and sys.stdout.isatty():
            raise UserError("The output is not for a terminal. Name a file with -o, or pipe it onward.")
        return
    _refuse_overwrite(output, protected)
    if output.exists() and output.is_dir() != (tool.writes == "folder"):
        raise UserError(f"-o needs a {'file' if output.is_dir() else 'folder'}, and {output} is not one.")
    if tool.writes != "folder" and (output.is_file() or not output.exists()):
        folder = output.resolve().parent
        if not os.access(folder, os.W_OK):
            problem = "is not writable" if folder.exists() else "does not exist"
            raise UserError(f"Cannot write {output}: the folder {folder} {problem}.")


def _refuse_overwrite(output: Path, inputs: list[Path]) -> None:
    for path in inputs:
        path = Path("/dev/stdin") if path == _STANDARD else path
        if output.is_file() and path.exists() and output.samefile(path):
            raise UserError(f"The output {output} is also an input. Choose another name for it.")


def _write_standard_output(content: Content, is_dataset: bool) -> None:
    with suppress(OSError, AttributeError):  # a Linux pipe can pass more at a time than its usual 64 kB
        fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, 2**20)
    try:
        sys.stdout.buffer.writelines(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would otherwise try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise UserError(f"Could not write the output: {error.strerror}.") from error
        if is_dataset:
            raise UserError("The next command closed the pipe before it had the whole dataset.") from error
        sys.exit(141)  # a reader such as `head` has seen enough
