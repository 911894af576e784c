"""Run the examples that tools declare."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pathsieve import registry
from pathsieve.base.context import DEFAULT_SEED, Context
from pathsieve.data import Dataset
from pathsieve.declare import Tool
from pathsieve.recipes import Step, parse_command
from pathsieve.recipes.text import pipes_in
from pathsieve.steps import run_tool
from pathsieve.storage import h5ad

IMPORT_EXAMPLE = (
    "import --expression expression.tsv.gz --clinical clinical.tsv "
    "--outcome tissue --positive tumor --covariates age,bmi"
)
FITTED_EXAMPLE = f"{IMPORT_EXAMPLE} | split | impute | prefilter --top 200 | fit-model"


@contextmanager
def example_folder() -> Iterator[Path]:
    """Work in a temporary folder that holds the example's files, and a model as `fitted.h5ad`."""
    with tempfile.TemporaryDirectory() as name, chdir(name):
        for file, content in registry.tool("example")().items():
            Path(file).write_bytes(content)
        Path("fitted.h5ad").write_bytes(_fitted())
        yield Path(name)


def example_steps(tool: Tool, example: str = "") -> list[Step]:
    """A tool's example from its very first command. Call this inside `example_folder`."""
    steps = steps_in(example or tool.example)
    return steps if steps[0].tool.reads == "nothing" else [*steps_in(IMPORT_EXAMPLE), *steps]


def method_examples(tool: Tool, name: str) -> list[str]:
    """A small pipe that ends in one of a tool's methods, for each kind of outcome that the method takes."""
    assert tool.method_parameter is not None
    return [
        f"simulate --design noise --outcome-type {kind} --samples 80 --features 12 | split | impute "
        f"| {tool.name} {tool.method_parameter.flag} {name}"
        for kind in tool.methods[name].outcomes
    ]


def steps_in(pipe: str) -> list[Step]:
    return [parse_command(words) for words in pipes_in(pipe)[0]]


def run_pipe(steps: Sequence[Step], data: Dataset | None = None, threads: int = 1) -> Any:
    """What the last command gives."""
    for step in steps:
        context = Context(step.tool.name, DEFAULT_SEED if step.seed is None else step.seed, threads)
        data = run_tool(step.tool, [] if data is None else [data], step.options, context)
    return data


@cache
def _fitted() -> bytes:
    return h5ad.to_bytes(run_pipe(steps_in(FITTED_EXAMPLE)))
