"""A wrapper's help, in reStructuredText, and its citations."""

import re
import shlex
import zlib
from collections.abc import Mapping
from typing import Any

from pathsieve.declarations import citations
from pathsieve.declarations.commands import OUTCOME_KINDS, Declaration
from pathsieve.declarations.options import FILE_KINDS, as_list
from pathsieve.declare import Citation, Tool
from pathsieve.generate.galaxy.markup import Node, Verbatim, node, spell
from pathsieve.generate.galaxy.results import all_outputs
from pathsieve.generate.galaxy.wrapped import Wrapped, is_run_for_each_format
from pathsieve.recipes import parse_command
from pathsieve.recipes.text import pipes_in
from pathsieve.testing.examples import IMPORT_EXAMPLE

_DATASET = (
    "A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, "
    "**pathsieve export** or **pathsieve report**."
)


def help_of(wrapped: Wrapped) -> Node:
    parts = ["**What it does**", *([wrapped.summary] if wrapped.is_joined else [])]
    for tool in wrapped.tools:
        parts.append(_described(tool, wrapped, tool))
        if tool.method_parameter:
            parts.append(f"**Choices for {tool.method_parameter.label}**")
            for name, method in tool.methods.items():
                parts.append(name + "\n" + re.sub(r"(?m)^(?=.)", "    ", _described(method, wrapped, tool)))
    parts += ["**Output**", *_outputs(wrapped), "**Example**", *_example(wrapped), "@HELP@"]
    return node("help", Verbatim("\n\n".join(parts)))


def citations_of(wrapped: Wrapped) -> Node:
    """As BibTeX, which Galaxy shows without asking doi.org."""
    declarations = [declared for tool in wrapped.tools for declared in (tool, *tool.methods.values())]
    sources = [source for declared in declarations for source in declared.citations]
    return node("citations", *map(_citation, dict.fromkeys(sources or [citations.OGS_GXE])))


def _described(declared: Declaration, wrapped: Wrapped, tool: Tool) -> str:
    is_limited = set(declared.outcomes) != set(OUTCOME_KINDS)
    limit = f"\n\nFor {' and '.join(declared.outcomes)} outcomes." if is_limited else ""
    pieces = re.split(r"`([^`]+)`", wrapped.worded(declared.description, tool))
    pieces[::2] = [re.sub(r"([*|\\]|_\b)", r"\\\1", piece) for piece in pieces[::2]]
    return "``".join(pieces) + limit


def _outputs(wrapped: Wrapped) -> list[str]:
    outputs, last = all_outputs(wrapped), wrapped.tools[-1]
    parts = ["\n".join(f"- {output.label.partition(' of $')[0]}" for output in outputs)]
    advice = wrapped.worded(last.then, last)
    parts.append(f"Click a result's name in the history for a summary and any warnings. {advice}".strip())
    if last.writes == "dataset":
        parts.append(_DATASET)
    if {"html", "pdf"} <= {output.suffix for output in outputs}:
        parts.append("If this server shows the web page as source code, download it, or open the PDF.")
    return parts


def _example(wrapped: Wrapped) -> list[str]:
    tool = wrapped.tools[-1]
    steps = [parse_command(words, bind=False) for words in pipes_in(tool.example)[0]]
    if steps[0].tool.reads != "nothing":
        steps.insert(0, parse_command(IMPORT_EXAMPLE.split(), bind=False))
    forms = [(step.tool.name, _settings(step.tool, step.options)) for step in steps]
    if wrapped.is_joined:
        forms = [(wrapped.name, [setting for _, settings in forms for setting in settings])]
    lines = [
        f"Run **pathsieve {name}**" + (f" with {', '.join(settings)}." if settings else ".")
        for name, settings in forms
    ]
    if any(parameter.kind in FILE_KINDS for step in steps for parameter in step.tool.parameters):
        lines.insert(0, "Get the files with **pathsieve example**.")
    listed = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
    words = [
        word
        for parameter in tool.parameters
        if parameter.name in steps[-1].options and parameter.kind not in FILE_KINDS
        for word in parameter.spell(parameter.parse(steps[-1].options[parameter.name]))
    ]
    as_text = ["In a recipe typed as text, the last step is::", f"    {shlex.join([tool.name, *words])}"]
    return [listed, *as_text] if tool.is_step else [listed]


def _settings(tool: Tool, given: Mapping[str, Any]) -> list[str]:
    return [
        f"*{parameter.label}* ``{_as_typed(value)}``"
        for parameter in tool.parameters
        if (value := given.get(parameter.name)) is not None
        and not (parameter.name == "format" and is_run_for_each_format(tool))
    ]


def _as_typed(value: Any) -> str:
    return ", ".join(map(spell, as_list(value)))


def _citation(source: Citation) -> Node:
    parts = re.fullmatch(r"(.+?) \((\d{4})\)\. (.+)", source.text)
    fields = (
        {"author": f"{{{parts[1]}}}", "year": parts[2], "title": parts[3]}
        if parts
        else {"title": source.text}
    )
    fields["title"] = "{" + fields["title"].removesuffix(".") + "}"
    fields |= {"doi": source.doi} if source.doi else {}
    key = re.sub(r"[^A-Za-z]", "", source.text.split()[0]) + f"{zlib.crc32(source.text.encode()) % 1000}"
    body = ",\n".join(f"    {name} = {{{value}}}" for name, value in fields.items())
    return node("citation", Verbatim(f"@misc{{{key},\n{body}\n}}"), type="bibtex")
