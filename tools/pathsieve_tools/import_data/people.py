"""Which samples come from one person, and so must stay in one fold."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsieve.base.arrays import Ints
from pathsieve.errors import examples
from pathsieve.readers.cells import to_number
from pathsieve.readers.patients import is_identifier, is_patient_column
from pathsieve.readers.table import distinct_names
from pathsieve.stats.repeats import Repeats, find_repeats, joined_sets
from pathsieve_tools.import_data.barcodes import barcode_parts
from pathsieve_tools.import_data.request import Request

_FOUND = "same_person"
_FEWEST_PEOPLE, _MOST_EACH = 8, 8  # a column with fewer or larger groups holds sites, batches or subtypes
_CHANCE = 1e-4
_KEPT = "Each person's samples stay in one fold; `--group none` turns that off."


def repeated_patients(samples: pd.DataFrame, request: Request) -> Iterator[str]:
    """The columns whose headings say that a patient gave several samples, the barcodes' first."""
    for name in sorted(filter(is_patient_column, samples.columns), key="tcga_patient".__ne__):
        known = samples[name].dropna()
        # Two values, as in a yes-or-no column called "patient", name nobody.
        names_people = known.nunique() > 2 or known.map(str).map(barcode_parts).all()
        if names_people and not known.is_unique and name not in request.outcome_columns:
            yield name


def grouped(samples: pd.DataFrame, values: NDArray[Any], request: Request) -> tuple[pd.DataFrame, str | None]:
    """The table and its column of groups. If no column holds all that is known of them, one is added."""
    if request.group == "none":
        return samples, None
    column = request.group or next(repeated_patients(samples, request), None)
    if not request.outcome_columns:
        return samples, column
    repeats = find_repeats(values)
    people = samples[column] if column else _person_column(samples, repeats, request)
    if people is not None and not column:
        column = people.name if people.name in samples else None
        telling = f"The column {column!r}" if column else "The start of the samples' names"
        request.warn(f"{telling} appears to name people who gave several samples. {_KEPT}")
    known = np.arange(len(samples)) if people is None else _codes(people)
    sets = joined_sets(known, _twins(samples, repeats, known, request))
    if sets.max() == (known.max() if column else len(samples) - 1):
        return samples, column
    name = distinct_names([*samples.columns, _FOUND])[-1]
    firsts = samples.index[np.unique(sets, return_index=True)[1]]
    return samples.assign(**{name: pd.Series(firsts[sets], samples.index, object)}), name


def _person_column(samples: pd.DataFrame, repeats: Repeats, request: Request) -> pd.Series | None:
    """A column of many small groups, whose members share their outcome or resemble one another."""
    outcome = samples.groupby(request.required_columns, sort=False).ngroup().to_numpy()
    stems = samples.index.to_series(name=None).map(lambda name: re.sub(r"[\W_]+[^\W_]+$", "", name))
    has_twin = np.bincount(repeats.twins)[repeats.twins] > 1
    found = []
    for column in [*(samples[name] for name in samples if name not in request.model_columns), stems]:
        codes = _codes(column)
        sizes = np.bincount(codes)
        if not _has_small_groups(column, sizes):
            continue
        is_repeated = sizes[codes] > 1
        are_alike = _are_alike(codes, is_repeated, repeats.closest)
        share_outcome = _share_outcome(codes[is_repeated], outcome[is_repeated])
        is_label = column is not stems and _is_label(column)
        # Equal ages go with repeats, and equal BMIs with an outcome cut from them, but neither names anyone.
        is_needed = has_twin[is_repeated].mean() < 0.5 and (share_outcome or column is stems)
        if (are_alike or share_outcome) if is_label else (are_alike and is_needed):
            # Of columns that go with the outcome the coarsest is the safest, and of the others the finest.
            found.append(((is_label, share_outcome, -len(sizes) if share_outcome else len(sizes)), column))
    return max(found, key=lambda item: item[0])[1] if found else None


def _has_small_groups(column: pd.Series, sizes: Ints) -> bool:
    filled = column.count()
    are_many = column.nunique() >= max(_FEWEST_PEOPLE, filled / _MOST_EACH) and (sizes > 1).sum() >= 3
    return bool(are_many and 2 * filled >= len(column) and sizes.max() <= max(2 * _MOST_EACH, filled / 20))


def _is_label(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return is_identifier(str(column.name))
    levels = column.dropna().unique()
    return is_identifier(str(column.name)) or 2 * sum(to_number(level) is None for level in levels) > len(
        levels
    )


def _are_alike(codes: Ints, is_repeated: np.ndarray, closest: Ints) -> bool:
    """Whether most repeated samples have one of their own group as their nearest, and not by chance."""
    found = ((closest >= 0) & (codes[closest] == codes))[is_repeated].sum()
    by_chance = (np.bincount(codes)[codes] - 1).sum() / (len(codes) - 1)
    return bool(found >= max(is_repeated.sum() / 2, 6 + 4 * by_chance))


def _share_outcome(codes: Ints, outcome: Ints) -> bool:
    """Whether nearly every group has one outcome, and chance would not give that."""
    members = pd.Series(outcome).groupby(codes).agg(["size", "nunique"])
    is_pure = (members["nunique"] == 1).to_numpy()
    shares = np.bincount(outcome) / len(outcome)
    sizes, places = np.unique(members["size"], return_inverse=True)
    chances = np.array([(shares**size).sum() for size in sizes])[places]
    # At most this likely: any choice of as many groups may be the mixed ones.
    log_chance = np.log(chances[is_pure]).sum() + (~is_pure).sum() * np.log(len(members))
    return bool(is_pure.mean() >= 0.9 and log_chance < np.log(_CHANCE))


def _twins(samples: pd.DataFrame, repeats: Repeats, known: Ints, request: Request) -> Ints:
    """Near-identical samples, but for the odd set that the clinical table shows to be different people."""
    sets = [rows for rows in samples.groupby(repeats.twins).indices.values() if len(set(known[rows])) > 1]
    twins = repeats.twins.copy()
    is_design = sum(map(len, sets)) >= max(10, len(samples) / 20)
    traits = samples.loc[:, samples.nunique() < samples.count()] if sets else samples
    joined: list[str] = []
    apart: list[str] = []
    for rows in sets:
        levels = np.array([0] if is_design else traits.iloc[rows].nunique())
        if (levels > 1).sum() >= max(2, (levels > 0).sum() / 3):
            twins[rows] = len(samples) + repeats.copies[rows]
        (joined if len(set(twins[rows])) < len(rows) else apart).append(" = ".join(samples.index[rows]))
    if joined:
        request.warn(
            f"{len(joined):,} sets of samples have near-identical values: {examples(joined, 3)}. {_KEPT}"
        )
    if apart:
        request.warn(
            f"Near-identical samples have the clinical data of different people: {examples(apart, 3)}. "
            "They are taken as different people; check for a mix-up."
        )
    return twins


def _codes(column: pd.Series) -> Ints:
    """A number for each value, and one of its own for each gap."""
    codes = pd.factorize(column)[0].copy()
    codes[codes < 0] = codes.max() + 1 + np.arange((codes < 0).sum())
    return codes
