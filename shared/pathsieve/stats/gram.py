"""Axes and factors of a table, by way of a Gram matrix."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from pathsieve.base.arrays import Floats

# A direction with less than this share of the largest square is rounding error.
DOUBLE_NOISE, SINGLE_NOISE = 1e-10, 1e-6


def gram_of(blocks: Iterable[Floats], rows: int, dtype: DTypeLike = np.float32) -> Floats:
    """The lower triangle of `x @ x.T`, where `x` is the blocks side by side."""
    gram = np.zeros((rows, rows), dtype, order="F")
    add = get_blas_funcs("syrk", dtype=dtype)
    for block in blocks:
        if block.size:
            gram = add(1.0, block.T, beta=1.0, c=gram, trans=1, lower=1, overwrite_c=1)
    return gram


def eigenpairs(gram: Floats, noise: float = DOUBLE_NOISE) -> tuple[Floats, Floats]:
    """Eigenvalues above the noise, largest first, and their vectors in columns. Reads the lower triangle."""
    values, vectors = np.linalg.eigh(gram.astype(np.float64, copy=False))
    kept = np.flatnonzero(values > noise * values.max(initial=1.0))[::-1]
    return values[kept], vectors[:, kept]


def principal_axes(x: Floats, noise: float = DOUBLE_NOISE) -> tuple[Floats, Floats]:
    """The `eigenpairs` of `x.T @ x`, with the vectors in rows, from the smaller Gram matrix."""
    is_wide = x.shape[1] > len(x)
    squares, vectors = eigenpairs(x @ x.T if is_wide else x.T @ x, noise)
    return squares, (vectors / np.sqrt(squares)).T @ x if is_wide else np.ascontiguousarray(vectors.T)


def gram_factor(gram: Floats, noise: float = SINGLE_NOISE) -> Floats:
    """The fewest coordinates that give the rows these inner products. Overwrites `gram`."""
    pivoted_cholesky = get_lapack_funcs("pstrf", dtype=gram.dtype)
    factor, pivots, rank, _ = pivoted_cholesky(gram, noise * gram.diagonal().max(), lower=1, overwrite_a=1)
    return np.tril(factor[:, :rank])[np.argsort(pivots)]
