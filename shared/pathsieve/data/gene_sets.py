"""Gene sets: their membership as attached, and the pathways that are left of them after filtering."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Ints, Mask
from pathsieve.errors import UserError

UNMAPPED = "(in no gene set)"


@dataclass(frozen=True, eq=False)
class Pathways:
    """Distinct sets of candidate features. Sets that became identical are one, under the first name."""

    names: list[str]
    aliases: list[list[str]]  # the other names of each
    members: list[Ints]  # sorted column numbers of the dataset, from every assay
    sizes: list[int]  # the genes that those columns measure
    total_sizes: list[int]  # the genes that the set lists, measured or not

    def __len__(self) -> int:
        return len(self.names)

    def named(self, wanted: Iterable[str]) -> Pathways:
        wanted = set(wanted)
        keep = [i for i, name in enumerate(self.names) if not wanted.isdisjoint([name, *self.aliases[i]])]
        return Pathways(**{name: [column[i] for i in keep] for name, column in vars(self).items()})

    def table(self) -> pd.DataFrame:
        """The columns with which every `pathways` table starts."""
        aliases = ["; ".join(names) for names in self.aliases]
        sizes = {"size": np.array(self.sizes, int), "total_size": np.array(self.total_sizes, int)}
        return pd.DataFrame({"pathway": self.names, **sizes, "same_as": aliases})


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Membership over all features. The size limits apply to whichever are candidates at the time."""

    names: list[str]
    membership: sparse.csc_array  # features by sets
    min_size: int = 1
    max_size: int | None = None
    group_unmapped: bool = False
    total_sizes: Sequence[int] = ()  # if not known, a set lists no more than its features

    @classmethod
    def match(cls, sets: Mapping[str, Sequence[str]], features: pd.Index) -> GeneSets:
        """Find each set's members among the features, by exact name. Several features may have one name."""
        listed = np.fromiter(chain.from_iterable(sets.values()), object)
        codes, genes = pd.factorize(np.concatenate([features.to_numpy(object), listed]))
        marks, count = np.ones(len(codes), bool), len(features)
        starts = np.cumsum([0, *map(len, sets.values())])
        in_set = sparse.csc_array((marks[count:], codes[count:], starts), (len(genes), len(sets)))
        in_set.sum_duplicates()
        membership = sparse.csc_array(in_set.tocsr()[codes[:count]])
        return cls(list(sets), membership, total_sizes=np.diff(in_set.indptr).tolist())

    @classmethod
    def joined(cls, collections: Sequence[GeneSets]) -> GeneSets:
        """Several collections, as `match` gave them, in one. A set that two of them hold is kept once."""
        names = [name for each in collections for name in each.names]
        membership = sparse.hstack([each.membership for each in collections], format="csc")
        first: dict[str, int] = {}
        for i, name in enumerate(names):
            if first.setdefault(name, i) != i and (membership[:, [i]] != membership[:, [first[name]]]).nnz:
                raise UserError(f"--gene-sets: two collections have different sets named {name!r}. Give one.")
        totals, kept = [size for each in collections for size in each.total_sizes], list(first.values())
        return cls(list(first), membership[:, kept], total_sizes=[totals[i] for i in kept])

    def among(self, candidates: Mask, genes: Ints | None = None) -> Pathways:
        """`genes` numbers each feature's gene, where several assays measure it and it is to count once."""
        kept = candidates[self.membership.indices]
        columns = self.membership.indices[kept].astype(np.intp)
        starts = np.concatenate([[0], np.cumsum(kept)])[self.membership.indptr]
        sizes = _gene_counts(columns, starts, genes)
        totals = np.asarray(self.total_sizes or np.diff(self.membership.indptr))
        pathways = Pathways([], [], [], [], [])
        seen: dict[bytes, int] = {}
        for i in np.flatnonzero((sizes >= self.min_size) & (sizes <= (self.max_size or np.inf))):
            members = columns[starts[i] : starts[i + 1]]
            first = seen.setdefault(members.tobytes(), len(pathways))
            if first < len(pathways):
                pathways.aliases[first].append(self.names[i])
            else:
                _append(pathways, self.names[i], members, sizes[i], totals[i])
        if self.group_unmapped:
            rest = candidates.copy()
            rest[np.concatenate([np.zeros(0, np.intp), *pathways.members])] = False
            if size := _gene_counts(np.flatnonzero(rest), np.array([0, rest.sum()]), genes)[0]:
                _append(pathways, UNMAPPED, np.flatnonzero(rest), size, size)
        return pathways


def _gene_counts(columns: Ints, starts: Ints, genes: Ints | None) -> Ints:
    if genes is None:
        return np.diff(starts)
    measured = sparse.csr_array(
        (np.ones(len(columns), bool), genes[columns], starts.copy()), (len(starts) - 1, len(genes))
    )
    measured.sum_duplicates()
    return np.diff(measured.indptr)


def _append(pathways: Pathways, name: str, members: Ints, size: int, total_size: int) -> None:
    pathways.names.append(name)
    pathways.aliases.append([])
    pathways.members.append(members)
    pathways.sizes.append(int(size))
    pathways.total_sizes.append(int(total_size))
