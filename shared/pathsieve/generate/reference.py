"""A reference page for each tool."""

from collections.abc import Sequence

from pathsieve.declarations.commands import OUTCOME_KINDS, Declaration
from pathsieve.declarations.flags import flags_of, help_of, metavar_of
from pathsieve.declarations.options import Parameter
from pathsieve.declare import Tool

_NOTICE = "<!-- Generated from the declarations by `python -m pathsieve.generate reference`. -->"
_INPUTS = {"nothing": "", "dataset": " [INPUT]", "datasets": " [INPUT]..."}


def files(tools: Sequence[Tool]) -> dict[str, str]:
    rows = [
        f"| [`{tool.name}`]({tool.name}.md) | {_cell(tool.summary)} | {tool.writes} | "
        f"{'yes' if tool.is_step else ''} |"
        for tool in tools
    ]
    index = [_NOTICE, "# Commands", "What all of them share is in [the command line](../command-line.md)."]
    index.append("\n".join(["| command | job | writes | in recipes |", "| --- " * 4 + "|", *rows]))
    return {"README.md": "\n\n".join(index) + "\n", **{f"{tool.name}.md": _page(tool) for tool in tools}}


def _page(tool: Tool) -> str:
    output = "-o FOLDER" if tool.writes == "folder" else "[-o OUTPUT]"
    parts = [_NOTICE, f"# {tool.name}", f"    pathsieve {tool.name}{_INPUTS[tool.reads]} [OPTIONS] {output}"]
    parts += [
        *_described(tool),
        *_options(tool.own_parameters),
        f"Example:\n\n    {tool.example}",
        *_sources(tool),
    ]
    if tool.method_parameter:
        for name, method in tool.methods.items():
            parts.append(f"## {tool.method_parameter.flag} {name}")
            parts += [*_described(method), *_options(method.own_parameters), *_sources(method)]
    return "\n\n".join(parts) + "\n"


def _described(declared: Declaration) -> list[str]:
    limited = declared.outcomes != OUTCOME_KINDS
    return [declared.description, *([f"For {' and '.join(declared.outcomes)} outcomes."] if limited else [])]


def _options(parameters: Sequence[Parameter]) -> list[str]:
    rows = [
        f"| `{_cell(f'{flags_of(parameter)} {metavar_of(parameter)}'.strip())}` | "
        f"{_cell(help_of(parameter))} |"
        for parameter in parameters
    ]
    return ["\n".join(["| option | meaning |", "| --- | --- |", *rows])] if rows else []


def _sources(declared: Declaration) -> list[str]:
    items = [
        f"- {citation.text}" + (f" <https://doi.org/{citation.doi}>" if citation.doi else "")
        for citation in declared.citations
    ]
    return ["Sources:", "\n".join(items)] if items else []


def _cell(text: str) -> str:
    return text.replace("|", "\\|")
