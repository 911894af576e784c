"""Stand in for the eigendecomposition of a large X'X, from a few products with X."""

import numpy as np

from pathsieve.base.arrays import Floats

_PROBES = 7
_STEPS = 24


def sketch_spectrum(x: Floats, vector: Floats) -> tuple[Floats, Floats, Floats]:
    """Values, vectors as columns, and counts, for smooth functions f of A = x'x.

    `f(A) @ vector` is about `vectors @ (f(values) * (vectors.T @ vector))`, and the trace of `f(A)` is
    about `counts @ f(values)`, by stochastic Lanczos quadrature (Ubaru, Chen and Saad 2017).
    """
    width = x.shape[1]
    # The same probes at every call, or an iteration that uses the sketch would never settle.
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, width))
    bases, images = np.zeros((2, 1 + _PROBES, _STEPS, width))
    single, latest = x.astype(np.float32), np.vstack([vector, probes])
    for step in range(_STEPS):
        for _ in range(2):  # one pass leaves rounding errors that grow
            latest = latest - (latest[:, None] @ bases.transpose(0, 2, 1) @ bases)[:, 0]
            latest /= np.maximum(np.linalg.norm(latest, axis=1, keepdims=True), 1e-300)
        bases[:, step] = latest
        images[:, step] = (single @ latest.T.astype(np.float32)).T @ single
        latest = images[:, step]
    values, turns = np.linalg.eigh(bases @ images.transpose(0, 2, 1))
    counts = turns[:, 0] ** 2 * width / _PROBES
    counts[0] = 0.0
    vectors = np.zeros((width, values.size))
    vectors[:, :_STEPS] = bases[0].T @ turns[0]
    return values.ravel(), vectors, counts.ravel()
