"""Linkage disequilibrium on calls packed 64 to a word, and the two greedy passes that use it."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve.genetics.calls import Calls

Bits = NDArray[np.uint64]


@kernel
def pack(calls: Calls, rows: Ints, columns: Ints) -> Bits:
    """For each SNP, three sets of samples as bits: those with no copy, one copy and two."""
    words = (len(rows) + 63) // 64
    packed = np.empty((len(columns), 3, words), np.uint64)
    for start in range(0, len(columns), 512):
        part = columns[start : start + 512]
        picked = np.empty(len(part), np.int8)
        for word in range(words):
            sets = np.zeros((3, len(part)), np.uint64)
            for bit, row in enumerate(rows[64 * word : 64 * word + 64]):
                for j in range(len(part)):
                    picked[j] = calls[row, np.uint64(part[j])]
                for dosage in range(3):
                    for j in range(len(part)):
                        sets[dosage, j] |= np.uint64(picked[j] == dosage) << np.uint64(bit)
            for j in range(len(part)):
                for dosage in range(3):
                    packed[start + j, dosage, word] = sets[dosage, j]
    return packed


@kernel
def prune(packed: Bits, window: int, most_r2: float) -> Mask:
    """Keep each SNP whose squared correlation with the last `window` kept ones is at most `most_r2`."""
    is_kept, kept, count = np.zeros(len(packed), np.bool_), np.empty(len(packed), np.int64), 0
    table = np.empty((3, 3))
    for snp in range(len(packed)):
        is_kept[snp] = True
        for back in range(count - 1, max(count - window, 0) - 1, -1):
            _cross(packed, snp, kept[back], table)
            if _dosage_r2(table) > most_r2:
                is_kept[snp] = False
                break
        if is_kept[snp]:
            kept[count] = snp
            count += 1
    return is_kept


@kernel
def claim(
    packed: Bits, males: Bits, is_x: Mask, leaders: Ints, starts: Ints, stops: Ints, least_r2: float
) -> Ints:
    """Each SNP's index SNP, or -1. In turn, each unclaimed leader claims those in LD within its range.

    `males` holds the same SNPs for male samples alone. Where `is_x`, they have one haplotype, and
    their heterozygous calls are errors.
    """
    owner = np.full(len(packed), -1)
    table, of_males = np.empty((3, 3)), np.empty((3, 3))
    for turn, leader in enumerate(leaders):
        if owner[leader] >= 0:
            continue
        owner[leader] = leader
        for snp in range(starts[turn], stops[turn]):
            if owner[snp] >= 0:
                continue
            _cross(packed, leader, snp, table)
            if is_x[leader]:
                _cross(males, leader, snp, of_males)
                for i in range(3):
                    for j in range(3):
                        table[i, j] -= of_males[i, j] if i == 1 or j == 1 else of_males[i, j] / 2
            if haplotype_r2(table) >= least_r2:
                owner[snp] = leader
    return owner


@kernel
def haplotype_r2(table: Floats) -> float:
    """r2 from the maximum-likelihood haplotype frequencies of a 3 x 3 table; NaN if a SNP is constant.

    Only double heterozygotes hide their phase. The likelihood's turning points in the share of them
    that are in coupling are the roots of a cubic (Hill 1974), and the likeliest one is taken.
    """
    total = 2 * table.sum()
    f00 = (2 * table[0, 0] + table[0, 1] + table[1, 0]) / total
    f01 = (2 * table[0, 2] + table[0, 1] + table[1, 2]) / total
    f10 = (2 * table[2, 0] + table[1, 0] + table[2, 1]) / total
    f11 = (2 * table[2, 2] + table[1, 2] + table[2, 1]) / total
    hidden = table[1, 1] / total
    first, second = f00 + f01 + hidden, f00 + f10 + hidden
    spread = first * (f10 + f11 + hidden) * second * (f01 + f11 + hidden)
    if not spread > 0:
        return np.nan
    coupled, best = 0.0, -np.inf
    if hidden > 0:
        roots = _cubic_roots(
            (f00 + f11 - f01 - f10 - 3 * hidden) / 2,
            (f00 * f11 + f01 * f10 + hidden * (f01 + f10 - f00 - f11 + hidden)) / 2,
            -hidden * f00 * f11 / 2,
        )
        for root in roots:
            x = min(max(root, 0.0), hidden)
            g00, g11, g01, g10 = f00 + x, f11 + x, f01 + (hidden - x), f10 + (hidden - x)
            likelihood = np.log(g00**f00 * g11**f11 * g01**f01 * g10**f10 * (g00 * g11 + g01 * g10) ** hidden)
            if likelihood > best:
                coupled, best = x, likelihood
    # The allowance keeps a perfect proxy at r2 = 1 in spite of rounding.
    return (f00 + coupled - first * second) ** 2 / spread * (1 + 1e-12)


@kernel
def _cubic_roots(a: float, b: float, c: float) -> tuple[float, float, float]:
    """The real roots of x^3 + a x^2 + b x + c. A single one is given three times."""
    q, r = (a * a - 3 * b) / 9, (2 * a**3 - 9 * a * b + 27 * c) / 54
    if r * r < q**3:
        angle, size = np.arccos(r / np.sqrt(q**3)) / 3, -2 * np.sqrt(q)
        turn = 2 * np.pi / 3
        return (
            size * np.cos(angle) - a / 3,
            size * np.cos(angle + turn) - a / 3,
            size * np.cos(angle - turn) - a / 3,
        )
    u = -np.copysign(np.cbrt(abs(r) + np.sqrt(r * r - q**3)), r)
    root = u + (q / u if u else 0.0) - a / 3
    return root, root, root


@kernel
def _dosage_r2(table: Floats) -> float:
    n = x = y = xx = yy = xy = 0.0
    for i in range(3):
        for j in range(3):
            count = table[i, j]
            n, x, y = n + count, x + i * count, y + j * count
            xx, yy, xy = xx + i * i * count, yy + j * j * count, xy + i * j * count
    return (n * xy - x * y) ** 2 / ((n * xx - x * x) * (n * yy - y * y))


@kernel
def _cross(packed: Bits, first: int, second: int, table: Floats) -> None:
    """Fill `table` with the number of samples that have each pair of calls."""
    for i in range(3):
        none = one = two = 0
        for word in range(packed.shape[2]):
            samples = packed[first, i, word]
            none += _count_bits(samples & packed[second, 0, word])
            one += _count_bits(samples & packed[second, 1, word])
            two += _count_bits(samples & packed[second, 2, word])
        table[i, 0], table[i, 1], table[i, 2] = none, one, two


def _population_count(_: Any, word: Any) -> Any:
    """The processor's own population count, which numba does not offer."""
    return int64(word), lambda _, builder, __, values: builder.ctpop(values[0])


_count_bits: Any = intrinsic(_population_count)
