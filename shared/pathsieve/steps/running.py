"""Run a tool on datasets, and record it in their history."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pathsieve.base.attachment import Attachment
from pathsieve.base.context import Context
from pathsieve.base.named_file import NamedFile
from pathsieve.data import Dataset, Raw, StepRecord, profiles
from pathsieve.declarations import entry_points
from pathsieve.declarations.commands import Command
from pathsieve.errors import UserError
from pathsieve.sampling import add_synthetic
from pathsieve.steps.learned import Learned


def run_tool(tool: Command, inputs: list[Dataset], options: Mapping[str, Any], context: Context) -> Any:
    """Run any tool with bound options, and record it if it makes a dataset."""
    if tool.is_step:
        return run_step(tool, inputs[0], options, context)
    for data in inputs:
        tool.check_dataset(options, data)
    if tool.reads == "dataset":
        context.samples = inputs[0].training.real.samples.index
    arguments = [inputs] if tool.reads == "datasets" else inputs
    result = tool.function(*arguments, context, **options)
    return recorded(result, tool, options, context) if isinstance(result, Dataset) else result


def recorded(data: Dataset, tool: Command, options: Mapping[str, Any], context: Context) -> Dataset:
    """The dataset with a command added to its history."""
    return replace(data, steps=(*data.steps, _record(tool, options, context)))


def run_step(tool: Command, data: Dataset, options: Mapping[str, Any], context: Context) -> Dataset:
    tool.check_dataset(options, data)
    train = data.for_learning
    if train.samples.empty:
        raise UserError("The file has no training samples to learn from. Start from the imported cohort.")
    if "model" in data.has:
        raise UserError(f"The file already has a fitted model. Put {tool.name} before `fit-model`.")
    context.samples = train.real.samples.index
    learned: Learned = tool.function(train, context, **options)

    is_replayed = data.outcome_was_used or (learned.basis == "outcome" and "describes" not in tool.roles)
    result = _marked(data, learned, is_replayed)
    if tool.apply is not None:
        if profiles.FEATURES not in data.tables and not context.is_replay:
            result = result.with_tables(profiles.profile_tables(train.real))
        before, result = result, tool.apply(result, learned.state)
        if is_replayed and result.raw is None and result.matrix.values is not before.matrix.values:
            result = replace(result, raw=Raw(before.matrix, before.features, before.gene_sets))
    context.say(learned.summary)
    record = _record(tool, options, context)
    record = replace(
        record,
        roles=[*record.roles, "keeps_patient_values"] if learned.keeps_rows else record.roles,
        basis=learned.basis,
        state=learned.state,
        inputs=list(learned.inputs),
        chosen=learned.chosen,
    )
    return replace(result, steps=(*result.steps, record))


def require_unlearned(data: Dataset, remedy: str) -> None:
    """Refuse to hold rows out of a file on which a step has already learned from them."""
    for record in data.steps:
        if "predictions" in record.makes:
            raise UserError(f"This file holds the output of `{record.tool}`. Start from the imported cohort.")
        if record.basis != "nothing":
            raise UserError(
                f"`{record.tool}` has already learned from these samples, so none of them can serve "
                f"as an honest test. {remedy}"
            )


def _marked(data: Dataset, learned: Learned, is_replayed: bool) -> Dataset:
    features = data.features
    if learned.features:
        features = features.assign(**{name: np.asarray(column) for name, column in learned.features.items()})
        features["selected"] &= features["candidate"]
        if not is_replayed:
            features["eligible"] = features["candidate"]
    samples = data.samples
    if len(learned.excluded):
        samples = samples.assign(excluded=samples["excluded"] | samples.index.isin(learned.excluded))
    dropped = set(features.index[~features["candidate"]]) if data.interactions else set()
    kept_pairs = [pair for pair in data.interactions if dropped.isdisjoint(pair)]
    marked = replace(
        data,
        samples=samples,
        features=features,
        gene_sets=learned.gene_sets or data.gene_sets,
        interactions=tuple(dict.fromkeys([*kept_pairs, *learned.interactions])),
        tables={**data.tables, **learned.tables},
    )
    if learned.synthetic is not None:
        marked = add_synthetic(marked, learned.synthetic)
    return marked.take(~marked.samples.index.isin(learned.removed)) if len(learned.removed) else marked


def _record(tool: Command, options: Mapping[str, Any], context: Context) -> StepRecord:
    inputs = {} if context.is_replay else {**options, **context.also_read}
    checksums = {name: _checksum(value) for name, value in inputs.items()}
    return StepRecord(
        **vars(tool.effects_with(options)),
        tool=tool.name,
        version=entry_points.version(tool.name),
        options={name: _storable(value) for name, value in options.items()},
        seed=context.seed,
        checksums={name: checksum for name, checksum in checksums.items() if checksum},
        warnings=list(context.warnings),
        summary=context.said,
    )


def _storable(value: Any) -> Any:
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, Dataset):
        return "FITTED.h5ad"
    if isinstance(value, Path | NamedFile):
        return str(value)
    is_plain = value is None or isinstance(value, str | int | float | tuple | Attachment)
    return value if is_plain else f"<{type(value).__name__}>"  # given in Python, in place of a file


def _checksum(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(_checksum, value)))
    if isinstance(value, NamedFile):
        return _checksum(value.path)
    if isinstance(value, Attachment):
        return hashlib.sha256(value.content).hexdigest()
    if isinstance(value, Path) and value.is_file():
        with value.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""
