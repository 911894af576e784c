"""A survival outcome: its events, its times, and one sample for each patient."""

import re

import pandas as pd

from pathsieve.errors import UserError, examples
from pathsieve.readers.cells import name_key
from pathsieve.readers.follow_up import follow_up_times
from pathsieve_tools.import_data.barcodes import barcode_parts
from pathsieve_tools.import_data.labels import NO, TRUE, YES, find_label, labels_of, require_numbers
from pathsieve_tools.import_data.people import repeated_patients
from pathsieve_tools.import_data.request import Request
from pathsieve_tools.import_data.selection import Cohort, is_normal

# Under such a heading, 1 means the event in some tables and its absence in others.
_EITHER_WAY = re.compile(r"cens|cnsr|alive|living", re.IGNORECASE)
_TISSUE = re.compile(r"tissue|sampletype|specimen|sourcename")
_TUMOUR = re.compile(r"tumou?r|cancer|carcinoma|primary", re.IGNORECASE)


def events_of(column: pd.Series, request: Request) -> pd.Series:
    """Which samples had the event, of those whose status is known."""
    labels = labels_of(column.dropna())
    if request.positive is not None:
        return labels == find_label(request.positive, labels)
    # cBioPortal writes `1:DECEASED` and `0:LIVING`.
    codes = labels.map(lambda label: re.sub(r"(?<=^[01]):.*", "", label.casefold()))
    if not codes.isin(YES | NO).all() or (_EITHER_WAY.search(str(column.name)) and codes.isin(TRUE).any()):
        raise UserError(
            f"It is unclear which value of {column.name!r} means an event: {examples(sorted(set(labels)))}. "
            "Name it with --positive; all others then count as censored."
        )
    return codes.isin(YES)


def with_times(samples: pd.DataFrame, columns: list[str], event: str, request: Request) -> pd.DataFrame:
    """The table with `request.time_column`."""
    for name in columns:
        require_numbers(samples[name], "--time")
    times = follow_up_times(samples, columns, events_of(samples[event], request))
    return samples.assign(**{request.time_column: times})


def drop_normal_tissue(cohort: Cohort, request: Request) -> None:
    """A patient's survival belongs to the tumour, unless the user has chosen the tissue."""
    chosen = {name for name, _, _ in request.conditions}
    tissues = [name for name, column in cohort.samples.items() if _tells_tissue(column)]
    for name in () if request.prefer_normal or chosen & set(tissues) else tissues:
        normal = is_normal(cohort.samples[name])
        if normal.any() and not normal.all():
            label = cohort.samples[name][normal].iloc[0]
            request.warn(
                f"Dropped {normal.sum():,} samples of normal tissue, since survival is predicted from the "
                f"tumour. `--where '{name}={label}'` keeps those instead."
            )
            cohort.drop(normal, "normal tissue")


def keep_one_per_patient(cohort: Cohort, group: str | None, request: Request) -> None:
    """Otherwise a patient's event would count once for each sample."""
    samples = cohort.samples
    follow_up = samples.groupby(request.required_columns, sort=False).ngroup()
    candidates = [*repeated_patients(samples, request), group] if group else []
    patient = next((name for name in candidates if _shares(samples[name], follow_up)), None)
    if patient is None:
        return
    # Sorted barcodes put a primary tumour first.
    parts = {name: barcode_parts(name) for name in samples.index}
    visits = pd.DataFrame({"who": samples[patient], "follow_up": follow_up}).loc[
        sorted(parts, key=parts.__getitem__)
    ]
    visits = visits.dropna()
    later = visits.index[visits.duplicated()]
    if not all(parts[name] for name in later):
        if request.group:
            return
        _refuse_unlike_samples(samples.loc[visits.index[visits.duplicated(keep=False)]], patient, len(later))
    request.warn(
        f"Dropped {len(later):,} further samples of the same patients, so that no event counts twice: "
        f"{examples(later, 3)}."
    )
    cohort.drop(samples.index.isin(later), "a further sample of the same patient")


def _tells_tissue(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return False
    levels = column.dropna().drop_duplicates()
    is_tumour_or_normal = len(levels) == 2 and levels[~is_normal(levels)].map(_TUMOUR.search).count() == 1
    return is_tumour_or_normal or bool(_TISSUE.search(name_key(str(column.name))))


def _shares(groups: pd.Series, follow_up: pd.Series) -> bool:
    """A group may be a hospital or a family. It is a patient if its samples share their follow-up."""
    members = follow_up.groupby(groups).agg(["size", "nunique"])
    return bool((members["nunique"][members["size"] > 1] == 1).mean() > 0.5)


def _refuse_unlike_samples(repeated: pd.DataFrame, patient: str, surplus: int) -> None:
    """Of replicates, any one will do. Of visits or tissues, the user must choose."""
    for name, column in repeated.items():
        is_kind = 1 < column.nunique() <= min(10, len(column) / 2)
        if is_kind and not repeated.duplicated([patient, name]).any():
            raise UserError(
                f"Patients in {patient!r} gave {surplus:,} further samples, which differ in {name!r}, and "
                "their events would count more than once. Choose one kind, as in `--where "
                f"'{name}={labels_of(column.dropna()).iloc[0]}'`, or keep all with `--group {patient}`."
            )
