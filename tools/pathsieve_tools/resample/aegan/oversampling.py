"""Run AEGAN on a dataset's training rows, and refuse what it made if that is unfit."""

import os
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.sampling import Synthetic
from pathsieve.steps import Learned
from pathsieve_tools.resample.aegan.networks import keep_compiled_steps
from pathsieve_tools.resample.aegan.quality import MEANINGS, measure
from pathsieve_tools.resample.aegan.synthesis import Synthesis, synthesize
from pathsieve_tools.resample.balancing import class_codes
from pathsieve_tools.resample.plans import shortfalls

_FEWEST_MINORITY, _FEWEST_IN_INNER_FOLD = 5, 2
_MOST_PER_CLASS = 1000
# Fewer rows than this say little of a generator, and would have no spread left once centred.
_FEWEST_DRAWN = 100
_MOST_MEASURED = 500
_INSTEAD = "Use --method smote or none."


class _Mixes(NamedTuple):
    """One class's new rows."""

    label: str
    parents: Ints
    weights: Floats  # new rows by parents
    like: Ints  # by new row: the parent of its own class that has the most weight
    measures: dict[str, float]


def oversample(data: Dataset, context: Context) -> Learned:
    # JAX ignores the usual thread variables, and networks this small gain nothing from more than one.
    os.environ.setdefault("PJRT_NPROC", "1")
    keep_compiled_steps()
    lacking = list(shortfalls(class_codes(data)))
    if not lacking:
        return Learned("the classes are equal already, so aegan added no rows", "outcome")
    if not len(data.selected):
        context.warn("No feature is selected, so nothing was resampled.")
        return Learned("aegan added no rows", "outcome")

    classes = [_grown(data, members, number, context) for members, number in lacking]
    if context.is_replay:
        return Learned("aegan added rows", "outcome", synthetic=_as_synthetic(data, classes))
    said = (
        f"{len(each.weights):,} synthetic {each.label!r} rows, with {each.measures['spread']:.0%} of the "
        f"real ones' variance; trees tell the two apart with AUC {each.measures['classifier_auc']:.2f}"
        for each in classes
    )
    table = pd.DataFrame(
        [
            (name, each.measures[name], text, each.label)
            for each in classes
            for name, text in MEANINGS.items()
        ],
        columns=["measure", "value", "meaning", "class"],
    )
    return Learned(
        f"aegan added {'; and '.join(said)}",
        "outcome",
        tables={"synthetic-quality": table if data.design.classes else table.drop(columns="class")},
        synthetic=_as_synthetic(data, classes),
    )


def _grown(data: Dataset, members: Mask, number: int, context: Context) -> _Mixes:
    label = data.design.named(data.y[members])[0]
    is_parent = _parents(members, ~data.samples["synthetic"].to_numpy(), context.rng)
    parents, minority = data.take(is_parent), members[is_parent]
    if minority.sum() < (_FEWEST_IN_INNER_FOLD if context.is_replay else _FEWEST_MINORITY):
        raise UserError(
            f"The class {label!r} has {minority.sum()} training samples, and aegan needs "
            f"{_FEWEST_MINORITY}. {_INSTEAD}"
        )
    memory.require(
        len(minority) * (64 * number + 12 * len(data.selected)),
        f"making {number:,} rows from {len(minority):,}",
        "Keep fewer features first, with `prefilter --top`, or use `--method smote`.",
    )
    rows = _min_max_scaled(parents)
    if not np.ptp(rows[minority], axis=0).any():
        raise UserError(
            f"The {label!r} training samples are all alike, so aegan has nothing to learn. {_INSTEAD}"
        )

    made = synthesize(rows, minority, max(number, _FEWEST_DRAWN), context.rng)
    measures = {} if context.is_replay else _judged(made, rows, minority, label, context)
    places, weights = np.flatnonzero(is_parent), made.weights[:number]
    return _Mixes(label, places, weights, places[minority][weights[:, minority].argmax(axis=1)], measures)


def _judged(made: Synthesis, rows: Floats, minority: Mask, label: str, context: Context) -> dict[str, float]:
    reconstructed, measured = (
        weights.astype(np.float32) @ rows for weights in (made.reconstructions, made.weights[:_MOST_MEASURED])
    )
    quality = measure(rows[minority], reconstructed, measured, context.rng)
    if quality.fault:
        raise UserError(f"The rows that aegan made are {quality.fault}. {_INSTEAD}")
    for doubt in quality.doubts:
        context.warn(f"The synthetic {label!r} rows {doubt}. Compare with --method none.")
    return {**quality._asdict(), "epochs": made.epochs, "gan_steps": made.gan_steps}


def _as_synthetic(data: Dataset, classes: list[_Mixes]) -> Synthetic:
    parents = np.unique(np.concatenate([each.parents for each in classes]))
    weights = [np.zeros((len(each.weights), len(parents))) for each in classes]
    for wide, each in zip(weights, classes, strict=True):
        wide[:, parents.searchsorted(each.parents)] = each.weights
    like = parents.searchsorted(np.concatenate([each.like for each in classes]))
    return Synthetic(data.samples.index[parents], sparse.csr_array(np.vstack(weights)), like)


def _parents(minority: Mask, is_real: Mask, rng: np.random.Generator) -> Mask:
    """The real rows to learn from. Uncapped, the dense mixes would grow with the cohort's square."""
    chosen = np.zeros_like(minority)
    for members in (minority, ~minority):
        chosen[rng.permutation(np.flatnonzero(members & is_real))[:_MOST_PER_CLASS]] = True
    return chosen


def _min_max_scaled(data: Dataset) -> Floats:
    blocks = []
    for _, block in data.blocks(data.selected):
        span = np.ptp(block, axis=0)
        block -= block.mean(axis=0)
        blocks.append((block / np.where(span > 0, span, np.inf)).astype(np.float32))
    return np.hstack(blocks)
