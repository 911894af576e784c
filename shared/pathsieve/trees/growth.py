"""Grow CART trees by least squares, which on a 0/1 outcome is the Gini rule.

Columns are ranked once for all trees. A node then sorts its rows by setting one bit for each rank
and reading the bits back in order, which takes linear time and still tries every cut.
"""

from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel
from pathsieve.trees.ensemble import LEAF, Trees

_RANKED_AT_ONCE = 1024


@dataclass(frozen=True)
class Columns:
    """A matrix laid out for growing trees: features x rows. Trees that cut at random need no ranks."""

    values: Floats
    ranks: Ints

    @classmethod
    def of(cls, x: Floats, *, random_cuts: bool = False) -> "Columns":
        values = np.ascontiguousarray(x.T, np.float32)
        rank_type = np.promote_types(np.uint16, np.min_scalar_type(len(x)))
        ranks = np.zeros((0 if random_cuts else len(values), len(x)), rank_type)
        for start in range(0, len(ranks), _RANKED_AT_ONCE):
            block = slice(start, start + _RANKED_AT_ONCE)
            _rank(values[block], values[block].argsort(axis=1), ranks[block])
        return cls(values, ranks)


def grow(
    columns: Columns,
    y: Floats,
    copies: Ints,
    rng: np.random.Generator,
    *,
    tried: int,
    min_leaf: int = 1,
    max_depth: int | None = None,
) -> Trees:
    """Grow one tree for each row of `copies`, which says how often each sample enters that tree.

    Each node takes the best cut among `tried` features drawn at random.
    """
    y, copies = np.ascontiguousarray(y, np.float64), np.ascontiguousarray(copies, np.int64)
    depth = len(y) if max_depth is None else max_depth
    return Trees(*_grow(columns.values, columns.ranks, y, copies, rng, tried, min_leaf, depth))


@kernel
def _rank(values: Floats, order: Ints, ranks: Ints) -> None:
    for column in range(len(values)):
        rank = 0
        for place in range(1, values.shape[1]):
            row = order[column, place]
            rank += values[column, row] > values[column, order[column, place - 1]]
            ranks[column, row] = rank


@kernel
def _best_cut(
    ranks: Ints, rows: Ints, mass: Floats, total: float, min_leaf: int, best: float, sums: Floats, seen: Ints
) -> tuple[float, int]:
    """The gain and the last rank on the left of the best cut, or rank -1 if none gains more than `best`.

    `mass` holds each row's weight and weighted deviation from the node's mean. `sums` and `seen` are
    work space, zero before and after.
    """
    for place in range(len(rows)):
        rank = np.uint64(ranks[rows[place]])
        sums[rank, 0] += mass[place, 0]
        sums[rank, 1] += mass[place, 1]
        seen[rank >> np.uint64(6)] |= np.uint64(1) << (rank & np.uint64(63))
    weight, deviation, cut = 0.0, 0.0, -1
    for word in range(len(seen)):
        bits = seen[word]
        seen[word] = 0
        while bits:
            rank = np.uint64(64 * word) + trailing_zeros(bits)  # type: ignore[call-arg]
            bits &= bits - np.uint64(1)
            weight += sums[rank, 0]
            deviation += sums[rank, 1]
            sums[rank, 0] = sums[rank, 1] = 0.0
            balance = weight * (total - weight)
            if deviation * deviation > best * balance and min_leaf <= weight <= total - min_leaf:
                best, cut = deviation * deviation / balance, np.int64(rank)
    return best, cut


@kernel
def _midpoint(values: Floats, ranks: Ints, rows: Ints, cut: int) -> float:
    below, above = -np.inf, np.inf
    for row in rows:
        if ranks[row] <= cut:
            below = max(below, values[row])
        else:
            above = min(above, values[row])
    return (below + above) / 2


@kernel
def _random_cut(
    values: Floats, rows: Ints, mass: Floats, total: float, min_leaf: int, share: float
) -> tuple[float, float]:
    """The gain (-1 if a side is too small) and the threshold of a cut at `share` of the node's range."""
    low = high = values[rows[0]]
    for row in rows:
        low, high = min(low, values[row]), max(high, values[row])
    threshold = low + share * (high - low)
    weight, deviation = 0.0, 0.0
    for place in range(len(rows)):
        is_left = values[rows[place]] <= threshold
        weight += is_left * mass[place, 0]
        deviation += is_left * mass[place, 1]
    if not min_leaf <= weight <= total - min_leaf:
        return -1.0, threshold
    return deviation * deviation / (weight * (total - weight)), threshold


@kernel
def _weigh(y: Floats, copies: Ints, rows: Ints, mass: Floats) -> tuple[float, float, bool]:
    """Fill `mass`; give the node's weight and mean, and whether its outcomes differ."""
    total, mean, mixed = 0.0, 0.0, False
    for row in rows:
        total += copies[row]
        mean += copies[row] * y[row]
        mixed |= y[row] != y[rows[0]]
    mean /= total
    for place, row in enumerate(rows):
        mass[place, 0] = copies[row]
        mass[place, 1] = copies[row] * (y[row] - mean)
    return total, mean, mixed


@kernel
def _partition(values: Floats, rows: Ints, threshold: float) -> int:
    n_left = 0
    for place in range(len(rows)):
        row = rows[place]
        if values[row] <= threshold:
            rows[place], rows[n_left] = rows[n_left], row
            n_left += 1
    return n_left


@kernel
def _grow(
    values: Floats,
    ranks: Ints,
    y: Floats,
    copies: Ints,
    rng: np.random.Generator,
    tried: int,
    min_leaf: int,
    max_depth: int,
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    n_features, n = values.shape
    capacity = 2 * n * len(copies)
    roots, value, gains = np.empty(len(copies), np.int32), np.empty(capacity), np.zeros(capacity)
    feature, left = np.full(capacity, LEAF, np.int32), np.zeros(capacity, np.int32)
    mass, sums, seen = np.empty((n, 2)), np.zeros((n, 2)), np.zeros(n // 64 + 1, np.uint64)
    shuffled = np.arange(n_features)
    size = 0
    for tree in range(len(copies)):
        in_bag = np.flatnonzero(copies[tree]).astype(np.uint32)
        roots[tree] = size
        waiting = [(size, 0, len(in_bag), 0)]
        size += 1
        while waiting:
            node, start, stop, depth = waiting.pop()
            rows = in_bag[start:stop]
            total, value[node], mixed = _weigh(y, copies[tree], rows, mass)
            if not mixed or depth == max_depth or total < 2 * min_leaf:
                continue
            best, chosen, cut, threshold = -1.0, LEAF, -1, 0.0
            for drawn in range(n_features):
                # Past `tried`, go on only while every feature drawn was constant in this node.
                if drawn >= tried and chosen != LEAF:
                    break
                other = drawn + int(rng.random() * (n_features - drawn))
                column = shuffled[other]
                shuffled[other], shuffled[drawn] = shuffled[drawn], column
                if len(ranks):
                    best, rank = _best_cut(ranks[column], rows, mass, total, min_leaf, best, sums, seen)
                    if rank >= 0:
                        chosen, cut = column, rank
                else:
                    gain, place = _random_cut(values[column], rows, mass, total, min_leaf, rng.random())
                    if gain > best:
                        best, chosen, threshold = gain, column, place
            if chosen == LEAF:
                continue
            if len(ranks):
                threshold = _midpoint(values[chosen], ranks[chosen], rows, cut)
            middle = start + _partition(values[chosen], rows, threshold)
            feature[node], value[node], left[node], gains[node] = chosen, threshold, size, best * total
            waiting.append((size, start, middle, depth + 1))
            waiting.append((size + 1, middle, stop, depth + 1))
            size += 2
    return roots, feature[:size].copy(), left[:size].copy(), value[:size].copy(), gains[:size].copy()
