"""Run AEGAN on a dataset's training rows, and refuse what it made if that is unfit."""

import os

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Mask
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.steps import Learned
from pathsieve_tools.resample.aegan.mixes import Mixes, as_synthetic, some_real_rows
from pathsieve_tools.resample.aegan.networks import keep_compiled_steps
from pathsieve_tools.resample.aegan.quality import MEANINGS, measure
from pathsieve_tools.resample.aegan.synthesis import synthesize
from pathsieve_tools.resample.balancing import class_codes
from pathsieve_tools.resample.plans import shortfalls

_FEWEST_MINORITY = 5
# Fewer rows than this say little of a generator, and would have no spread left once centred.
_FEWEST_DRAWN = 100
_MOST_MEASURED = 500
_INSTEAD = "Use --method smote or none."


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

    classes, tables, said = zip(*(_grown(data, *each, context) for each in lacking), strict=True)
    return Learned(
        f"aegan added {'; and '.join(said)}",
        "outcome",
        tables={"synthetic-quality": pd.concat(tables, ignore_index=True)},
        synthetic=as_synthetic(data, list(classes)),
    )


def _grown(data: Dataset, members: Mask, number: int, context: Context) -> tuple[Mixes, pd.DataFrame, str]:
    """One class's new rows, their measures, and a clause about them."""
    label = data.design.named(data.y[members])[0]
    chosen = np.sort(
        np.concatenate([some_real_rows(data, rows, context.rng) for rows in (members, ~members)])
    )
    parents, minority = data.take(np.isin(np.arange(len(members)), chosen)), members[chosen]
    if minority.sum() < _FEWEST_MINORITY:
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
    reconstructed, measured = (
        weights.astype(np.float32) @ rows for weights in (made.reconstructions, made.weights[:_MOST_MEASURED])
    )
    quality = measure(rows[minority], reconstructed, measured, context.rng)
    if quality.fault:
        raise UserError(f"The rows that aegan made are {quality.fault}. {_INSTEAD}")
    for doubt in quality.doubts:
        context.warn(f"The synthetic {label!r} rows {doubt}. Compare with --method none.")

    values = {**quality._asdict(), "epochs": made.epochs, "gan_steps": made.gan_steps}
    table = pd.DataFrame(
        [(name, values[name], text) for name, text in MEANINGS.items()],
        columns=["measure", "value", "meaning"],
    )
    return (
        Mixes(chosen, minority, made.weights[:number]),
        table.assign(**{"class": label}) if data.design.classes else table,
        f"{number:,} synthetic {label!r} rows, with {quality.spread:.0%} of the real ones' "
        f"variance; trees tell the two apart with AUC {quality.classifier_auc:.2f}",
    )


def _min_max_scaled(data: Dataset) -> Floats:
    blocks = []
    for _, block in data.blocks(data.selected):
        span = np.ptp(block, axis=0)
        block -= block.mean(axis=0)
        blocks.append((block / np.where(span > 0, span, np.inf)).astype(np.float32))
    return np.hstack(blocks)
