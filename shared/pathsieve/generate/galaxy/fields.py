"""The field of a form that sets one option."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from html import escape

from pathsieve.cli.galaxy import CHOICE, DEFAULT, NAME, OTHER
from pathsieve.declarations.options import FILE_KINDS, INPUT, Parameter
from pathsieve.generate.galaxy.markup import Node, expand, node
from pathsieve.results.tables import declared_tables

_TYPES = {"integer": "integer", "number": "float", "text": "text"}
_PATTERNS = {"integer": r"-?\d+", "number": r"-?[\d.]+([eE][-+]?\d+)?"}
_NOUNS = {"integer": "whole number", "number": "number", "text": "name"}


def field(parameter: Parameter) -> Node:
    if parameter.is_named:
        return _named_files(parameter)
    if parameter.kind in FILE_KINDS:
        formats = ",".join(parameter.option.formats or ["h5ad" if parameter.kind == "dataset" else "data"])
        titled = only_titled(parameter.option.takes_title)
        return _param(parameter, "data", titled, format=formats, multiple=parameter.is_list or None)
    if parameter.kind == "flag":
        return _param(parameter, "boolean", checked=bool(parameter.default))
    if parameter.kind == "word":
        return select(parameter, {})
    if parameter.is_list:
        return _repeated(parameter) if parameter.option.repeatable else _listed(parameter)
    return _word_or_value(parameter) if parameter.words else _single(parameter)


def select(parameter: Parameter, summaries: Mapping[str, str]) -> Node:
    chosen = parameter.default if isinstance(parameter.default, list | tuple) else [parameter.default]
    options = [
        node(
            "option",
            f"{word}: {lowered(summaries[word])}" if word in summaries else word,
            value=word,
            selected=word in chosen or None,
        )
        for word in parameter.words
    ]
    return _param(parameter, "select", *options, multiple=parameter.is_list or None)


def words_and_files(parameter: Parameter) -> list[Node]:
    """Boxes to tick for what comes with the package, then a field for the user's own files."""
    words = select(replace(parameter, name=CHOICE.format(parameter.name), required=False, default=None), {})
    words.attributes |= {"display": "checkboxes"} if parameter.is_list else {}
    option = replace(
        parameter.option,
        label=f"{parameter.label}: your own files",
        help="Used together with any that are chosen above.",
    )
    return [words, field(replace(parameter, required=False, default=None, option=option))]


def only_titled(title: str) -> Node | None:
    """Galaxy offers the newest h5ad file, whatever it holds, unless it can choose by the file's title."""
    if not title:
        return None
    # Files of format 1 have no title.
    allowed = [node("filter", type="add_value", value=value) for value in (title, "None")]
    return node("options", *allowed, options_filter_attribute="metadata.title")


def picked_column(parameter: Parameter) -> Node:
    table, multiple = parameter.option.column_of, parameter.is_list or None
    if table == INPUT:
        return _param(parameter, "select", expand("sample_columns"), multiple=multiple)
    return _param(parameter, "data_column", data_ref=table, use_header_names=True, multiple=multiple)


def plain(text: str) -> str:
    """Declared help for a form, where Galaxy takes it as HTML."""
    return escape(text.replace("`", "'"), quote=False)


def lowered(summary: str) -> str:
    """A sentence as a phrase. A first word such as SMOTE or LightGBM keeps its capitals."""
    phrase = summary.replace("`", "").removesuffix(".")
    return phrase[0].lower() + phrase[1:] if re.match(r"[A-Z][a-z-]*([ ,:]|$)", phrase) else phrase


def _param(
    parameter: Parameter, kind: str, *content: Node | None, more: str = "", **attributes: object
) -> Node:
    optional = not parameter.required and parameter.default is None
    return node(
        "param",
        *content,
        name=parameter.name,  # as an `argument`, Galaxy would show the flag
        type=kind,
        **attributes,
        optional=optional if optional or kind == "text" else None,
        label=parameter.label,
        help=plain(f"{parameter.option.help} {more}".strip()),
    )


def _single(parameter: Parameter) -> Node:
    if parameter.kind == "text":
        filled = node("validator", type="empty_field") if parameter.required else None
        return _param(parameter, "text", expand("unchanged"), filled, value=parameter.default)
    option = parameter.option
    value = "" if parameter.default is None else parameter.default
    # With a maximum of its own too, a field gets a slider, which sits mid-range while the field is empty.
    checked = {"min": option.minimum if option.exclusive else None, "max": option.maximum}
    bounds = {side: f"{Decimal(repr(bound)):f}" for side, bound in checked.items() if bound is not None}
    excluded = {f"exclude_{side}": True for side in bounds if option.exclusive}
    check = node("validator", type="in_range", **bounds, **excluded) if bounds else None
    least = None if option.exclusive else option.minimum
    return _param(parameter, _TYPES[parameter.kind], check, value=value, min=least)


def _listed(parameter: Parameter) -> Node:
    value = parameter.spell(parameter.default)[-1] if parameter.default else None
    if parameter.kind == "text":
        more = "Put commas between names, and a backslash before a comma within one."
        return _param(parameter, "text", expand("unchanged"), more=more, value=value)
    item = "|".join([_PATTERNS[parameter.kind], *map(re.escape, parameter.words)])
    wanted = ", or ".join([f"{_NOUNS[parameter.kind]}s with commas between them", *parameter.words])
    check = node("validator", rf"^( *({item}) *(,|$))*$", type="regex", message=f"Give {wanted}.")
    return _param(parameter, "text", check, more=f"Give {wanted}.", value=value)


def _repeated(parameter: Parameter) -> Node:
    one = _single(replace(parameter, is_list=False, required=True, default=None))
    return node(
        "repeat", one, name=f"{parameter.name}_list", title=parameter.label, min=int(parameter.required)
    )


def _named_files(parameter: Parameter) -> Node:
    option = replace(
        parameter.option, help=re.sub(r",? as NAME=FILE\S*( \S+=\S+)?", ".", parameter.option.help)
    )
    one = replace(parameter, is_named=False, is_list=False, required=True, default=None, option=option)
    name = node(
        "param",
        node("validator", r"^[^=]+$", type="regex", message="Give a name with no = in it."),
        name=NAME.format(parameter.name),
        type="text",
        optional=False,
        label="Its name",
        help="What the results call it, such as protein.",
    )
    return node("repeat", field(one), name, name=f"{parameter.name}_list", title=parameter.label)


def _word_or_value(parameter: Parameter) -> Node:
    """A list of the words, whose last entry opens a field for anything else."""
    noun = _NOUNS[parameter.kind]
    labels = {DEFAULT: "the default"} if parameter.default is None and not parameter.required else {}
    tables = declared_tables() if parameter.option.names_table else {}
    labels |= {word: f"{word}: {tables[word].description}" if tables else word for word in parameter.words}
    labels |= {OTHER: f"a {noun} that I type"}
    is_typed = parameter.default is not None and parameter.default not in parameter.words
    chosen = OTHER if is_typed else parameter.default or next(iter(labels))
    choice = node(
        "param",
        *(
            node("option", text.replace("`", ""), value=key, selected=key == chosen or None)
            for key, text in labels.items()
        ),
        name=CHOICE.format(parameter.name),
        type="select",
        label=parameter.label,
        help=plain(parameter.option.help),
    )
    option = replace(parameter.option, label=f"{parameter.label}: the {noun}", help="")
    typed = _single(
        replace(parameter, required=True, default=parameter.default if is_typed else None, option=option)
    )
    del typed.attributes["help"]
    whens = [node("when", typed if key == OTHER else None, value=key) for key in labels]
    return node("conditional", choice, *whens, name=f"{parameter.name}_given")
