"""Refit recipes in every split, doing shared first steps once."""

from __future__ import annotations

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.base.parallel import thread_stream
from pathsieve.comparison.confounding import CONFOUNDING
from pathsieve.comparison.plan import BASELINE, NOTES, Comparison, Contender, Split
from pathsieve.comparison.results import Tables, concatenated, distinct_warnings, failure_tables, split_tables
from pathsieve.data import Dataset
from pathsieve.declarations.options import as_list
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.recipes import Step
from pathsieve.steps import run_step
from pathsieve.storage import h5ad


def cross_validate(
    comparison: Comparison, context: Context, checkpoints: Path | None = None, is_one_task: bool = False
) -> Tables:
    """The results of every contender in every split.

    Splits found under `checkpoints` are not run again. It is an error if no recipe ever works, unless
    this `is_one_task` of several, whose other splits may fare better.
    """
    data, contenders, splits = comparison.cohort, comparison.contenders, comparison.splits
    threads_each = max(context.threads // len(splits), 1)
    job = _digest(data, contenders, context.seed) if checkpoints else ""

    def checkpoint(split: Split) -> Path | None:
        name = hashlib.sha256(
            f"{job} {split.repeat} {split.fold}".encode() + split.test.tobytes()
        ).hexdigest()
        return checkpoints and checkpoints / f"{name[:32]}.h5ad"

    def run(split: Split) -> Tables:
        saved = checkpoint(split)
        if saved and saved.exists():
            return dict(h5ad.read(saved).tables)
        tables = _run_split(data, contenders, split, context.for_step("", threads=threads_each))
        if saved and (tables["fits"]["error"] == "").all():
            saved.parent.mkdir(parents=True, exist_ok=True)
            h5ad.write(
                Dataset.create(np.zeros((0, 0)), pd.DataFrame(), pd.DataFrame(), data.design, tables=tables),
                saved,
            )
        return tables

    if finished := sum(bool(saved and saved.exists()) for saved in map(checkpoint, splits)):
        context.say(f"resuming: {finished} of {len(splits)} splits were finished earlier")
    done = context.progress(thread_stream(run, splits, context.threads), len(splits), "split")
    tables = concatenated(list(done))
    return finished_tables(tables, comparison, context, is_one_task)


def finished_tables(tables: Tables, comparison: Comparison, context: Context, is_one_task: bool) -> Tables:
    """With the names of presets and studies, and the notes, once the user has been told of any trouble."""
    _tell_troubles(tables["fits"], context, is_one_task)
    names = {contender.label: contender.name for contender in comparison.contenders}
    fits = tables["fits"].assign(name=tables["fits"]["recipe"].map(names))
    tables = {**tables, "fits": fits, CONFOUNDING: comparison.confounded}
    if left_out := {split.fold: split.left_out for split in comparison.splits if split.left_out}:
        for name in tables.keys() & {"fits", "predictions"}:
            tables[name] = tables[name].assign(left_out=tables[name]["fold"].map(left_out))
    return tables | ({NOTES: pd.DataFrame({"note": comparison.notes})} if comparison.notes else {})


def apply_step(step: Step, data: Dataset, context: Context) -> Dataset:
    return run_step(
        step.tool, data, step.options, context.for_step(step.tool.name, step.seed, shows=context.shows)
    )


def _run_split(data: Dataset, contenders: Sequence[Contender], split: Split, context: Context) -> Tables:
    start, results = data.holding_out(split.test), {}
    for contender, outcome, seconds in fitted_contenders(start, contenders, context):
        place = {"recipe": contender.label, "repeat": split.repeat, "fold": split.fold}
        if isinstance(outcome, str):
            results[contender.label] = failure_tables(start, place, outcome)
        else:
            results[contender.label] = split_tables(outcome, place, seconds)
    return concatenated([results[contender.label] for contender in contenders])


def fitted_contenders(
    data: Dataset, contenders: Sequence[Contender], context: Context
) -> Iterator[tuple[Contender, Dataset | str, float]]:
    """Each contender, in any order, fitted or with its error, and with its steps' time."""
    alike = defaultdict(list)
    for contender in contenders:
        alike[contender.uses_covariates, contender.assays].append(contender)
    for these in alike.values():
        yield from _branches(these[0].start_from(data), these, 0, 0.0, context)


def _branches(
    data: Dataset, contenders: Sequence[Contender], depth: int, seconds: float, context: Context
) -> Iterator[tuple[Contender, Dataset | str, float]]:
    """Walk the tree of recipes."""
    steps: list[Step] = []
    for contender in contenders:
        if len(contender.recipe) == depth:
            yield contender, data, seconds
        elif contender.recipe[depth] not in steps:
            steps.append(contender.recipe[depth])
    replay_seconds: dict[tuple[int, int], float] = {}
    for step in steps:
        followers = [contender for contender in contenders if contender.recipe[depth : depth + 1] == (step,)]
        try:
            shared = _shared_seconds(step, data, context, replay_seconds)
            began = time.perf_counter()
            result = data if "describes" in step.effects.roles else apply_step(step, data, context)
        except Exception as error:  # whatever one recipe does in one split, the others' results must survive
            reason = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            yield from ((contender, f"{step.tool.name}: {reason}", seconds) for contender in followers)
        else:
            spent = seconds + shared + time.perf_counter() - began
            yield from _branches(result, followers, depth + 1, spent, context)


def _shared_seconds(
    step: Step, data: Dataset, context: Context, known: dict[tuple[int, int], float]
) -> float:
    """Models share their inner folds; each is charged for them, not just the first."""
    if "inner_folds" not in step.options:
        return 0.0
    key = context.seed if step.seed is None else step.seed, step.options["inner_folds"]
    if key not in known:
        began = time.perf_counter()
        inner_folds(data.for_learning, replace(context, seed=key[0]), key[1])
        known[key] = time.perf_counter() - began
    return known[key]


def _tell_troubles(fits: pd.DataFrame, context: Context, is_one_task: bool) -> None:
    own = ~fits["recipe"].str.startswith(BASELINE)
    wanted = fits[own] if own.any() else fits
    if (wanted["error"] != "").all() and not is_one_task:
        raise UserError(
            f"Every recipe failed in every split. The first error, from {wanted['error'].iloc[0]}"
        )
    for warning in distinct_warnings(fits):
        context.warn(warning)


def _digest(data: Dataset, contenders: Sequence[Contender], seed: int) -> str:
    """Changes with anything that could change a split's results."""
    digest = hashlib.sha256(h5ad.to_pieces(data)[-1])  # the file's checksum
    for contender in contenders:
        digest.update(repr((contender.label, seed)).encode())
        for step in contender.recipe:
            digest.update(repr((step.options, step.seed, registry.version(step.tool.name))).encode())
            for value in step.options.values():
                digest.update(b"".join(getattr(item, "content", b"") for item in as_list(value)))
    return digest.hexdigest()
