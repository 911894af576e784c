"""Columns' means and spreads, where some values are missing."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints


def present_moments(values: Floats) -> tuple[Ints, Floats, Floats]:
    """Each column's number of values, their mean, and their SD with that number as divisor; 0 if none."""
    gaps = np.isnan(values)
    count = len(values) - gaps.sum(axis=0)
    filled = np.where(gaps, 0, values)
    mean = filled.sum(axis=0) / np.maximum(count, 1)
    filled -= mean
    filled[gaps] = 0
    sd = np.sqrt(np.einsum("ij,ij->j", filled, filled) / np.maximum(count, 1))
    return count, mean, np.where(sd > 1e-10 * np.abs(mean), sd, 0)
