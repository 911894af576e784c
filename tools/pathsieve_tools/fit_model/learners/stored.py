"""Read a fitted model's arrays, which may come from anyone's file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.errors import UserError


def damaged() -> UserError:
    return UserError("The fitted model in this file is damaged. Fit it again, or get a fresh copy.")


def checked(state: Mapping[str, Any], x: Floats, **shapes: str) -> list[Any]:
    """These entries, as finite arrays. A shape has a letter for each axis; `p` is the columns of `x`."""
    sizes = {"p": x.shape[1]}
    arrays = []
    for name, axes in shapes.items():
        array = np.asarray(state.get(name))
        if array.dtype.kind not in "if" or array.ndim != len(axes) or not np.isfinite(array).all():
            raise damaged()
        if any(sizes.setdefault(axis, size) != size for axis, size in zip(axes, array.shape, strict=True)):
            raise damaged()
        arrays.append(array)
    return arrays
