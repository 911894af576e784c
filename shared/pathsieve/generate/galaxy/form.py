"""A tool's form: which fields it has, and how they are grouped."""

from collections.abc import Sequence
from dataclasses import replace

from pathsieve.base.context import DEFAULT_SEED
from pathsieve.cli.galaxy import COLUMN_MODE, MORE_FILES
from pathsieve.declarations.commands import REMEDIES
from pathsieve.declarations.options import FILE_KINDS, INPUT, Parameter
from pathsieve.declarations.wording import FormWording
from pathsieve.declare import Tool
from pathsieve.generate.galaxy.fields import field, only_titled, picked_column, plain, select, words_and_files
from pathsieve.generate.galaxy.markup import Node, node
from pathsieve.generate.galaxy.wrapped import Wrapped, hands_out_files, is_run_for_each_format


def inputs_of(wrapped: Wrapped) -> Node:
    first, last = wrapped.tools[0], wrapped.tools[-1]
    fields = []
    for tool in wrapped.tools:
        form = _Form(wrapped, tool)
        free = [parameter for parameter in form.parameters if not parameter.option.only_for]
        section = (
            ("advanced", "Advanced options")
            if tool is last
            else ("files", "More files, and how to read them")
        )
        fields += form.group(free, *section, [_seed()] if tool.uses_seed else [])
    fields.sort(key=lambda item: item.tag == "section")
    wanted = _wanted_files(first) if hands_out_files(first) else None
    return node("inputs", _dataset_input(wrapped, first), *fields, wanted)


class _Form:
    def __init__(self, wrapped: Wrapped, tool: Tool) -> None:
        self.wrapped, self.tool = wrapped, tool
        self.parameters = self._shown(tool.own_parameters)
        self.tables = {parameter.option.column_of for parameter in self.parameters}

    def _shown(self, parameters: Sequence[Parameter]) -> list[Parameter]:
        hidden = {"format"} if is_run_for_each_format(self.tool) else set()
        return [
            self.wrapped.shown(parameter, self.tool)
            for parameter in parameters
            if parameter.name not in hidden and not parameter.option.for_clusters
        ]

    def group(
        self, parameters: Sequence[Parameter], name: str, title: str, extra: Sequence[Node] = ()
    ) -> list[Node]:
        """The plain fields, then a folded section of the advanced ones."""
        columns = _column_block(parameters)
        shown: list[Node] = []
        folded: list[Node] = []
        for parameter in parameters:
            if columns and parameter is columns[0]:
                shown.append(self._columns(columns))
            elif parameter not in columns:
                place = folded if parameter.option.advanced else shown
                if parameter.kind in FILE_KINDS and parameter.words:
                    place += words_and_files(parameter)
                else:
                    place.append(self._field(parameter))
                if parameter.is_list and parameter.name in self.tables:
                    folded.append(field(_more_files(parameter)))
        return shown + _section(name, title, [*folded, *extra])

    def _field(self, parameter: Parameter) -> Node:
        if parameter.name in self.tables:  # Galaxy lists columns by name for a single file only
            return field(replace(parameter, is_list=False))
        cases = {word: self._only_for(parameter, word) for word in parameter.words}
        if parameter.kind != "word" or parameter.is_list or not any(cases.values()):
            return self._choice(parameter) if parameter.option.methods else field(parameter)
        whens = [
            node("when", *self.group(own, "tuning", f"Advanced options for {word}"), value=word)
            for word, own in cases.items()
        ]
        return node("conditional", self._choice(parameter), *whens, name=f"{parameter.name}_options")

    def _choice(self, parameter: Parameter) -> Node:
        methods = self.tool.methods if parameter.option.methods else {}
        return select(
            parameter,
            {name: self.wrapped.worded(method.summary, self.tool) for name, method in methods.items()},
        )

    def _only_for(self, chooser: Parameter, word: str) -> list[Parameter]:
        """The options that apply when `chooser` is `word`. One with several conditions follows its first."""
        own = [
            parameter
            for parameter in self.parameters
            if next(iter(parameter.option.only_for), "") == chooser.name
            and word in parameter.option.only_for[chooser.name]
        ]
        method = self.tool.methods.get(word) if chooser.option.methods else None
        return [*own, *self._shown(method.own_parameters if method else ())]

    def _columns(self, parameters: Sequence[Parameter]) -> Node:
        """The same fields twice: to pick from a list, and to type where Galaxy cannot know the columns."""
        from_file = parameters[0].option.column_of != INPUT
        mode = node(
            "param",
            node("option", "Pick from a list", value="list", selected=True),
            node("option", "Type their names", value="names"),
            name=COLUMN_MODE,
            type="select",
            label="How to name columns",
            help="The lists fill once a table of type tabular or csv is chosen above. For a workbook, a GEO "
            "file or a compressed table, type the names."
            if from_file
            else "The lists hold the dataset's sample columns. For anything else, type the names.",
        )
        whens = []
        for value in ("list", "names"):
            shown: list[Node] = []
            folded: list[Node] = []
            for parameter in parameters:
                make = picked_column if value == "list" and parameter.option.column_of else field
                (folded if parameter.option.advanced else shown).append(make(parameter))
            whens.append(node("when", *shown, *_section("more", "More columns", folded), value=value))
        return node("conditional", mode, *whens, name="columns")


def _column_block(parameters: Sequence[Parameter]) -> list[Parameter]:
    """The options that name columns, with those that stand between the plain ones."""
    places = [place for place, p in enumerate(parameters) if p.option.column_of and not p.option.advanced]
    if not places:
        return []
    block = list(parameters[places[0] : places[-1] + 1])
    return block + [p for p in parameters if p.option.column_of and p not in block]


def _more_files(parameter: Parameter) -> Parameter:
    label = parameter.label
    option = replace(parameter.option, label=f"{label}: more files", help=f'Used together with "{label}".')
    return replace(parameter, name=MORE_FILES.format(parameter.name), required=False, option=option)


def _section(name: str, title: str, fields: Sequence[Node]) -> list[Node]:
    return [node("section", *fields, name=name, title=title, expanded=False)] if fields else []


def _dataset_input(wrapped: Wrapped, tool: Tool) -> Node | None:
    if tool.reads == "nothing":
        return None
    several = tool.reads == "datasets"
    needs = [REMEDIES.get(need, need).partition(":")[0].partition(",")[0] for need in tool.needs_with({})]
    words = tool.takes or "The output of `pathsieve import`, or of any later step."
    return node(
        "param",
        only_titled(tool.takes_title),
        name=INPUT,
        type="data",
        format="h5ad",
        multiple=several or None,
        label="Datasets" if several else "Dataset",
        help=plain(wrapped.worded(words, tool) + (f" It must have {', and '.join(needs)}." if needs else "")),
    )


def _wanted_files(tool: Tool) -> Node:
    options = [node("option", label, value=file, selected=True) for file, label in tool.outputs.items()]
    return node(
        "param",
        *options,
        name="wanted",
        type="select",
        multiple=True,
        optional=False,
        label="Files to add to the history",
    )


def _seed() -> Node:
    return node(
        "param",
        name="seed",
        type="integer",
        value=DEFAULT_SEED,
        label=FormWording.SEED,
        help="The same seed and input give the same result.",
    )
