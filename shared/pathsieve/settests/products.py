"""Score tests of single products, on columns that a null model has whitened."""

import numpy as np

from pathsieve.base.arrays import Floats


def without(columns: Floats, directions: Floats) -> Floats:
    """Each column less its projection on the matching direction, unless that direction is only rounding."""
    lengths = np.square(directions).sum(axis=0)
    return columns - directions * ((columns * directions).sum(axis=0) / np.maximum(lengths, 1e-12))


def product_scores(
    products: Floats, residuals: Floats, dispersion: Floats | float = 1.0, rounding: Floats | float = 1e-12
) -> Floats:
    """Each product's z against a column of `residuals`: one for all, or one for each.

    The variance is the larger of the model's and the sandwich, so that outliers cannot make a finding.
    """
    terms = products * residuals
    variances = np.maximum(dispersion * np.square(products).sum(axis=0), np.square(terms).sum(axis=0))
    return terms.sum(axis=0) / np.sqrt(variances + rounding)
