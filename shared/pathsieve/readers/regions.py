"""Places on the genome: chromosome names, and gene regions from BED or PLINK's gene lists."""

import re
from collections.abc import Collection

import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.text import read_lines

HUMAN_AUTOSOMES = 22
_ALIASES = {"M": "MT", "PAR1": "XY", "PAR2": "XY"}
_POSITION = re.compile(r"[0-9]{1,12}")
_LAYOUT = "Each line needs a chromosome, a start, an end and a name."


def chromosome_name(text: str) -> str:
    """One spelling for each chromosome: no `chr`, and no 0 in front."""
    bare = text[3:] if text[:3].lower() == "chr" else text
    name = bare.upper() if len(bare) <= 2 else bare
    return str(int(name)) if name.isdecimal() else _ALIASES.get(name, name)


def plink_codes(autosomes: int) -> dict[str, str]:
    """The letters for the numbers that PLINK gives to the chromosomes after a species' autosomes."""
    return {str(autosomes + step): name for step, name in enumerate(("X", "Y", "XY", "MT"), 1)}


def could_be_human(chromosomes: Collection[str]) -> bool:
    """Whether 23 to 26 could be PLINK's codes: no number is higher, and 23 has no letters beside it."""
    numbers = {int(name) for name in chromosomes if name.isdecimal()}
    has_letters = any(name in chromosomes for name in ("X", "Y", "MT", "Z", "W"))
    return max(numbers, default=0) <= HUMAN_AUTOSOMES + 4 and not (has_letters and 23 in numbers)


def read_regions(content: bytes, source: str, chromosomes: Collection[str] = ()) -> pd.DataFrame:
    """Regions as `name, chromosome, start, end`, counted from 1 with both ends included.

    Both layouts have the same four columns. Tabs mean BED, whose starts count from 0; spaces mean
    a PLINK gene list, whose starts count from 1. A name may have several regions. `chromosomes`
    are those of the cohort, which tell whether 23 to 26 are autosomes.
    """
    regions: list[tuple[str, str, int, int]] = []
    for number, line in enumerate(map(str.strip, read_lines(content, source)), 1):
        if not line or line.startswith(("#", "track", "browser")):
            continue
        is_bed = "\t" in line
        cells = [cell.strip('" ') for cell in line.split("\t" if is_bed else None)]
        if not regions and cells[0].lower() in ("chr", "chrom", "chromosome"):
            continue
        if len(cells) < 4 or not cells[3] or not all(map(_POSITION.fullmatch, cells[1:3])):
            raise UserError(f"{source}, line {number}: {line[:80]!r} is not a region. {_LAYOUT}")
        start, end = int(cells[1]), int(cells[2])
        if end < start:
            raise UserError(f"{source}, line {number}: {cells[3]!r} ends before it starts. Swap the two.")
        regions.append((cells[3], chromosome_name(cells[0]), start + is_bed, end))
    if not regions:
        raise UserError(f"{source} holds no regions. {_LAYOUT}")
    table = pd.DataFrame(regions, columns=["name", "chromosome", "start", "end"])
    codes = plink_codes(HUMAN_AUTOSOMES)
    if could_be_human(set(table["chromosome"])) and codes.keys().isdisjoint(chromosomes):
        table["chromosome"] = table["chromosome"].replace(codes)
    return table
