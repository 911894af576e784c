"""Read options from the JSON in which Galaxy saves a form, so that users' text never meets a shell."""

import json
import re
from pathlib import Path
from typing import Any

from pathsieve.declarations.options import FILE_KINDS, Parameter
from pathsieve.declare import Tool
from pathsieve.errors import UserError

# Names of the fields that the wrappers add to an option's own.
MORE_FILES = "more_{}"
CHOICE = "{}_choice"
_SOURCE = "source_path"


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
    if parameter.name in files:
        paths = [str(path) for path in files[parameter.name]]
        return paths if parameter.is_list else next(iter(paths), None)
    if (choice := fields.get(CHOICE.format(parameter.name))) in parameter.words:
        return choice
    value = fields.get(parameter.name)
    if parameter.option.column_of in files and isinstance(value, list):
        names = _column_names(files[parameter.option.column_of], [number for number in value if number])
        return names if parameter.is_list else next(iter(names), None)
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


def _column_names(tables: list[Path], numbers: list[int]) -> list[str]:
    """Galaxy gives a picked column by its position, from 1."""
    if not numbers:
        return []
    from pathsieve.readers.table import distinct_names, parse_table, table_lines
    from pathsieve.readers.text import read_file

    def ignore(warning: str) -> None:
        """The tool reads the table again, and warns then."""

    source = str(tables[0])
    lines = table_lines(read_file(tables[0]), source, ignore)
    names = distinct_names(parse_table(lines, source, ignore).header)
    if max(numbers) > len(names):
        raise UserError(f"{source} has no column {max(numbers)}. Type the columns' names instead.")
    return [names[number - 1] for number in numbers]
