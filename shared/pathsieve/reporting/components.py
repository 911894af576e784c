"""Where samples lie in their first two principal components, for a picture."""

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data.matrix import Matrix
from pathsieve.stats.gram import principal_axes
from pathsieve.stats.scaling import mean_filled, standardized

_MOST_FEATURES = 2000


def first_components(matrix: Matrix, columns: Ints) -> tuple[Floats, Floats] | None:
    """Every row's place on the axes of the real rows, and their shares of the variance; None without two.

    An even spread of the features gives the same picture as all of them.
    """
    real = len(matrix.rows)
    if real < 3 or len(columns) < 2:
        return None
    values = standardized(mean_filled(matrix.read(columns[:: len(columns) // _MOST_FEATURES + 1])), real)
    squares, axes = principal_axes(values[:real])
    return (values @ axes[:2].T, squares[:2] / squares.sum()) if len(squares) > 1 else None
