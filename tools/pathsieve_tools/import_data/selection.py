"""Which samples stay in the cohort, and why the others leave."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Mask
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.cells import same_value
from pathsieve.readers.text import read_file, read_lines
from pathsieve_tools.import_data.matching import match_names
from pathsieve_tools.import_data.people import repeated_patients
from pathsieve_tools.import_data.request import Request

_NORMAL = re.compile(
    r"(?<!ab)normal(?!.?like)|adjacent|non.?(tumou?r|malignant|cancer)|healthy", re.IGNORECASE
)


@dataclass
class Cohort:
    """The samples that are left, with a count of those removed for each reason."""

    samples: pd.DataFrame
    removed: dict[str, int] = field(default_factory=dict)

    def drop(self, rows: Mask | pd.Series, reason: str) -> None:
        rows = np.asarray(rows, dtype=bool)
        if rows.any():
            self.samples = self.samples[~rows]
            self.removed[reason] = self.removed.get(reason, 0) + int(rows.sum())

    def flow(self) -> pd.DataFrame:
        counts = {"in the files": len(self.samples) + sum(self.removed.values()), **self.removed}
        return pd.DataFrame({"reason": list(counts), "samples": list(counts.values())})


def keep_listed(cohort: Cohort, path: Path, request: Request) -> None:
    """A line holds a name, or PLINK's family and name."""
    names = cohort.samples.index
    lines = [
        line.strip()
        for line in read_lines(read_file(path), str(path), request.table_encoding)
        if line.strip()
    ]
    known = set(names)
    wanted = []
    for line in lines:
        first, *rest = line.split()
        readings = [line, *(["_".join([first, rest[0]]), rest[0], first] if rest else [])]
        wanted.append(next((reading for reading in readings if reading in known), line))
    match = match_names(names, wanted)
    if not match.count:
        raise UserError(
            f"{path} lists none of the samples: it has {examples(lines, 3)}, against {examples(names, 3)}."
        )
    unknown = len(wanted) - len({row for rows in match.rows for row in rows})
    request.warn(
        f"Kept the {match.count:,} of {len(names):,} samples that {path} lists"
        + (f"; {unknown:,} of its lines name no sample." if unknown else ".")
    )
    cohort.drop(np.array([not rows for rows in match.rows]), "not in the list of samples to keep")


def keep_where(cohort: Cohort, request: Request) -> None:
    """Values of one column are alternatives; every column's condition must hold."""
    everyone = cohort.samples
    wanted = defaultdict(list)
    for name, is_equal, value in request.conditions:
        wanted[name, is_equal].append(value)
    for (name, is_equal), values in wanted.items():
        levels = [level for level in everyone[name].unique() if level]
        for value in values:
            if not any(same_value(level, value) for level in levels):
                raise UserError(f"--where: {name!r} has no value {value!r}. {suggestion(value, levels)}")
        named = [level for level in levels if any(same_value(level, value) for value in values)]
        reason = f"{name} is {'not ' if is_equal else ''}{' or '.join(values)}"
        cohort.drop(cohort.samples[name].isin(named) != is_equal, reason)
        if cohort.samples.empty:
            raise UserError(f"No sample meets every --where: {examples(request.where or ())}. Leave one out.")
        if reason in cohort.removed:
            request.warn(f"Dropped {cohort.removed[reason]:,} samples whose {reason}.")


def drop_without_outcome(cohort: Cohort, request: Request) -> None:
    columns = request.required_columns
    lacking = cohort.samples[columns].isna()
    unknown = lacking.any(axis=1)
    named = " or ".join(repr(name) for name in columns if lacking[name].any())
    if unknown.all():
        raise UserError(f"No sample has a value for {named}. Name another outcome.")
    if unknown.any():
        request.warn(
            f"Dropped {unknown.sum():,} samples with no {named}: {examples(unknown.index[unknown], 3)}."
        )
    cohort.drop(unknown, "outcome not known")


def is_normal(tissues: pd.Series) -> pd.Series:
    return tissues.map(lambda tissue: bool(_NORMAL.search(str(tissue)))).astype(bool)


def drop_paired_tumours(cohort: Cohort, request: Request) -> None:
    samples = cohort.samples
    tissue = next((name for name in ("tcga_tissue", "tissue", request.outcome) if name in samples), None)
    if tissue is None or not (normal := is_normal(samples[tissue])).any():
        raise UserError(
            "--prefer-normal needs TCGA barcodes of normal samples, or a column 'tissue' with 'normal' in it."
        )
    # --group may name hospitals or families, so the finest column is the patients'.
    grouping = [*repeated_patients(samples, request), *({request.group} & set(samples))]
    patient = max(grouping, key=lambda name: samples[name].nunique(), default="patient")
    if patient not in samples:
        raise UserError("--prefer-normal needs to know the patients. Name their column with --group.")
    paired = ~normal & samples[patient].isin(samples[patient][normal].dropna())
    request.warn(f"Dropped {paired.sum():,} samples of patients who also gave a normal one.")
    cohort.drop(paired, "the patient also gave a normal sample")
