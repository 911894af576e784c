"""The exact test of Hardy-Weinberg equilibrium (Wigginton, Cutler and Abecasis 2005)."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel


@kernel
def exact_test(none: Ints, one: Ints, two: Ints) -> Floats:
    """Given the allele counts, the chance of a number of heterozygotes that is no likelier than `one`."""
    p = np.ones(len(one))
    most = int((none + one + two).max()) if len(one) else 0
    log_factorial = np.zeros(most + 1)
    log_factorial[1:] = np.log(np.arange(1, most + 1)).cumsum()
    for snp in range(len(one)):
        a, h, b = none[snp], one[snp], two[snp]
        if a + h + b == 0:
            continue
        shift = ((2 * a + h) * (2 * b + h) // (2 * (a + h + b)) - h) // 2
        shift = min(max(shift, -(h // 2)), min(a, b))
        # Start from the expected counts, where chances are largest, so that nothing overflows.
        mid_a, mid_h, mid_b = a - shift, h + 2 * shift, b - shift
        log_ratio = log_factorial[mid_a] + log_factorial[mid_h] + log_factorial[mid_b] - 2 * shift * np.log(2)
        observed = np.exp(log_ratio - log_factorial[a] - log_factorial[h] - log_factorial[b]) * (1 + 1e-8)
        total, tail = 1.0, 1.0 * (observed >= 1)
        for step in (1, -1):
            a, h, b, chance = mid_a, mid_h, mid_b, 1.0
            while chance > 1e-12 * observed and chance > 1e-300:
                chance *= (
                    4.0 * a * b / ((h + 1) * (h + 2)) if step > 0 else h * (h - 1) / (4.0 * (a + 1) * (b + 1))
                )
                a, h, b = a - step, h + 2 * step, b - step
                total += chance
                tail += chance * (chance <= observed)
        p[snp] = tail / total
    return p
