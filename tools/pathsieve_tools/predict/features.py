"""Line a new cohort's features up with those that a chain was trained on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Ints, Mask
from pathsieve.data import Dataset, Matrix, profiles
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples

_OTHER_STRAND = {"A": "T", "C": "G", "G": "C", "T": "A"}
_FILL_HINT = "or pass --missing fill to use their training means"


def matched(
    cohort: Dataset, fitted: Dataset, needed: set[str], fill: bool, imputes: bool, context: Context
) -> tuple[Matrix, pd.DataFrame]:
    """Values and a feature table in the training order. Absent features read as their training means."""
    profile = fitted.tables[profiles.FEATURES]
    names, means = pd.Index(profile["feature"]).rename(None), profile["mean"].to_numpy()
    source = cohort.features.index.get_indexer(names)
    is_needed = names.isin(needed)
    genotypes = "counted_allele" in profile
    if genotypes != cohort.matrix.holds_genotypes and is_needed.any():
        raise UserError(
            f"The model was fitted on {'genotypes' if genotypes else 'expression'}, and this cohort is not."
        )
    swapped = np.zeros(len(names), bool)
    if genotypes and (source >= 0).any():
        swapped, foreign = _alleles(profile, cohort.features, source)
        if (foreign & is_needed).any():
            context.warn(
                "These variants have other alleles than in training, and count as missing: "
                f"{examples(names[foreign & is_needed])}."
            )
        source[foreign] = -1
        if swapped.any():
            context.say(f"recounted {swapped.sum():,} variants whose other allele was counted")
    _require_present(names[is_needed], names[is_needed & (source < 0)], cohort, fill, context)

    present = source >= 0
    values = np.empty((len(cohort.samples), len(names)), np.int8 if genotypes else float)
    values[:, ~present] = -1 if genotypes else means[~present]
    values[:, present] = cohort.matrix.stored(source[present])
    values[:, swapped] = np.where(values[:, swapped] < 0, -1, 2 - values[:, swapped])
    gaps = (values < 0 if genotypes else np.isnan(values)).any(axis=0) & present
    imputes = imputes or fitted.matrix.fill is not None or "no_gaps" in fitted.has
    if (gaps & is_needed).any() and not (fill or imputes):
        raise UserError(
            f"Some samples have no value for {examples(names[gaps & is_needed])}, and the model's recipe has "
            f"no `impute`. Refit with it, {_FILL_HINT}."
        )
    matrix = Matrix.of(values)
    if genotypes:
        matrix = replace(matrix, fill=means)
    elif not imputes:
        np.copyto(values, means, where=np.isnan(values))
    annotations = cohort.features.reindex(names)
    return matrix, annotations.assign(eligible=True, candidate=True, selected=True)


def check_scale(cohort: Dataset, fitted: Dataset, context: Context) -> None:
    """Warn when the typical feature is far from its training mean, or much wider or narrower."""
    if cohort.matrix.holds_genotypes or "ranks" in fitted.has:
        return
    old = fitted.tables[profiles.FEATURES]
    new = profiles.profile_tables(replace(cohort, design=replace(cohort.design, covariates=())))[
        profiles.FEATURES
    ]
    both = new.merge(old[old["sd"] > 0], on="feature", suffixes=("", "_old"))
    if both.empty:
        return
    shift = ((both["mean"] - both["mean_old"]).abs() / both["sd_old"]).median()
    stretch = (both["sd"] / both["sd_old"]).median() if len(cohort.samples) >= 10 else 1
    if shift > 1.5 + 1 / len(cohort.samples) or not 0.4 < stretch < 2.5:
        context.warn(
            f"This cohort is on another scale: its typical feature has mean {both['mean'].median():.3g} "
            "and SD "
            f"{both['sd'].median():.3g}, against {both['mean_old'].median():.3g} and "
            f"{both['sd_old'].median():.3g} "
            "in training. The predictions are not to be trusted. Process both cohorts alike, or refit with "
            "`normalize --method rank`."
        )


def _require_present(
    needed: pd.Index, absent: pd.Index, cohort: Dataset, fill: bool, context: Context
) -> None:
    if absent.empty:
        return
    lack = f"The cohort lacks {len(absent):,} of the model's {len(needed):,} features: {examples(absent)}."
    if len(absent) == len(needed):
        raise UserError(
            f"{lack} Its own are named like {examples(cohort.features.index[:3])}. Use the same identifiers."
        )
    if not fill:
        raise UserError(f"{lack} Add them, {_FILL_HINT}.")
    context.warn(f"{lack} They are filled with their training means.")


def _alleles(profile: pd.DataFrame, features: pd.DataFrame, source: Ints) -> tuple[Mask, Mask]:
    """Which variants count the other allele, and which have alleles that cannot be reconciled."""

    def pair(table: pd.DataFrame) -> list[pd.Series]:
        return [
            table[name].fillna("").str.upper().reset_index(drop=True)
            for name in ("counted_allele", "other_allele")
        ]

    def agree(first: pd.Series, second: pd.Series) -> tuple[Mask, Mask]:
        """Both alleles match where known; and whether at least one is known on both sides."""
        known = [(a != "") & (b != "") for a, b in ((counted, first), (other, second))]
        equal = (~known[0] | (counted == first)) & (~known[1] | (other == second))
        return equal.to_numpy(), (known[0] | known[1]).to_numpy()

    counted, other = pair(profile)
    new = pair(features.iloc[source])
    flipped = [allele.map(_OTHER_STRAND).fillna("?") for allele in new]
    fully_known = ((counted != "") & (other != "")).to_numpy()
    same, compared = agree(*new)
    opposite, opposite_compared = agree(*reversed(new))
    same = same & (compared | ~(opposite & opposite_compared))
    swapped = ~same & opposite
    # Only a pair that fits neither way is tried on the other strand, so A/T and C/G are never flipped.
    unsettled = ~same & ~opposite & fully_known
    same |= unsettled & agree(*flipped)[0]
    swapped |= unsettled & agree(*reversed(flipped))[0]
    return swapped & (source >= 0), ~same & ~swapped & (source >= 0)
