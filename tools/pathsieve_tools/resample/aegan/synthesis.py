"""AEGAN on arrays: new minority rows, each as an affine mix of the real rows.

A network's first and last layers only ever see the space that the rows span. So the networks work on
the rows' principal coordinates, and what they decode is a mix of the rows.
"""

from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Mask
from pathsieve.stats.gram import SINGLE_NOISE, principal_axes
from pathsieve_tools.resample.aegan.networks import generate_codes, train_autoencoder

_MOST_COORDINATES = 512
# Folds of one cohort then share one width, and with it the compiled training step.
_WIDTH_STEP = 128


class Synthesis(NamedTuple):
    weights: Floats
    """New rows by real rows. Each row sums to 1."""
    reconstructions: Floats
    """The minority's rows after encoding and decoding, as weights in the same way."""
    epochs: int
    gan_steps: int


def _principal_coordinates(rows: Floats) -> tuple[Floats, Floats]:
    """Coordinates of centred rows, of mean square 1, and the matrix that turns coordinates into weights."""
    squares, axes = principal_axes(rows.T, 4 * SINGLE_NOISE)
    left, singular, rank = axes.T, np.sqrt(squares), min(_MOST_COORDINATES, len(squares))
    padding = ((0, 0), (0, -rank % _WIDTH_STEP))
    left, singular = left[:, :rank] - left[:, :rank].mean(axis=0), singular[:rank]
    singular = singular * np.sqrt(len(rows) * (rank + padding[1][1])) / np.linalg.norm(singular)
    return np.pad(left * singular, padding).astype(np.float32), np.pad(left / singular, padding).T


def synthesize(rows: Floats, is_minority: Mask, number: int, rng: np.random.Generator) -> Synthesis:
    """Make `number` rows like the minority of `rows`, whose columns are scaled and centred."""
    coordinates, to_weights = _principal_coordinates(rows)
    minority = np.flatnonzero(is_minority)
    chances = np.where(is_minority, 1 / len(minority), 1 / (len(rows) - len(minority)))
    autoencoder, epochs = train_autoencoder(coordinates, chances, rng)
    codes = autoencoder.encode(coordinates[minority])
    new_codes, gan_steps = generate_codes(codes, number, rng)

    reconstructions = autoencoder.decode(codes) @ to_weights + 1 / len(rows)
    residuals = -reconstructions
    residuals[np.arange(len(minority)), minority] += 1
    # A decoder gives the mean of the rows that share a code. Noise with the covariance of what it
    # misses restores the rest of their spread, whose lack would let a model pick out the new rows.
    noise = rng.standard_normal((number, len(minority))) / np.sqrt(len(minority) - 1)
    weights = autoencoder.decode(new_codes) @ to_weights + noise @ (residuals - residuals.mean(axis=0))
    # Among thousands of genes a shift too small to see in any one would also give them away.
    weights += is_minority / len(minority) - weights.mean(axis=0)
    return Synthesis(weights, reconstructions, epochs, gan_steps)
