"""A Galaxy job. Options come from the JSON of its form, so that users' text never meets a shell."""

import json
import re
from pathlib import Path
from typing import Any

from pathsieve.base.context import Context
from pathsieve.base.voice import current_voice
from pathsieve.declarations.options import FILE_KINDS, INPUT, Parameter, as_list
from pathsieve.declare import Tool
from pathsieve.errors import UserError
from pathsieve.storage.atomic import write_file

# Names of the fields that the wrappers add to an option's own.
MORE_FILES = "more_{}"
CHOICE = "{}_choice"
NAME = "{}_name"
COLUMN_MODE = "columns_by"
OTHER, DEFAULT = "other", "default"  # entries of a list of choices that are no value themselves
TABLE_FILE = "table.tsv"
_SOURCE = "source_path"
_AFTER_A_STEP = "Give this dataset to the next step of your chain. A chain ends in `fit-model`."


def form_options(tool: Tool, form: Path) -> tuple[dict[str, Any], frozenset[Path]]:
    """The options that a form sets, and its files: the only ones that the job may read."""
    fields = _fields(json.loads(form.read_bytes()))
    files = {
        parameter.name: _linked(parameter, fields)
        for parameter in tool.parameters
        if parameter.kind in FILE_KINDS
    }
    options = {parameter.name: _value(parameter, fields, files) for parameter in tool.parameters}
    given = {name: value for name, value in options.items() if value not in (None, "", [])}
    return given, frozenset(path for paths in files.values() for path in paths)


def presented(tool: Tool, result: Any, context: Context) -> Any:
    """The result as a history should get it: tables that are easy to read, and what to do next."""
    from pathsieve.comparison.names import with_short_names
    from pathsieve.results.tables import table_names, table_of
    from pathsieve.storage.tsv import to_tsv

    if advice := tool.then or (_AFTER_A_STEP if tool.is_step else ""):
        current_voice().tell(tool.name, "advice", advice)
    if tool.shows_table and context.output:
        table = table_of(result, tool.shows_table) if tool.shows_table in table_names(result) else None
        if table is not None and "fits" in result.tables:
            table = with_short_names(table, result.tables["fits"])
        write_file(context.output.with_name(TABLE_FILE), [to_tsv(_readable(table, tool))])
    if tool.writes == "folder":
        promised = dict.fromkeys(name for name in tool.outputs if re.fullmatch(r"[^*]+\.tsv", name))
        return {name: _readable(item, tool) for name, item in (promised | result).items()}
    return _readable(result, tool)


def _readable(result: Any, tool: Tool) -> Any:
    import pandas as pd

    from pathsieve.storage.tsv import readable

    if result is None:  # a form's outputs are fixed, and an empty one would not say why
        return pd.DataFrame(
            {"note": ["This analysis has no such table."], "see": ["the summary in the history"]}
        )
    if not isinstance(result, pd.DataFrame):
        return result
    messages = result.filter(["note", "warnings", "error"]).map(
        lambda text: current_voice().worded(text, tool.name) if isinstance(text, str) else text
    )
    return readable(result.assign(**dict(messages.items())))


def _fields(group: dict[str, Any]) -> dict[str, Any]:
    """Every field by its name, out of its conditionals and sections. A repeated one becomes a list."""
    fields: dict[str, Any] = {}
    for name, value in group.items():
        if _is_group(value):
            fields |= _fields(value)
        elif isinstance(value, list) and value and _is_group(value[0]):
            fields |= {inner: [item[inner] for item in value if item[inner]] for inner in value[0]}
        else:
            fields[name] = value
    return fields


def _is_group(value: Any) -> bool:
    return isinstance(value, dict) and _SOURCE not in value


def _value(parameter: Parameter, fields: dict[str, Any], files: dict[str, list[Path]]) -> Any:
    choice, value = fields.get(CHOICE.format(parameter.name)), fields.get(parameter.name)
    if parameter.name in files:
        paths = [str(path) for path in files[parameter.name]]
        if names := fields.get(NAME.format(parameter.name)):
            paths = [f"{name}={path}" for name, path in zip(names, paths, strict=True)]
        chosen = [*as_list(choice or []), *paths]
        return chosen if parameter.is_list else next(iter(chosen), None)
    if choice not in (None, OTHER, DEFAULT):
        return choice
    if parameter.option.column_of in files and isinstance(value, list):
        numbers = [number for number in value if number]
        table = parameter.option.column_of
        encoding = next((name for name in (f"{table}_encoding", "encoding") if fields.get(name)), "")
        names = _column_names(files[table], numbers, fields.get(encoding), encoding)
        return names if parameter.is_list else next(iter(names), None)
    if parameter.option.column_of == INPUT and value and fields.get(COLUMN_MODE) != "names":
        from pathsieve.storage.annotated import column_of_key

        return [*map(column_of_key, value)] if isinstance(value, list) else column_of_key(value)
    return value


def _linked(parameter: Parameter, fields: dict[str, Any]) -> list[Path]:
    """Link an option's files under their names in the history, which messages and recipes then show."""
    chosen = []
    for name in (parameter.name, MORE_FILES.format(parameter.name)):
        value = fields.get(name)
        chosen += [file for file in (value if isinstance(value, list) else [value]) if file and file[_SOURCE]]
    links = []
    for number, file in enumerate(chosen, 1):
        folder = Path(parameter.name if number == 1 else f"{parameter.name}-{number}")
        folder.mkdir()
        name = re.sub(r"[^\w.+-]+", "_", file["element_identifier"])[-60:].strip("._") or parameter.name
        links.append(folder / name)
        links[-1].symlink_to(file[_SOURCE])
    return links


def _column_names(tables: list[Path], numbers: list[int], encoding: str | None, option: str) -> list[str]:
    """Galaxy gives a picked column by its position, from 1."""
    if not numbers:
        return []
    from pathsieve.readers.table import distinct_names, parse_table, table_lines
    from pathsieve.readers.text import UTF8, Encoding, read_file

    def ignore(warning: str) -> None:
        """The tool reads the table again, and warns then."""

    source = str(tables[0])
    decoding = Encoding(encoding, "--" + option.replace("_", "-")) if encoding else UTF8
    lines = table_lines(read_file(tables[0]), source, ignore, decoding)
    names = distinct_names(parse_table(lines, source, ignore).header)
    if max(numbers) > len(names):
        raise UserError(f"{source} has no column {max(numbers)}. Type the columns' names instead.")
    return [names[number - 1] for number in numbers]
