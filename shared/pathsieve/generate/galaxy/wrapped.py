"""What one wrapper stands for: a tool, or two that share a form."""

from dataclasses import dataclass, replace

from pathsieve import registry
from pathsieve.cli.pipelines import JoinedForm
from pathsieve.declarations.options import INPUT, Parameter
from pathsieve.declarations.wording import FormWording
from pathsieve.declare import Tool
from pathsieve.results.tables import declared_tables


@dataclass(frozen=True)
class Wrapped:
    name: str
    summary: str
    tools: tuple[Tool, ...]  # in the order in which they run
    in_view: tuple[str, ...] = ()  # of a shared form, the options that are not folded away

    @classmethod
    def of(cls, source: Tool | JoinedForm) -> "Wrapped":
        if isinstance(source, JoinedForm):
            return cls(source.name, source.summary, tuple(map(registry.tool, source.tools)), source.in_view)
        return cls(source.name, source.summary, (source,))

    @property
    def is_joined(self) -> bool:
        return len(self.tools) > 1

    def worded(self, text: str, tool: Tool) -> str:
        joined = [part.name for part in self.tools] if self.is_joined else []
        return FormWording(joined).worded(text, tool.name)

    def shown(self, parameter: Parameter, tool: Tool) -> Parameter:
        """An option as this form presents it."""
        option = replace(parameter.option, help=self.worded(parameter.option.help, tool))
        if self.is_joined:
            column_of = "" if option.column_of == INPUT else option.column_of  # no dataset exists yet
            option = replace(option, advanced=parameter.name not in self.in_view, column_of=column_of)
        words = tuple(declared_tables()) if option.names_table else parameter.words
        return replace(parameter, option=option, words=words)


def hands_out_files(tool: Tool) -> bool:
    """With nothing to read or set, a form can only ask which of the tool's files are wanted."""
    return tool.reads == "nothing" and not tool.parameters and bool(tool.outputs)


def is_run_for_each_format(tool: Tool) -> bool:
    return tool.writes == "document" and bool(tool.outputs)
