"""Carry out one command: find its input, run the tool, deliver its output."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from pathsieve.base import memory
from pathsieve.base.context import DEFAULT_SEED, Context
from pathsieve.base.parallel import bind_thread_pools
from pathsieve.base.permitted import PermittedFiles
from pathsieve.base.voice import Voice, current_voice
from pathsieve.cli import galaxy
from pathsieve.cli.voices import BROKEN_PIPE, PipeVoice
from pathsieve.declarations.flags import given_options, options_in_json
from pathsieve.declare import Tool
from pathsieve.errors import UserError
from pathsieve.storage.atomic import Content, write_file
from pathsieve.storage.folders import ResultsFolder

_STANDARD = Path("-")


def run_command(
    tool: Tool,
    output: Path | None,
    seed: int | None,
    threads: int | None,
    quiet: bool,
    options_file: Path | None,
    galaxy_form: Path | None,
    paths: tuple[str, ...] = (),
    **values: Any,
) -> None:
    context = Context.start(tool.name, DEFAULT_SEED if seed is None else seed, threads, quiet)
    bind_thread_pools(context.threads)
    memory.require_room_to_start()
    sources = [Path(path) for path in paths] or ([] if tool.reads == "nothing" else [_STANDARD])
    if tool.reads == "dataset" and len(sources) > 1:
        raise UserError(f"Give one input file, not {len(sources)}. The output goes after -o.")
    output = context.output = None if output == _STANDARD else output
    _check_streams(tool, sources, output)

    from_form, forms_files = galaxy.form_options(tool, galaxy_form) if galaxy_form else ({}, None)
    permitted = context.permitted_files = PermittedFiles(forms_files, output)
    for path in [*sources, *filter(None, [options_file])]:
        permitted.protect(Path("/dev/stdin") if path == _STANDARD else path)
    from_file = (
        options_in_json(options_file.read_bytes(), f"--options-file: {options_file}") if options_file else {}
    )
    given = {**from_form, **from_file, **given_options(tool, values)}
    options = tool.bind(given, permitted)

    def result() -> Any:
        _warn_of_ignored(tool, given, options, context)
        made = _run(tool, sources, options, context)
        for path in context.also_read.values():
            permitted.protect(path)
        return galaxy.presented(tool, made, context) if galaxy_form else made

    if output is None:
        with PipeVoice().speaking() if type(current_voice()) is Voice else nullcontext():
            _write_standard_output(to_content(result()))
    elif tool.writes == "folder":
        folder = ResultsFolder(output, tool.name)
        with folder.claimed(), _telling_of_compilation(tool, context):
            if tool.reads != "nothing":  # before the work, for the files that are sure to come
                folder.refuse_users_files(name for name in tool.outputs if not name.endswith(".tsv"))
            _write_folder(folder, result(), permitted, context)
    else:
        write_file(output, to_content(result()))


def _run(tool: Tool, sources: list[Path], options: dict[str, Any], context: Context) -> Any:
    # Imported before reading, so that the steps of a pipe load while they wait for one another.
    from pathsieve.steps import run_tool
    from pathsieve.storage import h5ad

    inputs = [
        h5ad.read_stream(sys.stdin.buffer, "The input") if path == _STANDARD else h5ad.read(path)
        for path in sources
    ]
    return run_tool(tool, inputs, options, context)


def _telling_of_compilation(tool: Tool, context: Context) -> AbstractContextManager[object]:
    """Without a word, the first whole analysis after an install would seem to hang."""
    if tool.reads == "nothing" or context.shows != "everything":
        return nullcontext()
    from numba.core import event

    voice = current_voice()  # a worker thread has none of its own

    class Herald(event.Listener):
        has_spoken = False

        def on_start(self, _: event.Event) -> None:
            if not self.has_spoken:
                self.has_spoken = True
                voice.tell(tool.name, "receipt", "compiling numerical code; later runs will be faster")

        def on_end(self, _: event.Event) -> None: ...

    return event.install_listener("numba:compile", Herald())


def _warn_of_ignored(tool: Tool, given: dict[str, Any], options: dict[str, Any], context: Context) -> None:
    for parameter in tool.parameters:
        for other, words in parameter.option.only_for.items() if parameter.name in given else ():
            if other in options and options[other] not in words:
                context.warn(
                    f"{parameter.flag} is ignored with --{other.replace('_', '-')} {options[other]}."
                )


def _write_folder(
    folder: ResultsFolder, files: dict[str, Any], permitted: PermittedFiles, context: Context
) -> None:
    contents = {name: to_content(item) for name, item in files.items() if item is not None}
    for name in contents.keys() | folder.own_files():
        permitted.refuse_replacing(folder.path / name)
    folder.write(contents)
    if context.after_output:
        context.after_output()
    if context.shows == "everything":
        entries = dict.fromkeys("".join(name.partition("/")[:2]) for name in contents)
        current_voice().tell(context.tool, "receipt", f"wrote {', '.join(entries)} to {folder.path}")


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


def _check_streams(tool: Tool, sources: list[Path], output: Path | None) -> None:
    """Catch before the work what would make its result undeliverable."""
    if _STANDARD in sources and sys.stdin.isatty():
        raise UserError("No input. Name a dataset file, or pipe one in from `pathsieve import`.")
    if output is None:
        if tool.writes in ("dataset", "document") and sys.stdout.isatty():
            raise UserError("The output is not for a terminal. Name a file with -o, or pipe it onward.")
        return
    if output.exists() and output.is_dir() != (tool.writes == "folder"):
        raise UserError(f"-o needs a {'file' if output.is_dir() else 'folder'}, and {output} is not one.")
    if tool.writes != "folder" and (output.is_file() or not output.exists()):
        folder = output.resolve().parent
        if not os.access(folder, os.W_OK):
            problem = "is not writable" if folder.exists() else "does not exist"
            raise UserError(f"Cannot write {output}: the folder {folder} {problem}.")


def _write_standard_output(content: Content) -> None:
    with suppress(ImportError, AttributeError, OSError):  # a Linux pipe can pass more than its usual 64 kB
        import fcntl

        fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, 2**20)
    try:
        sys.stdout.buffer.writelines(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would otherwise try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(BROKEN_PIPE)  # the reader has told why it left, or has seen enough, as `head` does
        raise UserError(f"Could not write the output: {error.strerror}.") from error
