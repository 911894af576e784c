"""Find a value for each patient in what `share` would pass on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.results.sharing import shared_record, shared_tables

_FEWEST_DISTINCT = 10
_TOLERANCE = 2e-7  # of a value kept in single precision


def patient_values_in(run: Callable[[Dataset], Dataset], before: Dataset) -> str:
    """Where the step that `run` adds keeps patients' names, their values, or anything for each one."""
    if not before.matrix.holds_genotypes:  # rounded values would be found in any long array
        noise = np.random.default_rng(0).uniform(1, 1.001, before.matrix.values.shape)
        before = replace(before, matrix=replace(before.matrix, values=before.matrix.values * noise))
    after = run(before)
    if "keeps_patient_values" in after.steps[-1].roles:
        return ""  # `share` refuses it
    parts, train = _shared_parts(after), before.training.real
    own = [_sorted_numbers(data.training.real) for data in (before, after)]
    for place, part in parts.items():
        if part.dtype.kind == "f" and any(_holds_a_column(part, values) for values in own):
            return place
        if part.dtype.kind in "OU" and train.samples.index.isin(part.ravel()).mean() > 0.5:
            return place
    count = len(train.samples)
    if suspects := [place for place, part in parts.items() if part.size and part.size % count == 0]:
        fewer = _shared_parts(run(before.take(before.samples.index != train.samples.index[0])))
        for place in suspects:
            if place in fewer and fewer[place].size * count == parts[place].size * (count - 1):
                return place
    return ""


def _shared_parts(data: Dataset) -> dict[str, Any]:
    return dict(_arrays({"state": shared_record(data.steps[-1]).state, "tables": shared_tables(data)}, ""))


def _arrays(item: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(item, Mapping | pd.DataFrame):
        yield f"{place} (keys)", np.array(list(item.keys()), dtype=object)
        for key, value in item.items():
            yield from _arrays(value, f"{place}[{key!r}]" if place else key)
    elif isinstance(item, list | tuple) and not all(map(np.isscalar, item)):
        yield place, np.empty(len(item), bool)
        for position, value in enumerate(item):
            yield from _arrays(value, f"{place}[{position}]")
    elif sparse.issparse(item):
        yield place, item.toarray()
    elif isinstance(item, list | tuple | np.ndarray | pd.Series | pd.Index):
        yield place, np.asarray(item)


def _sorted_numbers(data: Dataset) -> Floats:
    values = data.matrix.read(np.arange(min(len(data.features), 200)))
    return np.sort(np.abs(np.hstack([values, data.samples.select_dtypes(float)])), axis=0)


def _holds_a_column(part: Floats, values: Floats) -> bool:
    """Whether most of some column's distinct values are among these numbers."""
    if part.size < _FEWEST_DISTINCT:
        return False
    kept = np.sort(np.abs(part.ravel()))
    found = np.searchsorted(kept, values * (1 - _TOLERANCE)) < np.searchsorted(
        kept, values * (1 + _TOLERANCE)
    )
    distinct = np.diff(values, axis=0, prepend=-1) > 0
    return bool(((found & distinct).sum(axis=0) > np.maximum(0.6 * len(values), _FEWEST_DISTINCT)).any())
