"""Gene sets: their membership as attached, and the pathways that are left of them after filtering."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Ints, Mask

UNMAPPED = "(in no gene set)"


@dataclass(frozen=True, eq=False)
class Pathways:
    """Distinct sets of candidate features. Sets that became identical are one, under the first name."""

    names: list[str]
    aliases: list[list[str]]  # the other names of each
    members: list[Ints]  # sorted column numbers of the dataset

    def __len__(self) -> int:
        return len(self.names)

    def named(self, wanted: Iterable[str]) -> Pathways:
        wanted = set(wanted)
        keep = [i for i, name in enumerate(self.names) if not wanted.isdisjoint([name, *self.aliases[i]])]
        return Pathways(
            [self.names[i] for i in keep], [self.aliases[i] for i in keep], [self.members[i] for i in keep]
        )

    def table(self) -> pd.DataFrame:
        """The columns with which every `pathways` table starts."""
        sizes = np.array([len(members) for members in self.members], dtype=int)
        aliases = ["; ".join(names) for names in self.aliases]
        return pd.DataFrame({"pathway": self.names, "size": sizes, "same_as": aliases})


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Membership over all features. The size limits apply to whichever are candidates at the time."""

    names: list[str]
    membership: sparse.csc_array  # features by sets
    min_size: int = 1
    max_size: int | None = None
    group_unmapped: bool = False

    @classmethod
    def match(cls, sets: Mapping[str, Sequence[str]], features: pd.Index) -> GeneSets:
        """Find each set's members among the features, by exact name."""
        position = {name: i for i, name in enumerate(features.tolist())}
        found = [[position[name] for name in members if name in position] for members in sets.values()]
        starts = np.cumsum([0, *map(len, found)])
        columns = np.fromiter(chain.from_iterable(found), np.int32, starts[-1])
        membership = sparse.csc_array(
            (np.ones(len(columns), bool), columns, starts), (len(features), len(sets))
        )
        membership.sum_duplicates()
        return cls(list(sets), membership)

    def among(self, candidates: Mask) -> Pathways:
        kept = candidates[self.membership.indices]
        columns = self.membership.indices[kept].astype(np.intp)
        starts = np.concatenate([[0], np.cumsum(kept)])[self.membership.indptr]
        sizes = np.diff(starts)
        pathways = Pathways([], [], [])
        seen: dict[bytes, int] = {}
        for i in np.flatnonzero((sizes >= self.min_size) & (sizes <= (self.max_size or np.inf))):
            members = columns[starts[i] : starts[i + 1]]
            first = seen.setdefault(members.tobytes(), len(pathways))
            if first < len(pathways):
                pathways.aliases[first].append(self.names[i])
            else:
                _append(pathways, self.names[i], members)
        if self.group_unmapped:
            rest = candidates.copy()
            rest[np.concatenate([np.zeros(0, np.intp), *pathways.members])] = False
            if rest.any():
                _append(pathways, UNMAPPED, np.flatnonzero(rest))
        return pathways


def _append(pathways: Pathways, name: str, members: Ints) -> None:
    pathways.names.append(name)
    pathways.aliases.append([])
    pathways.members.append(members)
