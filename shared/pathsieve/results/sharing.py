"""A copy of a fitted dataset that holds no patient's value."""

from dataclasses import replace

import numpy as np

from pathsieve import registry
from pathsieve.data import RESERVED_COLUMNS, Dataset, Matrix, profiles
from pathsieve.errors import UserError
from pathsieve.recipes import Step
from pathsieve.results.tables import declared_tables

PRIVATE = "private"  # the entry of a step's state that holds patients' values, and that it can do without


def without_patients(data: Dataset) -> Dataset:
    # Messages, tuning notes and the import's file names can all name samples.
    steps = [
        replace(
            record,
            warnings=(),
            chosen={},
            state={name: value for name, value in record.state.items() if name != PRIVATE},
        )
        for record in data.steps
        if registry.tool(record.tool).is_step
    ]
    for record in steps:
        if "keeps_patient_values" in record.roles:
            raise UserError(
                f"`{Step.recorded(record).label}` works by comparing with stored training samples, so it "
                "cannot be shared without them. A linear model, such as ridge, or a tree model can."
            )
    design = data.design
    used = [design.outcome, design.event, design.group, *design.covariates, *RESERVED_COLUMNS]
    kept = [name for name, table in declared_tables().items() if table.is_summary]
    kept += [profiles.FEATURES, profiles.COVARIATES]
    return replace(
        data,
        matrix=Matrix.of(np.zeros((0, len(data.features)), data.matrix.values.dtype), variants=True),
        samples=data.samples.iloc[:0].filter([name for name in used if name]),
        steps=tuple(steps),
        tables={name: table for name, table in data.tables.items() if name in kept},
        raw=None,
        extras=None,
    )
