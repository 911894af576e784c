"""Two tests of whole gene sets, for thousands at once: genes that move either way, and sets that stand out.

Both take each gene's values with the covariates removed, as the rows of `whitened`, and the outcome's
`residuals` in the same coordinates, with variance 1.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.settests.mixture import log_tail
from pathsieve.settests.statistics import mixture_weights
from pathsieve.stats.membership import membership

_LARGEST_DECOMPOSED = 48
_LEADING = 12
_VALUES_AT_ONCE = 2**22


def mixed_log_p(
    whitened: Floats, residuals: Floats, sets: Sequence[Ints], *, estimated_variance: bool, threads: int = 1
) -> Floats:
    """The variance-component test of each set, on the sum of its genes' squared scores (Wu et al. 2011)."""
    squares = np.square(whitened @ residuals.astype(whitened.dtype), dtype=float)
    freedom = residuals @ residuals

    def test(members: Ints) -> float:
        rows = whitened[members]
        eigenvalues = _spectrum(rows @ rows.T if len(rows) <= len(residuals) else rows.T @ rows)
        statistic, mean = squares[members].sum(), eigenvalues.sum()
        if estimated_variance and mean:
            # Residuals of a fixed length vary less than the mixture says, the more so the larger the set.
            kept = (freedom - mean**2 / (eigenvalues @ eigenvalues)) / (freedom + 2)
            statistic = mean + (statistic - mean) / np.sqrt(np.maximum(kept, 0.01))
        return log_tail(eigenvalues, np.array([statistic]))[0]

    batches = np.array_split(np.arange(len(sets)), 4 * threads)
    return np.concatenate(thread_map(lambda batch: [test(sets[i]) for i in batch.tolist()], batches, threads))


def _spectrum(gram: Floats) -> Floats:
    """The eigenvalues; of a large matrix, the leading ones, which rule the tail, and stand-ins for the rest.

    The stand-ins are equal but for one, and keep the sum and the sum of squares (Lumley et al. 2018).
    """
    if len(gram) <= _LARGEST_DECOMPOSED:
        return mixture_weights(gram)
    total, squares = float(np.trace(gram)), float(np.vdot(gram, gram))
    basis = gram[:, np.linspace(0, len(gram) - 1, _LEADING).astype(int)]
    for _ in range(2):
        basis = np.linalg.qr(gram @ basis)[0]
    leading = mixture_weights(basis.T @ gram @ basis)
    rest, rest_squares = total - float(leading.sum()), squares - float(leading @ leading)
    if rest <= 1e-4 * total or rest_squares <= 1e-6 * squares:
        return mixture_weights(gram)
    count, odd = divmod(rest, size := min(rest_squares / rest, rest))
    return np.concatenate([leading, np.full(int(count), size), [odd]])


def competitive_t(whitened: Floats, residuals: Floats, sets: Sequence[Ints], z: Floats) -> Floats:
    """Student's t for the mean `z` of each set's genes against the others' (after Wu and Smyth 2012).

    The variance allows for the genes' correlation within the set, outside it, and between the two.
    """
    along = (residuals / np.linalg.norm(residuals)).astype(whitened.dtype)
    shares, lengths = whitened @ along, np.vecdot(whitened, whitened)
    scales = 1 / np.sqrt(np.maximum(lengths - shares**2, 1e-4 * lengths))
    centre = scales @ whitened / len(z)
    centre -= (centre @ along) * along
    members = membership(sets, len(z))
    weighted, step = members @ sparse.diags_array(scales), max(_VALUES_AT_ONCE // len(along), 1)

    sizes = np.diff(members.indptr)
    others = np.where(sizes < len(z) - 1, len(z) - sizes, np.nan)
    distances = np.empty(len(sets))
    for start in range(0, len(sets), step):
        part = slice(start, start + step)
        gaps = weighted[part] @ whitened / sizes[part, None].astype(whitened.dtype) - centre
        distances[part] = np.vecdot(gaps, gaps) - np.square(gaps @ along)
    correlated = distances * (len(z) / others) ** 2 / max(1 - centre @ centre, 1e-6)

    independent, deviations = 1 / sizes + 1 / others, z - z.mean()
    differences = members @ deviations * independent
    pooled = (deviations @ deviations - differences**2 / independent) / max(len(z) - 2, 1)
    return differences / np.sqrt(np.maximum(pooled, 1e-12) * np.maximum(correlated, independent))
