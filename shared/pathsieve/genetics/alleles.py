"""Count a new cohort's variants as a model's were counted, whichever allele and strand its files use."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsieve.base.arrays import Ints, Mask
from pathsieve.errors import examples
from pathsieve.genetics.calls import Genotypes, missing_code

Alleles = tuple[NDArray[np.object_], NDArray[np.object_]]  # counted and other; empty where unknown

_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_STRAY = 0.01  # the share of variants that may lie on the other strand, as errors of annotation
# A/T and C/G SNPs for each other SNP: under 0.2 in a genome, and 0.5 if all pairs were equally common.
_MOST_PALINDROMES = 0.7


@dataclass(frozen=True)
class Alignment:
    """For each of the model's variants."""

    source: Ints  # its column in the cohort; -1 if absent, foreign or untold
    swapped: Mask  # the cohort counts the other allele
    foreign: Mask  # the alleles fit on neither strand
    untold: Mask  # the counted allele depends on a strand that is not known
    is_reversed: bool  # the whole cohort lies on the other strand

    def recount(self, found: Genotypes) -> Genotypes:
        """The model's variants, from the cohort's columns at `source`. The others are missing."""
        values = np.full((len(found), len(self.source)), missing_code(found), found.dtype)
        values[:, self.source >= 0] = found
        others = values[:, self.swapped]
        values[:, self.swapped] = np.where(others >= 0, 2 - others, others)
        return values

    def notes(self, names: pd.Index, is_needed: Mask) -> list[str]:
        reasons = (
            (self.foreign, "have other alleles than in training"),
            (self.untold, "could be on either strand, which the cohort's other variants do not settle"),
        )
        return [
            f"{len(lost):,} variants {reason}, and count as missing: {examples(lost)}."
            for which, reason in reasons
            if len(lost := names[which & is_needed])
        ]


def align(trained: pd.DataFrame, cohort: pd.DataFrame) -> Alignment:
    """Both tables are indexed by variant, and have `counted_allele` and `other_allele`."""
    source = _columns(trained, cohort)
    present = source >= 0
    old, new = _alleles(trained[present]), _alleles(cohort.iloc[source[present]])
    forward, reverse = _reading(old, new), _reading(old, (_complement(new[0]), _complement(new[1])))
    is_snp = np.array([len(a) < 2 and len(b) < 2 for a, b in zip(old[0], new[0], strict=True)], bool)
    is_snp &= np.array([len(a) < 2 and len(b) < 2 for a, b in zip(old[1], new[1], strict=True)], bool)
    reverse[~is_snp & (forward != 0)] = 0  # an indel is spelled anew on the other strand
    strand = _strand(forward[is_snp], reverse[is_snp])

    reading, is_open = np.zeros(len(source), int), np.zeros(len(source), bool)
    either = np.sign(forward + reverse)
    is_open[present] = forward * reverse < 0
    reading[present] = np.where(is_open[present], strand * forward, either)
    return Alignment(
        source=np.where(reading != 0, source, -1),
        swapped=reading < 0,
        foreign=present & (reading == 0) & ~is_open,
        untold=is_open & (reading == 0),
        is_reversed=strand < 0,
    )


def _columns(trained: pd.DataFrame, cohort: pd.DataFrame) -> Ints:
    """By name. Where an insertion and a deletion share a place, their names end in `other:counted`."""
    source = cohort.index.get_indexer(trained.index)
    counted, other = _alleles(trained)
    for row in np.flatnonzero([len(a) != len(b) for a, b in zip(counted, other, strict=True)]):
        place, *ends = trained.index[row].rsplit(":", 2)
        if sorted(ends) != sorted([counted[row], other[row]]):
            continue
        exact, opposite = f"{place}:{other[row]}:{counted[row]}", f"{place}:{counted[row]}:{other[row]}"
        if exact in trained.index and opposite in trained.index:
            found = [name for name in (exact, opposite) if name in cohort.index]
            found = [name for name in found if cohort.at[name, "counted_allele"] == counted[row]]
            source[row] = cohort.index.get_loc(found[0]) if found else -1
        elif exact in cohort.index:
            source[row] = cohort.index.get_loc(exact)
    return source


def _alleles(table: pd.DataFrame) -> Alleles:
    counted, other = (
        np.array([allele.upper() for allele in table[name].fillna("").tolist()], dtype=object)
        for name in ("counted_allele", "other_allele")
    )
    return counted, other


def _complement(alleles: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.array([allele.translate(_COMPLEMENT)[::-1] for allele in alleles], dtype=object)


def _reading(old: Alleles, new: Alleles) -> Ints:
    """Were both on one strand: 1 if they count the same allele, -1 if opposite ones, 0 if they cannot be."""

    def could_be(first: NDArray[np.object_], second: NDArray[np.object_]) -> Mask:
        return (first == second) | (first == "") | (second == "")

    def are(first: NDArray[np.object_], second: NDArray[np.object_]) -> Mask:
        return (first == second) & (first != "")

    is_same = could_be(old[0], new[0]) & could_be(old[1], new[1])
    is_same &= ~are(old[0], new[1]) & ~are(old[1], new[0])
    is_opposite = could_be(old[0], new[1]) & could_be(old[1], new[0])
    is_opposite &= ~are(old[0], new[0]) & ~are(old[1], new[1])
    return np.select([is_same, is_opposite], [1, -1], 0)


def _strand(forward: Ints, reverse: Ints) -> int:
    """1 if the cohort lies on the model's strand, -1 if on the other, 0 if on both or if nothing tells."""
    for_forward, for_reverse = (
        ((forward != 0) & (reverse == 0)).sum(),
        ((forward == 0) & (reverse != 0)).sum(),
    )
    if for_forward or for_reverse:
        is_mixed = min(for_forward, for_reverse) > _STRAY * (for_forward + for_reverse)
        return 0 if is_mixed else 1 if for_forward > for_reverse else -1
    # Two files that name only the counted allele fit either strand. But on each, an allele can differ
    # from the model's by being its complement only at A/T and C/G SNPs, and those are the minority.
    equal, complementary = ((forward > 0) & (reverse < 0)).sum(), ((forward < 0) & (reverse > 0)).sum()
    others = ((forward < 0) & (reverse < 0)).sum()
    room = _MOST_PALINDROMES * others + 2 * np.sqrt(others) + 0.1 * (equal + complementary)
    return int(complementary <= room) - int(equal <= room)
