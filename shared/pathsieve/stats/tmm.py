"""Library sizes by the trimmed mean of M-values (Robinson and Oshlack 2010), and log counts per million.

Samples come one at a time, so that a large cohort is never copied. A gap takes no part.
"""

from collections.abc import Iterable

import numpy as np

from pathsieve.base.arrays import Floats, Mask

_TRIM_RATIOS, _TRIM_ABUNDANCES = 0.3, 0.05
_PRIOR_COUNT = 2


def totals(samples: Iterable[Floats]) -> Floats:
    return np.array([np.nansum(counts) for counts in samples])


def expressed(samples: Iterable[Floats], libraries: Floats, min_count: float, min_share: float) -> Mask:
    """The genes that reach `min_count`, at the median library's depth, in that share of the samples."""
    cutoffs = min_count * libraries / np.median(libraries)
    times = sum(counts >= cutoff for counts, cutoff in zip(samples, cutoffs, strict=True))
    return np.asarray(times) >= max(min_share * len(libraries) - 1e-9, 0)


def choose_reference(samples: Iterable[Floats]) -> int:
    """The sample whose upper quartile is most ordinary, or the richest one if most counts are zero.

    Genes that no sample has must have been left out.
    """
    quartiles, richness = np.transpose(
        [
            (np.quantile(counts, 0.75) / max(counts.sum(), 1), np.sqrt(counts).sum())
            for counts in (np.fmax(each, 0) for each in samples)
        ]
    )
    return int(
        richness.argmax() if np.median(quartiles) == 0 else np.abs(quartiles - quartiles.mean()).argmin()
    )


def factors(samples: Iterable[Floats], reference: Floats) -> Floats:
    """What each library's size is to be multiplied by, for its typical gene to equal the reference's."""
    return np.array([_factor(counts, reference) for counts in samples])


def to_log_cpm(counts: Floats, libraries: Floats, mean_library: float) -> Floats:
    """In place: log2 counts per million, with a prior count that grows with the library, as in edgeR."""
    prior = _PRIOR_COUNT / mean_library
    counts /= libraries[:, None]
    counts += prior
    counts *= 1e6 / (1 + 2 * prior)
    return np.log2(counts, out=counts)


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
