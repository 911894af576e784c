"""Library sizes by the trimmed mean of M-values (Robinson and Oshlack 2010), and log counts per million.

Samples are rows. A gap takes no part, and a sample that is all gaps gets NaN.
"""

import numpy as np

from pathsieve.base.arrays import Floats, Mask

_TRIM_RATIOS, _TRIM_ABUNDANCES = 0.3, 0.05
_PRIOR_COUNT = 2


def expressed(counts: Floats, min_count: float, min_share: float) -> Mask:
    """The genes that reach `min_count`, at the median library's depth, in that share of the samples."""
    libraries = np.nansum(counts, axis=1)
    enough = counts >= (min_count * libraries / np.median(libraries))[:, None]
    return enough.sum(axis=0) >= min_share * len(counts) - 1e-9


def reference_row(counts: Floats) -> int:
    """The sample whose upper quartile is most ordinary, or the richest one if most counts are zero."""
    counts = np.nan_to_num(counts[:, (counts > 0).any(axis=0)], copy=False)
    quartiles = np.array([np.quantile(row, 0.75) / max(row.sum(), 1) for row in counts])
    if np.median(quartiles) == 0:
        return int(np.sqrt(counts).sum(axis=1).argmax())
    return int(np.abs(quartiles - quartiles.mean()).argmin())


def factors(counts: Floats, reference: Floats) -> Floats:
    """What each library's size is to be multiplied by, for its typical gene to equal the reference's."""
    return np.array([_factor(row, reference) for row in counts])


def log_cpm(counts: Floats, libraries: Floats, mean_library: float) -> Floats:
    """log2 counts per million, with a prior count that grows with the library, as in edgeR."""
    prior = _PRIOR_COUNT / mean_library
    values = counts / libraries[:, None]
    values += prior
    values *= 1e6 / (1 + 2 * prior)
    return np.log2(values, out=values)


def _factor(counts: Floats, reference: Floats) -> float:
    size, reference_size = np.nansum(counts), np.nansum(reference)
    both = np.flatnonzero((counts > 0) & (reference > 0))
    own, other = counts[both] / size, reference[both] / reference_size
    if not len(both):
        return 1.0 if size else np.nan
    ratios = np.log2(own / other)
    abundances = np.log2(own) + np.log2(other)
    kept = np.flatnonzero(_central(ratios, _TRIM_RATIOS) & _central(abundances, _TRIM_ABUNDANCES))
    own, other = own[kept], other[kept]
    variances = (1 - own) / (own * size) + (1 - other) / (other * reference_size)
    return float(2 ** np.average(ratios[kept], weights=1 / variances)) if variances.any() else 1.0


def _central(values: Floats, trim: float) -> Mask:
    """Whose mid-rank is left when this share is cut from each end, so that ties stay or go together."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    low, high = ordered[cut], ordered[-1 - cut]
    low_rank, high_rank = (
        (ordered.searchsorted(end) + ordered.searchsorted(end, "right") + 1) / 2 for end in (low, high)
    )
    above = values >= low if low_rank >= cut + 1 else values > low
    return above & (values <= high if high_rank <= len(values) - cut else values < high)
