"""The learned state, and applying it to any rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset
from pathsieve.results.sharing import PRIVATE


def read_genes(data: Dataset, columns: Ints, floor: float | None) -> Floats:
    """These features in rows, so that gathering a pathway's genes copies whole rows."""
    memory.require(
        8 * len(columns) * len(data.samples),
        f"scoring {len(columns):,} genes in {len(data.samples):,} samples",
        "Keep fewer genes first, with `prefilter --top`.",
    )
    genes = np.empty((len(columns), len(data.samples)))
    start = 0
    for part, block in data.blocks(columns):
        genes[start : start + len(part)] = block.T
        start += len(part)
    return genes if floor is None else np.maximum(genes, floor, out=genes)


def pack(arrays: Sequence[NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Many small arrays as two, since a file is slow to hold thousands."""
    values = np.concatenate([array.ravel() for array in arrays]) if arrays else np.zeros(0)
    return {"values": values, "shapes": np.array([array.shape for array in arrays], dtype=int)}


def unpack(packed: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
    shapes = packed["shapes"]
    ends = np.cumsum([math.prod(shape) for shape in shapes.tolist()], dtype=int)
    return [
        part.reshape(shape) for part, shape in zip(np.split(packed["values"], ends), shapes, strict=False)
    ]


def mean_scores(genes: Floats, members: Sequence[Ints]) -> Floats:
    """Pathways by samples: the mean of each pathway's rows of `genes`."""
    sizes = np.array([len(rows) for rows in members], dtype=int)
    indices = np.concatenate([np.zeros(0, int), *members])
    weights = (np.repeat(1 / sizes, sizes), indices, np.concatenate([[0], np.cumsum(sizes)]))
    return sparse.csr_array(weights, (len(members), len(genes))) @ genes


def score_dataset(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    genes = read_genes(data, data.columns(state["genes"]), state["floor"])
    genes -= state["center"][:, None]
    genes /= state["scale"][:, None]
    members = unpack(state["members"])
    if "curves" in state:
        from pathsieve_tools.pathifier.pathway import Scorer

        scores: Floats = np.empty((len(members), genes.shape[1]))
        curves = {**state["curves"], **state.get(PRIVATE, {})}
        scorers = map(Scorer, *(unpack(curves[name]) for name in Scorer._fields))
        for row, rows, scorer in zip(scores, members, scorers, strict=True):
            row[:] = scorer.score(genes[rows])
    else:
        scores = mean_scores(genes, members)
    return data.with_features(np.ascontiguousarray(scores.T), state["pathways"].set_index("pathway"))
