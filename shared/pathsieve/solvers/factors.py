"""Cholesky factors of groups' Gram matrices, and the triangular solves that use them."""

from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel, subroutine
from pathsieve.solvers.lanes import LANES, load, multiply_add, repeat, store
from pathsieve.stats.gram import DOUBLE_NOISE

_STRIP = 256  # samples orthonormalised at a time, so that a large group stays in cache


class Factors(NamedTuple):
    starts: Ints  # each group's place in `members`
    members: Ints  # once a group is factorised, its first `rank` members span it
    ranks: Ints  # -1 until then
    offsets: Ints  # each group's place in `triangles`
    triangles: Floats  # lower factors, row by row, in single precision to halve their memory


@subroutine
def _block_gram(rows: Floats, gram: Floats, members: Ints) -> Floats:
    size, n = len(members), rows.shape[1]
    block = np.empty((size + 3, size + 3))  # with room for the last tile to overhang
    if len(gram):
        for a in range(size):
            line = gram[members[a]]
            for b in range(a + 1):
                block[a, b] = block[b, a] = line[np.uint64(members[b])]
        return block
    # Tiles of 4 x 3 products fit the registers, and need no gathered copy of the rows as BLAS would.
    last = size - 1
    for a in range(0, size, 4):
        a0, a1, a2, a3 = (
            members[a],
            members[min(a + 1, last)],
            members[min(a + 2, last)],
            members[min(a + 3, last)],
        )
        for b in range(0, min(a + 4, size), 3):
            b0, b1, b2 = members[b], members[min(b + 1, last)], members[min(b + 2, last)]
            s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = s30 = s31 = s32 = 0.0
            for i in range(n):
                x0, x1, x2, x3 = rows[a0, i], rows[a1, i], rows[a2, i], rows[a3, i]
                y0, y1, y2 = np.float64(rows[b0, i]), np.float64(rows[b1, i]), np.float64(rows[b2, i])
                s00, s01, s02 = s00 + x0 * y0, s01 + x0 * y1, s02 + x0 * y2
                s10, s11, s12 = s10 + x1 * y0, s11 + x1 * y1, s12 + x1 * y2
                s20, s21, s22 = s20 + x2 * y0, s21 + x2 * y1, s22 + x2 * y2
                s30, s31, s32 = s30 + x3 * y0, s31 + x3 * y1, s32 + x3 * y2
            tile = (s00, s01, s02, s10, s11, s12, s20, s21, s22, s30, s31, s32)
            for k in range(12):
                block[a + k // 3, b + k % 3] = block[b + k % 3, a + k // 3] = tile[k]
    return block


@subroutine
def _eliminate(rows: Floats, first: int, row: int, weights: Floats, start: int, stop: int) -> None:
    """From `rows[row, start:stop]` subtract rows `first` to `row`, times their `weights`."""
    # Unsigned counters spare the check for negative indices, which would keep these loops scalar.
    left, right = np.uint64(start), np.uint64(stop)
    b, at = first, 0
    while b + 4 <= row:
        w0, w1, w2, w3 = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for i in range(left, right):
            rows[row, i] -= w0 * rows[b, i] + w1 * rows[b + 1, i] + w2 * rows[b + 2, i] + w3 * rows[b + 3, i]
        b, at = b + 4, at + 4
    while b < row:
        w0 = weights[at]
        for i in range(left, right):
            rows[row, i] -= w0 * rows[b, i]
        b, at = b + 1, at + 1


@kernel
def factorize(rows: Floats, gram: Floats, factors: Factors, groups: Ints) -> None:
    """Cholesky with pivoting, which finds each group's rank and moves members that span it to the front."""
    n, triangles = rows.shape[1], factors.triangles
    loadings = np.empty(n)
    for group in groups:
        members = factors.members[factors.starts[group] : factors.starts[group + 1]]
        size = len(members)
        block = _block_gram(rows, gram, members)
        upper, unexplained, order = np.empty((size, size)), np.empty(size), np.empty(size, np.uint64)
        for a in range(size):
            unexplained[a], order[a] = block[a, a] / n, a
        rank, at = 0, factors.offsets[group]
        while rank < min(size, n - 1):
            best = rank
            if unexplained[rank] < 0.01:  # any pivot far from zero is safe
                for a in range(rank + 1, size):
                    best = a if unexplained[a] > unexplained[best] else best
            if unexplained[best] <= DOUBLE_NOISE:
                break
            order[best], order[rank] = order[rank], order[best]
            members[best], members[rank] = members[rank], members[best]
            root, unexplained[best] = np.sqrt(unexplained[best]), unexplained[rank]
            for b in range(rank):
                loadings[b], upper[b, best] = upper[b, best], upper[b, rank]
                triangles[at + b] = loadings[b]
            triangles[at + rank] = root
            pivot = order[rank]
            for a in range(np.uint64(rank + 1), np.uint64(size)):
                upper[rank, a] = block[pivot, order[a]] / n
            _eliminate(upper, 0, rank, loadings, rank + 1, size)
            for a in range(np.uint64(rank + 1), np.uint64(size)):
                upper[rank, a] /= root
                unexplained[a] -= upper[rank, a] * upper[rank, a]
            rank += 1
            at += rank
        factors.ranks[group] = rank


@kernel
def orthonormalize(rows: Floats, factors: Factors, groups: Ints, bases: Floats) -> None:
    """Write each group's orthonormal basis, one group after another."""
    n = rows.shape[1]
    first, loadings = 0, np.empty(n)
    for group in groups:
        for start in range(0, n, _STRIP):
            stop, at = min(start + _STRIP, n), factors.offsets[group]
            for a in range(factors.ranks[group]):
                member, row = factors.members[factors.starts[group] + a], first + a
                inverse = 1.0 / np.float64(factors.triangles[at + a])
                for i in range(np.uint64(start), np.uint64(stop)):
                    bases[row, i] = rows[member, i] * inverse
                for b in range(a):
                    loadings[b] = factors.triangles[at + b] * inverse
                _eliminate(bases, first, row, loadings, start, stop)
                at += a + 1
        first += factors.ranks[group]


@subroutine
def _scores(rows: Floats, lanes: Floats) -> Floats:
    """`rows @ lanes`; BLAS would spend longer repacking the rows than multiplying them."""
    p, n = rows.shape
    scores = np.empty((p, LANES))
    for j0 in range(0, p, 3):
        j1, j2 = min(j0 + 1, p - 1), min(j0 + 2, p - 1)
        s0 = s1 = s2 = repeat(0.0)
        for i in range(n):
            line = load(lanes, i)
            s0 = multiply_add(repeat(rows[j0, i]), line, s0)
            s1 = multiply_add(repeat(rows[j1, i]), line, s1)
            s2 = multiply_add(repeat(rows[j2, i]), line, s2)
        store(scores, j0, s0)
        store(scores, j1, s1)
        store(scores, j2, s2)
    return scores


@kernel
def projections(rows: Floats, lanes: Floats, factors: Factors, groups: Ints) -> Floats:
    """The mean square of each residual vector's projection on each group. `lanes` is residuals over n."""
    scores = _scores(rows, lanes)
    squared_norms, solved = np.empty((len(groups), LANES)), np.empty((len(scores), LANES))
    triangles, zero = factors.triangles, repeat(0.0)
    for k in range(len(groups)):
        group = groups[k]
        at, squares = factors.offsets[group], zero
        for a in range(factors.ranks[group]):
            even, odd = zero, zero  # two sums, so that neither waits for the other
            for b in range(0, a - 1, 2):
                even = multiply_add(repeat(triangles[np.uint64(at + b)]), load(solved, b), even)
                odd = multiply_add(repeat(triangles[np.uint64(at + b + 1)]), load(solved, b + 1), odd)
            if a % 2:
                even = multiply_add(repeat(triangles[at + a - 1]), load(solved, a - 1), even)
            inverse = 1.0 / triangles[at + a]
            row = multiply_add(
                repeat(inverse), load(scores, factors.members[factors.starts[group] + a]), zero
            )
            row = multiply_add(repeat(-inverse), even, multiply_add(repeat(-inverse), odd, row))
            store(solved, a, row)
            squares = multiply_add(row, row, squares)
            at += a + 1
        store(squared_norms, k, squares)
    return squared_norms


@kernel
def gene_coefficients(factors: Factors, groups: Ints, values: Floats, total: Floats) -> None:
    """Turn `values` on the bases (a fit a column; overwritten) into genes' coefficients, in `total`."""
    first = 0
    for group in groups:
        for a in range(factors.ranks[group] - 1, -1, -1):
            member, at = factors.members[factors.starts[group] + a], factors.offsets[group] + a * (a + 1) // 2
            for fit in range(values.shape[1]):
                values[first + a, fit] /= factors.triangles[at + a]
                total[member, fit] += values[first + a, fit]
            for b in range(a):
                loading = factors.triangles[at + b]
                for fit in range(values.shape[1]):
                    values[first + b, fit] -= loading * values[first + a, fit]
        first += factors.ranks[group]
