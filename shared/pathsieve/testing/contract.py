"""Check that a tool or method is fully declared, learns nothing from held-out rows, and can be shared."""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import Dataset, Matrix
from pathsieve.declare import Tool
from pathsieve.folds import inner_folds
from pathsieve.recipes import Step
from pathsieve.storage import h5ad
from pathsieve.storage.packing import pack
from pathsieve.testing.examples import example_folder, example_steps, method_examples, run_pipe, steps_in
from pathsieve.testing.privacy import patient_values_in


def check_tool(name: str) -> None:
    """Run the tool's example, and raise AssertionError where it breaks the contract."""
    tool = registry.tool(name)
    _require(bool(tool.summary), f"{name} has no docstring")
    with example_folder():
        steps = example_steps(tool)
        _require(steps[-1].tool is tool, f"the example of {name} does not end in it")
        _check_pipe(steps)


def check_method(tool: str, name: str) -> None:
    """Check a filter, sampler or model through its tool, on each kind of outcome that it declares."""
    host = registry.tool(tool)
    _require(name in host.methods, f"{tool} has no method {name} that loads")
    _require(bool(host.methods[name].summary), f"{name} has no docstring")
    for pipe in method_examples(host, name):
        _check_pipe(steps_in(pipe))


def _check_pipe(steps: list[Step]) -> None:
    tool = steps[-1].tool
    source = run_pipe(steps[:1])
    if tool.reads == "nothing":
        _check_output(tool, source)
        return
    rest = [step for step in steps[1:] if "split" not in step.effects.makes or step is steps[-1]]
    clean = (
        source
        if source.design.outcome is None or "split" in steps[-1].effects.makes
        else registry.tool("split")(source)
    )
    result = run_pipe(rest, clean)
    _check_output(tool, result)
    if not isinstance(result, Dataset):
        return  # tables and documents hold no learned state
    if {"split", "predictions"} & {*steps[-1].effects.makes}:  # it chooses or scores held-out rows
        _require(not result.steps[-1].state, f"{tool.name} learned something")
        return
    learned = _learned(result, tool)
    corrupted = _learned(run_pipe(rest, _corrupted(clean)), tool)
    _require_same(learned, corrupted, 0, f"{tool.name} depends on held-out rows")
    if tool.is_step:
        _check_step(rest, clean, result)


def _check_step(steps: list[Step], start: Dataset, result: Dataset) -> None:
    tool = steps[-1].tool
    before = _reloaded(run_pipe(steps[:-1], start))
    again = _learned(run_pipe(steps[-1:], before, threads=2), tool)
    _require_same(_learned(result, tool), again, 1e-5, f"{tool.name} differs through a file, on two threads")
    place = patient_values_in(lambda data: run_pipe(steps[-1:], data), before)
    _require(
        not place, f"{tool.name} keeps a value for each patient in {place}: declare `keeps_rows`, or drop it"
    )
    if "model" not in result.has:
        inner_folds(_reloaded(result).for_learning, Context("contract"), 2)
    if tool.apply is not None and len(before.held_out.samples):
        state, rows = _reloaded(result).steps[-1].state, before.held_out
        first = np.arange(len(rows.samples)) == 0
        alone, batch = _outputs(tool.apply(rows.take(first), state)), _outputs(tool.apply(rows, state))
        _require_same(alone, batch[:1], 1e-7, f"{tool.name} treats a sample differently alone and in a batch")


def _check_output(tool: Tool, result: Any) -> None:
    kinds = {"dataset": Dataset, "table": pd.DataFrame, "text": str, "document": bytes, "folder": dict}
    _require(isinstance(result, kinds[tool.writes]), f"{tool.name} does not return a {tool.writes}")
    if isinstance(result, Dataset):
        _require_same(
            _learned(result, tool),
            _learned(_reloaded(result), tool),
            0,
            f"saving changes {tool.name}'s result",
        )


def _corrupted(data: Dataset) -> Dataset:
    """Other values, covariates and outcomes in the held-out rows."""
    rng, test = np.random.default_rng(0), (data.samples["split"] == "test").to_numpy()

    def scrambled(values: Any) -> Any:
        values = values.copy()
        shuffled = rng.permuted(values[test], axis=1)
        values[test] = shuffled if values.dtype != np.float64 else 3 * shuffled + 1
        return values

    samples, design = data.samples.copy(), data.design
    for name in filter(None, (design.outcome, design.event, *design.covariates)):
        samples.loc[test, name] = rng.choice(samples[name].dropna().to_numpy(), test.sum())
    layers = {name: scrambled(layer) for name, layer in data.matrix.layers.items()}
    return replace(
        data, matrix=Matrix.of(scrambled(data.matrix.values), layers, variants=True), samples=samples
    )


def _learned(data: Dataset, tool: Tool) -> dict[str, Any]:
    train = data.training
    # What a table says of a held-out sample, such as its prediction, is applied and not learned.
    tables = {
        name: table[~table["sample"].isin(data.held_out.samples.index)] if "sample" in table else table
        for name, table in data.tables.items()
    }
    return {
        "states": [[record.state, record.chosen, record.inputs] for record in data.steps],
        "features": data.features,
        "interactions": data.interactions,
        "rows": train.samples.filter(["synthetic", "excluded", *data.design.covariates]).reset_index(),
        "values": train.matrix.read(),
        # An analysis such as `survival` describes the samples that it is given, and feeds no later step.
        "tables": tables if tool.is_step else {},
    }


def _outputs(data: Dataset) -> Any:
    predictions = data.tables.get("predictions", pd.DataFrame(index=range(len(data.samples))))
    numbers = [
        predictions.select_dtypes(float),
        data.samples[list(data.design.covariates)].select_dtypes("number"),
    ]
    return np.hstack([data.matrix.read(), *numbers])


def _reloaded(data: Dataset) -> Dataset:
    return h5ad.read_stream(io.BytesIO(h5ad.to_bytes(data)), "the result")


def _require_same(first: Any, second: Any, tolerance: float, complaint: str) -> None:
    one, other = pack(first), pack(second)
    numbers: tuple[Any, Any] = ([], [])
    shapes = [
        json.loads(packed["json"], parse_float=found.append)
        for packed, found in zip((one, other), numbers, strict=True)
    ]
    _require(shapes[0] == shapes[1], complaint)
    for pair in [numbers, *zip(one["arrays"].values(), other["arrays"].values(), strict=True)]:
        a, b = (np.asarray(item.toarray() if sparse.issparse(item) else item, dtype=float) for item in pair)
        _require(a.shape == b.shape and np.allclose(a, b, tolerance, tolerance, equal_nan=True), complaint)


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)
