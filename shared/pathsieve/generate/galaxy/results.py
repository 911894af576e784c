"""What a wrapper runs, and the files that come of it."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from pathsieve.cli.galaxy import CHOICE, TABLE_FILE
from pathsieve.declarations.options import FILE_KINDS
from pathsieve.declare import Tool
from pathsieve.generate.galaxy.markup import Node, Verbatim, node
from pathsieve.generate.galaxy.wrapped import Wrapped, hands_out_files, is_run_for_each_format

_FOLDER = "results"
_SINGLE = {"dataset": "output.h5ad", "table": "output.tsv", "text": "output.txt", "document": "output"}
_DATATYPES = {"tsv": "tabular", "tsv.gz": "tabular.gz", "gmt": "txt", "md": "markdown"}
_INPUTS = {
    "nothing": [],
    "dataset": ["'$input'"],
    "datasets": ["#for $dataset in $input", "    '$dataset'", "#end for"],
}


@dataclass(frozen=True)
class Output:
    name: str
    path: PurePosixPath  # with a star, the rest of a folder
    label: str
    option: str = ""  # without which there is no such file

    @property
    def suffix(self) -> str:
        return self.path.name.partition(".")[2]

    @property
    def datatype(self) -> str:
        return _DATATYPES.get(self.suffix, self.suffix)

    @property
    def is_collection(self) -> bool:
        return self.path.name.startswith("*")


def outputs_in(tool: Tool) -> list[Output]:
    """The one to open comes first."""
    folder = PurePosixPath(_FOLDER if tool.writes == "folder" else "")
    if tool.outputs or tool.writes == "folder":
        labels = tool.outputs or {"*": "files"}
        return [
            Output(_name_of(file), folder / file, label, tool.outputs_with.get(file, ""))
            for file, label in labels.items()
        ]
    table = [Output("table", PurePosixPath(TABLE_FILE), f"table of {tool.shows_table}")]
    return [
        *(table if tool.shows_table else []),
        Output("output", folder / _SINGLE[tool.writes], _gives(tool)),
    ]


def all_outputs(wrapped: Wrapped) -> list[Output]:
    return [output for tool in reversed(wrapped.tools) for output in outputs_in(tool)]


def command_of(wrapped: Wrapped) -> Node:
    """Only paths and numbers are on the line. The form's text goes by way of its JSON file."""
    commands = []
    for tool in wrapped.tools:
        inputs = _INPUTS[tool.reads] if tool is wrapped.tools[0] else [_SINGLE["dataset"]]
        arguments = [*inputs, "--galaxy-form '$form'" + " --galaxy-joined" * wrapped.is_joined, "@THREADS@"]
        arguments += ["--seed $advanced.seed"] * tool.uses_seed
        for ending in _endings(tool):
            commands.append("\n    ".join([f"pathsieve {tool.name}", *arguments, ending]))
    # A history shows a job's first lines, so only the last command speaks at once.
    *earlier, last = commands
    later = ["cat earlier.txt"] * wrapped.is_joined
    chain = [*(f"{command} > earlier.txt" for command in earlier), last, *later]
    return node("command", Verbatim(" &&\n".join(chain)))


def outputs_of(wrapped: Wrapped) -> Node:
    outputs, is_handed_out = all_outputs(wrapped), hands_out_files(wrapped.tools[0])
    source = "${tool.name} on ${on_string}" if _reads_history(wrapped.tools[0]) else "${tool.name}"
    nodes = []
    for output in reversed(outputs):  # a history shows the last on top
        label = f"{output.label[0].upper()}{output.label[1:]} from {source}"
        condition = f"{output.path.name!r} in wanted" if is_handed_out else output.option
        wanted = node("filter", condition) if condition else None
        if output.is_collection:
            found = _discovered(output, [other.path for other in outputs if not other.is_collection])
            nodes.append(node("collection", wanted, found, name=output.name, type="list", label=label))
        else:
            kind = {"format": output.datatype} if output.datatype else {"auto_format": True}
            nodes.append(
                node("data", wanted, name=output.name, **kind, from_work_dir=output.path, label=label)
            )
    return node("outputs", *nodes)


def _reads_history(tool: Tool) -> bool:
    return tool.reads != "nothing" or any(parameter.kind in FILE_KINDS for parameter in tool.parameters)


def _name_of(file: str) -> str:
    folder, star, _ = file.partition("*")
    name = folder.strip("/") or "more" if star else file.removesuffix(".gz")
    return re.sub(r"\W", "_", name).lower()


def _gives(tool: Tool) -> str:
    for parameter in tool.parameters:
        if parameter.option.names_table:
            return f"table of ${{{parameter.name}_given.{CHOICE.format(parameter.name)}}}"
    return tool.gives or tool.writes


def _endings(tool: Tool) -> list[str]:
    if is_run_for_each_format(tool):
        return [f"--format {output.suffix} --output {output.path}" for output in outputs_in(tool)]
    return [f"--output {_FOLDER if tool.writes == 'folder' else _SINGLE[tool.writes]}"]


def _discovered(output: Output, named: list[PurePosixPath]) -> Node:
    taken = "|".join(re.escape(path.name) for path in named if path.match(str(output.path)))
    skip = f"(?!({taken})$)" if taken else ""
    ending = re.escape(output.suffix) if output.suffix else "(?P<ext>[^.]+)"
    pattern = rf"{skip}(?P<designation>[^.].*)\.{ending}$"
    folder = output.path.parent
    return node("discover_datasets", pattern=pattern, format=output.datatype or None, directory=folder)
