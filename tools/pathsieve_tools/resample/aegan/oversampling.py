"""Run AEGAN on a dataset's training rows, and refuse what it made if that is unfit."""

import os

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
from pathsieve_tools.resample.aegan.synthesis import synthesize
from pathsieve_tools.resample.balancing import class_codes
from pathsieve_tools.resample.cleaning import by_size

_FEWEST_MINORITY = 5
_MOST_PER_CLASS = 1000
# Fewer rows than this say little of a generator, and would have no spread left once centred.
_FEWEST_DRAWN = 100
_MOST_MEASURED = 500
_INSTEAD = "Use --method smote or none."


def oversample(data: Dataset, context: Context) -> Learned:
    # JAX ignores the usual thread variables, and networks this small gain nothing from more than one.
    os.environ.setdefault("PJRT_NPROC", "1")
    keep_compiled_steps()
    y = class_codes(data)
    minority = y == by_size(y)[-1]
    label, number = data.design.labels[by_size(y)[-1]], len(minority) - 2 * int(minority.sum())
    if number == 0:
        return Learned("the classes are equal already, so aegan added no rows", "outcome")
    if not len(data.selected):
        context.warn("No feature is selected, so nothing was resampled.")
        return Learned("aegan added no rows", "outcome")

    is_parent = _parents(minority, ~data.samples["synthetic"].to_numpy(), context.rng)
    parents, minority = data.take(is_parent), minority[is_parent]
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
        context.warn(f"The synthetic rows {doubt}. Compare with --method none.")

    values = {**quality._asdict(), "epochs": made.epochs, "gan_steps": made.gan_steps}
    table = pd.DataFrame([(name, values[name], text) for name, text in MEANINGS.items()])
    weights = made.weights[:number]
    return Learned(
        f"aegan added {number:,} synthetic {label!r} rows, with {quality.spread:.0%} of the real ones' "
        f"variance; trees tell the two apart with AUC {quality.classifier_auc:.2f}",
        "outcome",
        tables={"synthetic-quality": table.set_axis(["measure", "value", "meaning"], axis=1)},
        synthetic=Synthetic(parents.samples.index, sparse.csr_array(weights), _heaviest(weights, minority)),
    )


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


def _heaviest(weights: Floats, minority: Mask) -> Ints:
    """Each new row's minority parent of most weight."""
    return np.flatnonzero(minority)[weights[:, minority].argmax(axis=1)]
