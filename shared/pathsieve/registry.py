"""Every installed tool and method, built in or not."""

from pathsieve.declarations.entry_points import (
    FILTERS,
    MODELS,
    SAMPLERS,
    TOOLS,
    load,
    load_all,
    names,
    package,
    version,
)
from pathsieve.declare import Tool

__all__ = ["FILTERS", "MODELS", "SAMPLERS", "TOOLS", "load", "names", "package", "tool", "tools", "version"]


def tool(name: str) -> Tool:
    return load(TOOLS, name)


def tools() -> dict[str, Tool]:
    return load_all(TOOLS)
