"""Put the samples of several files together."""

from dataclasses import replace
from itertools import permutations
from pathlib import PurePath

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.names import sample_of_file
from pathsieve.readers.table import check_cells
from pathsieve.readers.text import Warn

SOURCE_COLUMN = "source_file"
_FEWEST_VALUES = 10
_LARGEST_LOGARITHM = 35


def pooled_files(assays: list[Assay], warn: Warn) -> Assay:
    """As `side_by_side`, for files that may come from anywhere, and so must be shown to be alike."""
    if len(assays) == 1:
        return assays[0]
    places = _distinct_parts([assay.source for assay in assays])
    first = assays[0]
    if all(assay.measure for assay in assays):
        for assay in (assay for assay in assays if assay.measure.casefold() != first.measure.casefold()):
            raise UserError(
                f"{assay.source} holds {assay.measure!r}, and {first.source} holds {first.measure!r}. "
                "Give files from one program, or name a measure that all have with --measure."
            )
        if len({assay.samples.index[0] for assay in assays}) < len(assays):  # as in lib01/quant.sf
            assays = [
                replace(assay, samples=names_only([sample_of_file(place)]))
                for assay, place in zip(assays, places, strict=True)
            ]
    elif all(assay.samples.index.equals(first.samples.index) for assay in assays):
        raise UserError(
            f"Every file has the columns {examples(first.samples.index, 3)}. If these are measures of one "
            "sample, name one with --measure. If they are samples, give the further files to --assay."
        )
    elif any(len(assay.samples) > 1 for assay in assays):
        assays = [
            replace(assay, samples=assay.samples.assign(**{SOURCE_COLUMN: place}).astype(object))
            for assay, place in zip(assays, places, strict=True)
        ]
    pooled = side_by_side(assays, warn)
    ends = np.cumsum([len(assay.samples) for assay in assays])
    _require_one_scale([assay.source for assay in assays], np.split(pooled.values, ends[:-1]))
    if any(assay.extras for assay in assays):
        warn("Of several AnnData files, only the values and the tables of samples and genes are kept.")
    return replace(pooled, extras=None)


def _distinct_parts(paths: list[str]) -> list[str]:
    """Each path without the folders, or the file name, that all of them share."""
    parts = [list(PurePath(path).parts) for path in paths]
    for end in (0, -1):
        while min(map(len, parts)) > 1 and len({own[end] for own in parts}) == 1:
            for own in parts:
                del own[end]
    return ["/".join(own) for own in parts]


def _require_one_scale(sources: list[str], blocks: list[Floats]) -> None:
    """A shift between studies is left for `normalize --method batch`. Another unit is beyond it."""
    samples = (block[:: len(block) // 20 + 1, :: block.shape[1] // 5000 + 1] for block in blocks)
    filled = {source: values[~np.isnan(values)] for source, values in zip(sources, samples, strict=True)}
    files = [(source, values) for source, values in filled.items() if len(values) >= _FEWEST_VALUES]
    for other in files[1:]:
        for (source, values), (other_source, other_values) in permutations([files[0], other]):
            if words := _unlike(values, other_values):
                raise UserError(
                    f"The files are on different scales: {source} holds {words[0]} ({_span(values)}), and "
                    f"{other_source} holds {words[1]} ({_span(other_values)}). Give files in one unit, or "
                    "import each by itself and test one on the other with `run --validate`."
                )


def _unlike(one: Floats, other: Floats) -> tuple[str, str] | None:
    """Words for two sets of values, if they differ in this direction."""
    top, other_top = (np.quantile(np.abs(values), 0.999) for values in (one, other))
    whole, other_whole = ((values % 1 == 0).sum() - (values == 0).sum() for values in (one, other))
    if top < _LARGEST_LOGARITHM and other_top > 3 * _LARGEST_LOGARITHM and whole < np.count_nonzero(one):
        return "logarithms", "unlogged values"
    if whole == np.count_nonzero(one) > 0 and other_whole < 0.05 * np.count_nonzero(other):
        return "counts", "fractions, such as TPM or logarithms"
    if (one < 0).mean() > 0.25 and (other < 0).mean() < 0.01 and (other > 0).mean() > 0.25:
        return "centred values or ratios", "amounts"
    # Logarithms to the base 10 spread 3.3 times less than those to the base 2.
    ratio = 2.5 if other_top < _LARGEST_LOGARITHM else 1000
    spread, other_spread = (np.ptp(np.quantile(values, [0.05, 0.95])) for values in (one, other))
    if other_spread > ratio * spread > 0 and other_top > ratio * top:
        return "values with a narrow spread", "values with a wide one"
    return None


def _span(values: Floats) -> str:
    return f"from {values.min():.4g} to {values.max():.6g}"


def side_by_side(assays: list[Assay], warn: Warn) -> Assay:
    """Put the samples of several tables together, on the features that all of them have."""
    first = assays[0]
    if len(assays) == 1:
        return first
    samples = pd.concat([assay.samples for assay in assays]).fillna("")
    check_cells(len(samples), len(first.features), first.source)
    if all(assay.features.index.equals(first.features.index) for assay in assays):
        return replace(first, values=np.vstack([assay.values for assay in assays]), samples=samples)
    shared = every = first.features.index
    for assay in assays:
        if not assay.features.index.is_unique:
            raise UserError(
                f"{assay.source} repeats feature names and lists other features than the files beside it. "
                "Give files with the same rows."
            )
        shared, every = shared.intersection(assay.features.index), every.union(assay.features.index)
        if shared.empty:
            raise UserError(
                f"{assay.source} shares no feature with the samples before it: it has "
                f"{examples(assay.features.index, 3)}, they have {examples(first.features.index, 3)}. "
                "Import one platform at a time."
            )
    if len(lost := every.difference(shared)):
        warn(f"Dropped {len(lost):,} features that only some of the files have: {examples(lost, 3)}.")
    values = np.vstack([assay.values[:, assay.features.index.get_indexer(shared)] for assay in assays])
    return replace(first, values=values, samples=samples, features=first.features.loc[shared])
