"""A copy of a fitted dataset that holds no patient's value."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.data import RESERVED_COLUMNS, Dataset, Matrix, StepRecord, profiles
from pathsieve.errors import UserError
from pathsieve.recipes import Step
from pathsieve.results.tables import declared_tables

PRIVATE = "private"  # the entry of a step's state that holds patients' values, and that it can do without


def without_patients(data: Dataset) -> Dataset:
    steps = [shared_record(record) for record in data.steps if registry.tool(record.tool).is_step]
    for record in steps:
        if "keeps_patient_values" in record.roles:
            raise UserError(
                f"`{Step.recorded(record).label}` works by comparing with stored training samples, so it "
                "cannot be shared without them. A linear model, such as ridge, or a tree model can."
            )
    design = data.design
    used = [design.outcome, design.event, design.group, *design.covariates, *RESERVED_COLUMNS]
    return replace(
        data,
        matrix=Matrix.of(np.zeros((0, len(data.features)), data.matrix.values.dtype), variants=True),
        samples=data.samples.iloc[:0].filter([name for name in used if name]),
        steps=tuple(steps),
        tables=shared_tables(data),
        raw=None,
        extras=None,
    )


def shared_record(record: StepRecord) -> StepRecord:
    """Messages and tuning notes can name samples."""
    state = {name: value for name, value in record.state.items() if name != PRIVATE}
    return replace(record, warnings=(), chosen={}, state=state)


def shared_tables(data: Dataset) -> dict[str, pd.DataFrame]:
    kept = [name for name, table in declared_tables().items() if table.is_summary]
    return {
        name: table
        for name, table in data.tables.items()
        if name in (*kept, profiles.FEATURES, profiles.COVARIATES)
    }
