"""Line a new cohort's features up with those that a chain was trained on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.context import Context
from pathsieve.data import Dataset, Matrix, gene_names
from pathsieve.errors import UserError, examples
from pathsieve.genetics import alleles

_FILL_HINT = "or pass --missing fill to use typical training values"


@dataclass(frozen=True, eq=False)
class Matched:
    """A cohort's values in the order of the training's features."""

    matrix: Matrix  # with a gap wherever the cohort has no value
    source: Ints  # each feature's column in the cohort; -1 if it has none
    absent: Mask  # not in the cohort, or blank throughout
    alleles: alleles.Alignment | None = None


def matched(cohort: Dataset, trained: pd.DataFrame) -> Matched:
    """`trained` has a row for each of the training's features, under its name."""
    genotypes = "counted_allele" in trained
    if genotypes != cohort.matrix.holds_genotypes:
        raise UserError(
            f"The model was fitted on {'genotypes' if genotypes else 'expression'}, and this cohort is not."
        )
    found = alleles.align(trained, cohort.features) if genotypes else None
    if found:
        source = found.source
        matrix = Matrix.of(found.recount(cohort.matrix.stored(source[source >= 0])), variants=True)
    else:
        source = gene_names.places_of(trained, cohort.features)
        values = np.full((len(cohort.samples), len(trained)), np.nan)
        values[:, source >= 0] = cohort.matrix.read(source[source >= 0])
        matrix = Matrix.of(values)
    # In a few samples, or where training had many gaps too, a blank feature may be mere gaps.
    by_chance = (1 - np.minimum(_measured(trained), 0.9)) ** len(cohort.samples) > 0.005
    return Matched(matrix, source, (source < 0) | (_gaps(matrix).all(axis=0) & ~by_chance), found)


def require_present(
    match: Matched, trained: pd.DataFrame, needed: Mask, cohort: Dataset, fill: bool, context: Context
) -> None:
    if match.alleles:
        for note in match.alleles.notes(trained.index, needed):
            context.warn(note)
        if match.alleles.is_reversed:
            context.say("read the cohort's variants from the other strand")
    lacking = needed & match.absent
    if not lacking.any():
        return
    lack = (
        f"The cohort lacks {lacking.sum():,} of the model's {needed.sum():,} features: "
        f"{examples(trained.index[lacking])}."
    )
    if blank := (lacking & (match.source >= 0)).sum():
        lack += f" {blank:,} of them are there, but blank in every sample."
    if not match.alleles and (unclear := (lacking & gene_names.identified(trained).ambiguous).sum()):
        lack += f" {unclear:,} of them have ambiguous names."
    if (lacking == needed).all():
        own = f" Its own are named like {examples(cohort.features.index[:3])}. Use the same identifiers."
        raise UserError(lack if blank else lack + own)
    if not fill:
        raise UserError(f"{lack} Add them, {_FILL_HINT}. `run --validate` trains on shared features only.")
    context.warn(f"{lack} They are filled with typical training values.")


def blank_samples(match: Matched, trained: pd.DataFrame, needed: Mask, assays: dict[str, Ints]) -> Mask:
    """Those that, in every assay, have under half as many of the needed values as training samples had."""
    known, usual = ~_gaps(match.matrix), _measured(trained)
    counted = [columns[(needed & ~match.absent)[columns]] for columns in assays.values()]
    sparse = [known[:, each].sum(axis=1) < usual[each].sum() / 2 for each in counted if len(each)]
    return np.all(sparse, axis=0) if sparse else np.zeros(len(known), bool)


def require_complete(match: Matched, trained: pd.DataFrame, needed: Mask) -> None:
    if (gappy := _gaps(match.matrix).any(axis=0) & needed & ~match.absent).any():
        raise UserError(
            f"Some samples have no value for {examples(trained.index[gappy])}, and the model's recipe has "
            f"no `impute`. Refit with it, {_FILL_HINT}."
        )


def _gaps(matrix: Matrix) -> Mask:
    return ~(matrix.values >= 0) if matrix.holds_genotypes else np.isnan(matrix.values)


def _measured(trained: pd.DataFrame) -> Floats:
    return trained["measured"].to_numpy() if "measured" in trained else np.ones(len(trained))
