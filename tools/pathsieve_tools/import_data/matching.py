"""Find the rows of one table that belong to the samples of another."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

import pandas as pd

from pathsieve.readers.cells import name_key
from pathsieve.readers.names import sample_of_file
from pathsieve.readers.patients import is_identifier
from pathsieve_tools.import_data.barcodes import PATIENT, SAMPLE, barcode_parts


@dataclass(frozen=True)
class Match:
    rows: list[list[int]]  # for each sample, the rows that fit it best
    by_sample: int  # how many were matched as samples, rather than through their patient
    respelled: list[tuple[str, str]]  # pairs that differ in case, punctuation or R's leading X

    @property
    def count(self) -> int:
        return sum(map(bool, self.rows))

    def contradicts(self, other: "Match") -> bool:
        pairs = zip(self.rows, other.rows, strict=True)
        return any(ours and theirs and set(ours).isdisjoint(theirs) for ours, theirs in pairs)


def match_names(names: Iterable[str], keys: Iterable[str]) -> Match:
    """Match exactly, else by barcode, else as R or a spreadsheet would have respelled the name."""
    names, keys = list(names), list(keys)
    exact: dict[str, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        if key:
            exact[key].append(row)
    loose: dict[str, list[int]] = defaultdict(list)
    patients: dict[str, list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
    if not exact.keys() >= set(names):
        taken = set(names)
        for row, key in enumerate(keys):
            if parts := barcode_parts(key):
                patients[parts[0]].append((row, parts))
            elif key and key not in taken:
                loose[_loose(key)].append(row)
    found, by_sample, respelled = [], 0, []
    for name in names:
        rows, as_sample = exact.get(name, []), True
        if not rows and (parts := barcode_parts(name)):
            rows, as_sample = _closest_barcodes(parts, patients.get(parts[0], []))
        elif not rows and (rows := loose.get(_loose(name), [])) and sample_of_file(keys[rows[0]]) != name:
            respelled.append((name, keys[rows[0]]))
        found.append(rows)
        by_sample += bool(rows) and as_sample
    return Match(found, by_sample, respelled)


def key_columns(names: Iterable[str], cells: pd.DataFrame) -> list[tuple[str, Match]]:
    """The column that names the most samples, then any that name many of them in other rows.

    One of samples beats one of patients, so that a normal sample never takes its tumour's row.
    """
    names = list(names)
    known, is_complete, found = set(names), False, []
    has_iid = "iid" in map(name_key, cells.columns)
    for position, (column, cells_of_column) in enumerate(cells.items()):
        keys = cells_of_column.tolist()
        if (position and len(set(keys)) < len(keys) / 10) or (has_iid and name_key(column) == "fid"):
            continue
        if is_complete and known.isdisjoint(keys):
            continue
        match = match_names(names, keys)
        if match.count and not (position and _is_chance(names, match, len(keys), column)):
            found.append((column, match))
            is_complete |= match.by_sample == len(names)
    found = _without_row_numbers(found, cells, len(names)) if cells.shape[1] > 1 else found
    if not found:
        return []
    best = max(found, key=lambda item: (item[1].by_sample, item[1].count))
    rivals = [item for item in found if 2 * sum(len(rows) == 1 for rows in item[1].rows) > best[1].count]
    return [best, *(item for item in rivals if item[1].contradicts(best[1]))]


def _without_row_numbers(
    found: list[tuple[str, Match]], cells: pd.DataFrame, count: int
) -> list[tuple[str, Match]]:
    """Row numbers name the samples only if no column of ids does, and then they must name all of them."""
    counters = {name for name, _ in found if _counts_rows(cells[name])}
    others = [name for name, _ in found if name not in counters]
    has_ids = any(map(is_identifier, others)) or (others and counters == {"column 1"})
    return [
        (name, match)
        for name, match in found
        if name not in counters or (not has_ids and match.count == min(count, len(cells)))
    ]


def _counts_rows(column: pd.Series) -> bool:
    """Numbers that rise from 0 or 1 under a heading that does not call them ids; or any, under no heading."""
    if is_identifier(str(column.name)) or not all(map(str.isdecimal, column)):
        return False
    numbers = list(map(int, column))
    return column.name == "column 1" or numbers in (list(range(n, len(numbers) + n)) for n in (0, 1))


def _is_chance(names: list[str], match: Match, row_count: int, heading: str) -> bool:
    """Samples named by numbers also meet ages and counts, but seldom one to one and mostly."""
    hits = [(name, rows) for name, rows in zip(names, match.rows, strict=True) if rows]
    if not all(name.isdecimal() for name, _ in hits):
        return False
    needed = 0.5 if is_identifier(heading) else 0.8
    return sum(len(rows) == 1 for _, rows in hits) < needed * min(len(names), row_count)


def _loose(name: str) -> str:
    return re.sub(r"^x(?=[0-9])", "", re.sub(r"[\W_]", ".", sample_of_file(name).casefold()))


def _closest_barcodes(
    parts: tuple[str, ...], others: list[tuple[int, tuple[str, ...]]]
) -> tuple[list[int], bool]:
    shared = {}
    for row, other in others:
        depth = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(parts, other, strict=False))))
        if depth >= SAMPLE or PATIENT in (len(parts), len(other)):
            shared[row] = depth
    deepest = max(shared.values(), default=0)
    return [row for row, depth in shared.items() if depth == deepest], deepest >= min(SAMPLE, len(parts))
