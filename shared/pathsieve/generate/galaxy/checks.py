"""A wrapper's tests, from its tool's example."""

import json
import re
from collections.abc import Mapping
from importlib import resources
from typing import Any

from pathsieve.cli.galaxy import CHOICE, COLUMN_MODE, OTHER
from pathsieve.declarations.options import FILE_KINDS, INPUT, as_list
from pathsieve.declare import Tool
from pathsieve.generate.galaxy.markup import Node, node, spell
from pathsieve.generate.galaxy.results import Output, outputs_in
from pathsieve.generate.galaxy.wrapped import Wrapped
from pathsieve.recipes import parse_command
from pathsieve.recipes.text import pipes_in

AWKWARD_NAME = 'it\'s "é" $HOME; echo `a` | b'
_SIGNATURES = {"html": "</html>", "pdf": "%PDF-"}


def input_file(tool: Tool) -> str:
    """The test file that holds what the example pipes into its last command."""
    *before, _ = pipes_in(tool.example)[0]
    words = [word for command in before for word in command if word != "pathsieve" and word[:2] != "--"]
    return re.sub(r"[^\w-]+", "-", "_".join(words) or "cohort") + ".h5ad"


def tests_of(wrapped: Wrapped, inputs: Node) -> Node:
    """The example; and if it names a column, an awkward name that its error must repeat unchanged."""
    tool = wrapped.tools[0]
    given: dict[str, Any] = {INPUT: input_file(tool)}
    for part in wrapped.tools:
        last = parse_command(pipes_in(part.example)[0][-1], bind=False)
        given |= {**last.options, "seed": last.seed}
    expected = [
        _expected(part, output)
        for part in wrapped.tools
        for output in outputs_in(part)
        if not output.option or output.option in given
    ]
    fields = _filled(inputs, _picked(wrapped, given))
    no_flags = node("assert_stdout", node("has_text_matching", expression=r"(^|\s)--[a-z]", negate=True))
    tests = [node("test", *fields, *expected, no_flags, expect_num_outputs=len(expected))]
    column = next((p for p in tool.parameters if p.option.column_of and p.name in given), None)
    if column:
        fields = _filled(inputs, _typed(wrapped, {**given, column.name: AWKWARD_NAME}))
        ending = re.escape(AWKWARD_NAME.partition(" ")[2]).replace("\\ ", " ")
        pattern = rf"\A(Fatal error.*\n)?Error: .*{ending}"  # Galaxy adds the first line
        error = node("assert_stderr", node("has_text_matching", expression=pattern))
        tests.append(node("test", *fields, error, expect_failure=True, expect_exit_code=2))
    return node("tests", *tests)


def _typed(wrapped: Wrapped, given: Mapping[str, Any]) -> dict[str, Any]:
    """Options as the fields of a form."""
    values = {**given, COLUMN_MODE: "names"}
    for parameter in (wrapped.shown(one, tool) for tool in wrapped.tools for one in tool.parameters):
        name, words = parameter.name, parameter.words
        if name not in given or not words or parameter.kind == "word":
            continue
        if parameter.kind in FILE_KINDS:
            values[CHOICE.format(name)] = [item for item in as_list(given[name]) if item in words] or None
            values[name] = [item for item in as_list(given[name]) if item not in words] or None
        elif not parameter.is_list:
            values[CHOICE.format(name)] = given[name] if given[name] in words else OTHER
    return values


def _picked(wrapped: Wrapped, given: Mapping[str, Any]) -> dict[str, Any]:
    """As `_typed`, with the columns of the example's files picked by position."""
    values = _typed(wrapped, given)
    for parameter in wrapped.tools[0].parameters:
        if parameter.name in given and parameter.option.column_of not in ("", INPUT):
            table = resources.files("pathsieve_example") / _text(given[parameter.option.column_of])
            header = table.read_text("utf-8").partition("\n")[0].split("\t")
            numbers = [str(header.index(name) + 1) for name in given[parameter.name].split(",")]
            values |= {parameter.name: numbers, COLUMN_MODE: "list"}
    return values


def _filled(group: Node, values: Mapping[str, Any]) -> list[Node]:
    """The fields of a form that `values` set, within their conditionals and sections."""
    filled = []
    for item in group.children:
        name = item.name
        if item.tag == "param":
            if values.get(name) is not None:
                is_dataset = item.attributes["type"] == "data" and _text(values[name]).endswith(".h5ad")
                filled.append(
                    node("param", name=name, value=_text(values[name]), ftype="h5ad" if is_dataset else None)
                )
        elif item.tag == "repeat":
            inner = name.removesuffix("_list")
            filled += [
                node("repeat", *_filled(item, {inner: one}), name=name) for one in values.get(inner, ())
            ]
        elif inside := _filled_case(item, values) if item.tag == "conditional" else _filled(item, values):
            filled.append(node(item.tag, *inside, name=name))
    return filled


def _filled_case(conditional: Node, values: Mapping[str, Any]) -> list[Node]:
    chooser, *cases = conditional.children
    choice = _filled(node("when", chooser), values)
    default = next((option for option in chooser.children if "selected" in option.attributes), cases[0])
    value = (choice[0] if choice else default).attributes["value"]
    return choice + _filled(next(case for case in cases if case.attributes["value"] == value), values)


def _text(value: Any) -> str:
    return ",".join(value) if isinstance(value, list | tuple) else spell(value)


def _expected(tool: Tool, output: Output) -> Node:
    if output.is_collection:
        return node("output_collection", name=output.name, type="list", min=1)
    texts = [_SIGNATURES[output.suffix]] if output.suffix in _SIGNATURES else []
    if output.suffix == "h5ad":
        checks = [node("has_h5_keys", keys="X,obs,var,uns/pathsieve/steps")]
        texts += _recorded(tool) if tool.writes == "dataset" else []
    elif output.suffix == "tsv":
        checks = [node("has_n_lines", min=2), node("has_n_columns", min=2)]
    else:
        checks = [] if texts else [node("has_size", min=100)]
    if tool.example_shows and output == outputs_in(tool)[0] and output.suffix in ("html", "tsv", "txt"):
        texts.append(tool.example_shows)
    checks += [node("has_text", text=text) for text in texts]
    return node("output", node("assert_contents", *checks), name=output.name, ftype=output.datatype or None)


def _recorded(tool: Tool) -> list[str]:
    """The tool's name and the example's plain options, as a dataset's history spells them."""
    given = parse_command(pipes_in(tool.example)[0][-1], bind=False).options
    texts = [f'"tool": "{tool.name}"']
    for parameter in tool.active_parameters(given):
        if parameter.name in given and parameter.kind in ("word", "text", "integer", "number"):
            texts.append(f'"{parameter.name}": {json.dumps(parameter.parse(given[parameter.name]))}')
    return texts
