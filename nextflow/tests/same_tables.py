"""Fail unless two folders of results hold the same files, and their tables agree to rounding."""

import csv
import math
import sys
from pathlib import Path


def cells(path):
    with path.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return [(column, cell) for row in rows for column, cell in row.items() if "seconds" not in column]


def agree(first, second):
    try:
        return first == second or math.isclose(float(first), float(second), rel_tol=1e-9, abs_tol=1e-9)
    except ValueError:
        return False


expected, found = map(Path, sys.argv[1:])
names, others = ({path.relative_to(folder) for path in folder.rglob("*")} for folder in (expected, found))
if names != others:
    sys.exit(f"Only one folder has {sorted(map(str, names ^ others))}.")
tables = sorted(name for name in names if name.match("*.tsv"))
for name in tables:
    for (column, first), (_, second) in zip(cells(expected / name), cells(found / name), strict=True):
        if not agree(first, second):
            sys.exit(f"{name}, column {column}: {second}, not {first}.")
print(f"The {len(tables)} tables equal those of run.")
