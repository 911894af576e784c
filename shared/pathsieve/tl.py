"""Every installed command as a function: `tl.pathway_map(data, gene_sets="hallmark")`.

A function takes a dataset or an AnnData, leaves it as it is, and returns what the command would write.
"""

from collections.abc import Callable
from typing import Any

from pathsieve import registry
from pathsieve.api.functions import function_for, python_name


def __dir__() -> list[str]:
    return [python_name(name) for name in registry.names(registry.TOOLS)]


def __getattr__(name: str) -> Callable[..., Any]:
    tools = {python_name(tool): tool for tool in registry.names(registry.TOOLS)}
    if name not in tools:
        raise AttributeError(f"module 'pathsieve.tl' has no attribute {name!r}")
    return function_for(registry.tool(tools[name]))
