"""What the genotype readers have in common."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsieve.base import memory
from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay
from pathsieve.readers.regions import chromosome_name

MAX_CALLS = 20_000_000_000
_SHRINK = "Keep fewer variants first, for example with `plink2 --maf 0.01 --extract LIST --make-pgen`."
# Imputation servers use FILTER to say where a variant came from, too.
_NO_FAILURE = frozenset({".", "PASS", "GENOTYPED", "GENOTYPED_ONLY", "TYPED", "TYPED_ONLY", "IMPUTED"})
_CONTIG = re.compile(r"^##contig=<ID=([^,>]+)", re.MULTILINE)
_AUTOSOMES = re.compile(r"^##chrSet=<.*?autosomePairCt=(\d+)", re.MULTILINE)


@dataclass
class GenotypeFile:
    """Values are int8 calls with -1 for a gap, or float32 dosages with NaN."""

    assay: Assay
    filters: Sequence[str] = ()  # each variant's FILTER, if the format has one
    header: str = ""  # the lines that start with ##

    @property
    def failed(self) -> NDArray[np.bool_]:
        if not self.filters:
            return np.zeros(len(self.assay.features), bool)
        is_failure = {text: fails(text) for text in set(self.filters)}
        return np.array([is_failure[text] for text in self.filters])

    @property
    def chromosomes(self) -> Collection[str]:
        """Those that the file uses, and those that its header says the genome has."""
        declared = map(chromosome_name, _CONTIG.findall(self.header))
        return {*declared, *self.assay.features["chromosome"].unique()}

    @property
    def autosomes(self) -> int | None:
        """As PLINK 2 notes them for any species but ours."""
        return int(found[1]) if (found := _AUTOSOMES.search(self.header)) else None


def fails(filters: str) -> bool:
    return not _NO_FAILURE.issuperset(filters.upper().split(";"))


def check_calls(samples: int, variants: int, source: str, bytes_each: int = 1) -> None:
    _check_cells(
        samples * variants, bytes_each, f"{source}, at {samples:,} samples by {variants:,} variants,"
    )


def _check_cells(cells: int, bytes_each: int, what: str) -> None:
    if cells > MAX_CALLS:
        raise UserError(f"{what} is past the limit of {MAX_CALLS:,} calls. {_SHRINK}")
    memory.require(2 * bytes_each * cells, what, _SHRINK)


def variant_table(
    names: Sequence[str],
    chromosomes: Sequence[str],
    positions: Sequence[int],
    counted: Iterable[str],
    other: Iterable[str],
) -> pd.DataFrame:
    """What is not known is empty text, or position 0."""
    spelled = {name: chromosome_name(name) for name in set(chromosomes)} | {"0": ""}
    text = {
        "chromosome": [spelled[name] for name in chromosomes],
        "counted_allele": ["" if allele in ("0", ".") else allele.upper() for allele in counted],
        "other_allele": ["" if allele in ("0", ".") else allele.upper() for allele in other],
    }
    table = pd.DataFrame(text, index=pd.Index(names, dtype=object), dtype=object)
    table.insert(1, "position", np.array(positions, dtype=np.int64))
    return table


class GenotypeRows:
    """Gathers genotypes a few rows at a time, as calls until a dosage proves that they are not."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._blocks: list[NDArray[Any]] = []
        self._cells, self._next_check, self._has_dosages = 0, 0, False

    def add(self, block: NDArray[Any]) -> None:
        """Among integers -1 is a gap, and among floats NaN or any negative number."""
        if block.dtype.kind == "f" and not self._has_dosages:
            block = np.fmax(block, -1)
            self._has_dosages = bool((np.rint(block) != block).any())
        self._blocks.append(block.astype(np.float32 if self._has_dosages else np.int8, copy=False))
        self._cells += block.size
        if self._cells >= self._next_check:
            _check_cells(self._cells, 4 if self._has_dosages else 1, f"{self._source}, as far as it is read,")
            self._next_check = self._cells + 10_000_000

    def stacked(self) -> NDArray[Any]:
        values = np.concatenate(self._blocks)
        self._blocks.clear()
        if self._has_dosages:
            values[values < 0] = np.nan
        return values
