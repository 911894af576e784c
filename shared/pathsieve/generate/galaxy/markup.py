"""XML laid out as Galaxy's tool authors write it: four spaces, and scripts and help in CDATA."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr


class Verbatim(str):
    """Text for a CDATA block."""


@dataclass
class Node:
    tag: str
    attributes: dict[str, str]
    children: list["Node"]
    text: str = ""

    @property
    def name(self) -> str:
        """Of a field, or a group of fields."""
        return self.attributes["name"]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def render(self, indent: str = "") -> str:
        pairs = [f" {name}={quoteattr(value)}" for name, value in self.attributes.items()]
        opening = f"{indent}<{self.tag}{''.join(pairs)}"
        if isinstance(self.text, Verbatim):
            text = self.text.replace("]]>", "]]]]><![CDATA[>")
            return f"{opening}><![CDATA[\n{text}\n{indent}]]></{self.tag}>\n"
        if self.text:
            return f"{opening}>{escape(self.text)}</{self.tag}>\n"
        if not self.children:
            return f"{opening}/>\n"
        inner = "".join(child.render(indent + "    ") for child in self.children)
        return f"{opening}>\n{inner}{indent}</{self.tag}>\n"


def node(tag: str, /, *content: Node | str | None, **attributes: object) -> Node:
    """An element. Content and attributes that are None are left out."""
    spelled = {name: spell(value) for name, value in attributes.items() if value is not None}
    text = next((item for item in content if isinstance(item, str)), "")
    return Node(tag, spelled, [item for item in content if isinstance(item, Node)], text)


def expand(macro: str, *content: Node) -> Node:
    return node("expand", *content, macro=macro)


def spell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
