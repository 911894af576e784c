"""From an assay's raw counts to log counts per million, by a rule learned on some samples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data.dataset import Dataset
from pathsieve.errors import UserError, examples
from pathsieve.stats import tmm

_ROWS_FOR_AVERAGE = 30


def learn_log_cpm(
    data: Dataset, columns: Ints, min_count: float = 10, min_share: float = 0.1
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rule, and apart from it the reference, which holds patients' own values.

    The rule has the average sample for a reference, to fall back on when those are withheld.
    """
    values, rows = data.matrix.values, data.matrix.rows
    require_countable((values[row, columns] for row in rows), data, columns, "tmm")
    libraries = tmm.totals(values[row, columns] for row in rows)
    rows, libraries = rows[libraries > 0], libraries[libraries > 0]  # the others lack the assay

    def samples(genes: Ints, among: Ints = rows) -> Iterator[Floats]:
        return (values[row].take(genes) for row in among)

    expressed = tmm.expressed(samples(columns), libraries, min_count, min_share) if len(rows) else np.False_
    if not expressed.any():
        raise UserError(
            f"No gene has {min_count:g} reads in {min_share:.0%} of the samples. "
            "Lower --min-count or --min-share."
        )
    genes = columns[expressed]
    is_read = np.asarray(sum(counts > 0 for counts in samples(genes))) > 0
    reference = values[rows[tmm.choose_reference(samples(genes[is_read]))], genes]
    factors = tmm.factors(samples(genes), reference)
    typical = _geometric_mean(factors)
    sizes = tmm.totals(samples(genes)) * factors / typical
    shares = sum(
        np.fmax(counts, 0) / size for counts, size in zip(samples(genes), sizes, strict=True) if size > 0
    )
    average = np.asarray(shares) * (np.nanmean(sizes) / len(rows))
    some = slice(None, None, len(rows) // _ROWS_FOR_AVERAGE + 1)
    by_average = typical * _geometric_mean(tmm.factors(samples(genes, rows[some]), average) / factors[some])
    rule = {
        "expressed": expressed,
        "mean_library": float(np.nanmean(sizes)),
        "reference": {"counts": average, "typical_factor": by_average},
    }
    known = {"digests": _digests(samples(genes)), "factors": factors}  # these rows are rescaled next
    return rule, {"counts": reference, "typical_factor": typical, **known}


def library_sizes(
    counts: Floats, rule: Mapping[str, Any], reference: Mapping[str, Any] | None
) -> tuple[Floats, Floats]:
    """Each sample's reads of the expressed genes, and its TMM factor; NaN for one that lacks the assay."""
    reference, genes = reference or rule["reference"], np.flatnonzero(rule["expressed"])
    known = dict(zip(reference.get("digests", ()), reference.get("factors", ()), strict=True))
    factors = np.array([known.get(digest, np.nan) for digest in _digests(row.take(genes) for row in counts)])
    new = np.flatnonzero(np.isnan(factors))
    factors[new] = tmm.factors((counts[row].take(genes) for row in new), reference["counts"])
    return tmm.totals(row.take(genes) for row in counts), factors / reference["typical_factor"]


def require_countable(samples: Iterable[Floats], data: Dataset, columns: Ints | slice, method: str) -> None:
    """`samples` are the dataset's rows of these columns."""
    empty = []
    for name, values in zip(data.samples.index, samples, strict=False):
        if np.fmin.reduce(values) < 0:
            negative = examples(data.features.index[columns][values < 0], 3)
            raise UserError(
                f"{method} needs values of 0 or more, and {negative} have negative ones. These data are "
                "probably normalised already: leave this step out."
            )
        if method != "log2" and np.fmax.reduce(values) == 0:
            empty.append(name)
    if empty:
        raise UserError(f"The samples {examples(empty)} have no counts. Remove them.")


def _digests(samples: Iterable[Floats]) -> NDArray[np.uint64]:
    return np.array([xxh3_64_intdigest(counts.tobytes()) for counts in samples], np.uint64)


def _geometric_mean(values: Floats) -> float:
    return float(np.exp(np.nanmean(np.log(values))))
