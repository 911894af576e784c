"""Run a tool as Python users expect: doubts are warnings, and messages name arguments."""

import warnings
from collections.abc import Mapping
from typing import Any

from pathsieve.base.context import DEFAULT_SEED, Context
from pathsieve.base.parallel import default_threads
from pathsieve.data import Dataset
from pathsieve.declarations.wording import PYTHON
from pathsieve.declare import Tool
from pathsieve.steps import run_tool


def call(
    tool: Tool,
    inputs: list[Dataset],
    given: Mapping[str, Any],
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Any:
    from threadpoolctl import threadpool_limits

    context = Context(tool.name, seed, threads or default_threads())
    with PYTHON.speaking(tool.name), threadpool_limits(threads):
        result = run_tool(tool, inputs, tool.bind(given), context)
    for warning in context.warnings:
        warnings.warn(f"{tool.name}: {PYTHON.worded(warning, tool.name)}", stacklevel=3)
    return result
