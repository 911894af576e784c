"""Who is still at risk at each time, with Breslow's rule that tied times share a risk set."""

from typing import NamedTuple, Self

import numpy as np

from pathsieve.base.arrays import Floats, Ints


class RiskSets(NamedTuple):
    """Methods take and give samples along the last axis, sorted by `order`."""

    order: Ints  # the samples, from the latest time to the earliest
    first: Ints  # along `order`, the first place with the same time
    last: Ints  # and the last: a sample's risk set is the places up to this one

    @classmethod
    def of(cls, time: Floats) -> Self:
        order = np.argsort(-time, kind="stable")
        rising = -time[order]
        return cls(order, rising.searchsorted(rising), rising.searchsorted(rising, side="right") - 1)

    def totals(self, values: Floats) -> Floats:
        """Sums over each sample's risk set."""
        return np.cumsum(values, axis=-1)[..., self.last]

    def accrued(self, values: Floats) -> Floats:
        """Sums over the samples whose time is no later than each one's, as for a cumulative hazard."""
        return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1][..., self.first]
