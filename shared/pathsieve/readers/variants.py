"""What the genotype readers have in common."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.errors import UserError
from pathsieve.readers.regions import chromosome_name

MAX_CALLS = 20_000_000_000
_SHRINK = "Keep fewer variants first, for example with `plink --maf 0.01 --extract LIST --make-bed`."


def check_calls(samples: int, variants: int, source: str) -> None:
    size = f"{samples:,} samples by {variants:,} variants"
    if samples * variants > MAX_CALLS:
        raise UserError(f"{source} has {size}; the limit is {MAX_CALLS:,} calls. {_SHRINK}")
    memory.require(2 * samples * variants, f"{source}, at {size},", _SHRINK)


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
