"""A Galaxy wrapper for each tool, one for the whole analysis, and the macros that they share."""

from collections import Counter
from collections.abc import Sequence
from importlib import resources

from pathsieve import __version__, registry
from pathsieve.cli.pipelines import ANALYSE
from pathsieve.declare import Tool
from pathsieve.generate.galaxy.checks import tests_of
from pathsieve.generate.galaxy.fields import lowered
from pathsieve.generate.galaxy.form import inputs_of
from pathsieve.generate.galaxy.manual import citations_of, help_of
from pathsieve.generate.galaxy.markup import Node, expand, node
from pathsieve.generate.galaxy.results import command_of, outputs_of
from pathsieve.generate.galaxy.wrapped import Wrapped

_NOTICE = "<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->\n"


def files(tools: Sequence[Tool]) -> dict[str, str]:
    names = {tool.name for tool in tools}
    joined = [ANALYSE] if names.issuperset(ANALYSE.tools) else []
    forms = [*map(Wrapped.of, joined), *(Wrapped.of(tool) for tool in tools if not tool.for_clusters)]
    wrappers = {f"{_identifier(wrapped)}.xml": _wrapper(wrapped).render() for wrapped in forms}
    macros = (
        (resources.files(__name__) / "macros.xml").read_text("utf-8").replace(">VERSION<", f">{__version__}<")
    )
    return {name: _NOTICE + text for name, text in {"macros.xml": macros, **wrappers}.items()}


def _identifier(wrapped: Wrapped) -> str:
    return "pathsieve_" + wrapped.name.replace("-", "_")


def _wrapper(wrapped: Wrapped) -> Node:
    inputs = inputs_of(wrapped)
    tests = tests_of(wrapped, inputs)
    plugins = {name: version for tool in wrapped.tools for name, version in _plugins(tool).items()}
    supplier = registry.package(registry.TOOLS, wrapped.name)
    version = plugins.get(supplier.name) if supplier else None
    return node(
        "tool",
        node("description", lowered(wrapped.worded(wrapped.summary, wrapped.tools[0]))),
        node("macros", node("import", "macros.xml"), *_shared_fields(inputs)),
        expand(
            "requirements",
            *(node("requirement", name, type="package", version=number) for name, number in plugins.items()),
        ),
        expand("stdio"),
        expand("version_command"),
        command_of(wrapped),
        expand("form"),
        inputs,
        outputs_of(wrapped),
        tests,
        help_of(wrapped),
        citations_of(wrapped),
        id=_identifier(wrapped),
        name=f"pathsieve {wrapped.name}",
        version=f"{version or '@TOOL_VERSION@'}+galaxy@VERSION_SUFFIX@",
        profile="@PROFILE@",
    )


def _plugins(tool: Tool) -> dict[str, str]:
    """The other packages that supply the tool or its methods, with their versions."""
    group = tool.method_parameter.option.methods if tool.method_parameter else ""
    suppliers = [
        registry.package(registry.TOOLS, tool.name),
        *(registry.package(group, name) for name in tool.methods),
    ]
    return {found.name: found.version for found in suppliers if found and found.name != "pathsieve"}


def _shared_fields(inputs: Node) -> list[Node]:
    """Move each field that several cases of a conditional have into a macro, and return the macros."""
    counts = Counter(item.render() for item in inputs.walk())
    macros: dict[str, Node] = {}

    def share(group: Node) -> None:
        for place, item in enumerate(group.children):
            if item.tag in ("param", "conditional") and counts[item.render()] > 1:
                name = item.name
                if macros.setdefault(f"{name}_field", item) == item:
                    group.children[place] = expand(f"{name}_field")
            else:
                share(item)

    share(inputs)
    return [node("xml", item, name=name) for name, item in macros.items()]
