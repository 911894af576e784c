"""PLINK's genotypes: binary (.bed, .pgen) and additive text (.raw)."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay
from pathsieve.readers.plink_tables import FAM, filled_lines, read_samples, read_variants, sample_table
from pathsieve.readers.variants import GenotypeFile, GenotypeRows, check_calls, variant_table

PLINK_MAGIC = b"\x6c\x1b"  # the next byte tells the layout
BED_MAGIC = PLINK_MAGIC + b"\x01"
_BED_CALLS = np.array([2, -1, 1, 0], np.int8)[np.arange(256) >> 2 * np.arange(4)[:, None] & 3]  # place x byte
_BYTES_AT_ONCE = 2**17
_RAW_NAME = re.compile(r"(.+)_([^_(]*)(?:\(/(.*)\))?")
_CALLS = np.full(256, -2, np.int8)
_CALLS[list(b"012N")] = 0, 1, 2, -1


def read_binary(path: Path, variant_file: Path, sample_file: Path) -> GenotypeFile:
    """Counts of each ALT allele, which in a .bim file is the first."""
    samples, table = read_samples(sample_file), read_variants(variant_file)
    columns, count = table.columns, len(table.positions)
    check_calls(len(samples), count, str(path))
    with path.open("rb") as stream:
        is_bed = stream.read(len(BED_MAGIC)) == BED_MAGIC
    mismatch = f"It is cut short, or does not belong with {variant_file} and {sample_file}."
    counted, rows = columns["ALT"], np.arange(count)
    if is_bed:
        values = _bed_calls(path, len(samples), count, mismatch)
    else:
        alternatives = np.array([alleles.count(",") + 1 for alleles in counted])
        values = _pgen_dosages(path, len(samples), alternatives, mismatch)
        counted, rows = ",".join(counted).split(","), rows.repeat(alternatives)

    def split(cells: Any) -> Any:
        return cells if len(rows) == count or not cells else [cells[row] for row in rows]

    names, chromosomes, other = (split(columns[name]) for name in ("ID", "CHROM", "REF"))
    variants = variant_table(names, chromosomes, split(table.positions), counted, other)
    assay = Assay(str(path), values, samples, variants)
    return GenotypeFile(assay, split(columns.get("FILTER", ())), table.header)


def _bed_calls(bed: Path, samples: int, variants: int, mismatch: str) -> NDArray[np.int8]:
    """Each variant takes whole bytes, with two bits a sample, the lowest first."""
    width = -(-samples // 4)
    if bed.stat().st_size != (expected := len(BED_MAGIC) + variants * width):
        raise UserError(
            f"{bed} has {bed.stat().st_size:,} bytes, where {samples:,} samples and {variants:,} "
            f"variants need {expected:,}. {mismatch}"
        )
    calls = np.empty((samples, variants), np.int8)
    step = max(_BYTES_AT_ONCE // width, 1)
    with bed.open("rb") as stream:
        stream.seek(len(BED_MAGIC))
        for start in range(0, variants, step):
            packed = np.frombuffer(stream.read(step * width), np.uint8).reshape(-1, width).T.copy()
            for place in range(4):
                rows = calls[place::4, start : start + step]
                rows[:] = _BED_CALLS[place].take(packed[: len(rows)])
    return calls


def _pgen_dosages(pgen: Path, samples: int, alternatives: NDArray[np.integer], mismatch: str) -> NDArray[Any]:
    try:
        import pgenlib
    except ImportError as error:
        raise UserError(
            "Reading PLINK 2 files needs pgenlib. Install it with: pip install 'pathsieve[pgen]'"
        ) from error

    offsets = np.append(0, np.cumsum(alternatives + 1)).astype(np.uintp)
    found, step = GenotypeRows(str(pgen)), max(_BYTES_AT_ONCE // samples, 1)
    try:
        with pgenlib.PgenReader(os.fsencode(pgen), samples, len(alternatives), None, offsets) as reader:
            for start in range(0, len(alternatives), step):
                part = alternatives[start : start + step]
                block = np.empty((part.sum(), samples), np.float32)
                if len(block) == len(part):
                    reader.read_dosages_range(start, start + len(part), block)
                else:
                    wanted = [(start + i, allele + 1) for i, n in enumerate(part) for allele in range(n)]
                    for row, (variant, allele) in zip(block, wanted, strict=True):
                        reader.read_dosages(variant, row, allele)
                found.add(block)
    except RuntimeError as error:
        raise UserError(f"{pgen} cannot be read ({str(error).strip()}). {mismatch}") from error
    return found.stacked().T


def read_raw(content: bytes, source: str) -> GenotypeFile:
    """The output of `plink2 --export A`, whose column names end in the counted allele."""
    (_, first), *rows = filled_lines(content, source)
    header = first.split()
    if len(header) < 7 or header[1] != "IID" or not rows:
        raise UserError(
            f"{source} is not a PLINK .bed, .pgen or .raw file, nor a VCF with samples in it. "
            "Convert it with `plink2 --make-pgen`, and give the .pgen file."
        )
    names = header[6:]
    if any(name.endswith("_HET") for name in names[:2]):
        raise UserError(f"{source} has dominance columns. Write it with `plink --recode A`, not with AD.")
    check_calls(len(rows), len(names), source)
    found, people = GenotypeRows(source), []
    for number, line in rows:
        *person, rest = line.split(None, 6)
        found.add(_raw_values(rest if len(person) == 6 else "", names, f"{source}, line {number:,}")[None])
        people.append(person)
    parts = [match.groups("") if (match := _RAW_NAME.fullmatch(name)) else (name, "", "") for name in names]
    ids, counted, other = zip(*parts, strict=True)
    variants = variant_table(ids, [""] * len(ids), [0] * len(ids), counted, other)
    samples = sample_table(dict(zip(FAM, zip(*people, strict=True), strict=True)))
    return GenotypeFile(Assay(source, found.stacked(), samples, variants))


def _raw_values(text: str, names: list[str], place: str) -> NDArray[Any]:
    codes = np.frombuffer(text.rstrip().replace("NA", "N").encode(), np.uint8)
    calls = _CALLS[codes[::2]]
    if len(codes) == 2 * len(names) - 1 and calls.min() >= -1 and codes[1::2].max(initial=0) <= ord(" "):
        return calls
    cells = text.replace("NA", "nan").split()
    if len(cells) != len(names):
        raise UserError(f"{place} has {len(cells):,} genotypes, not {len(names):,}. Write the file again.")
    try:
        dosages = np.array(cells, np.float32)
        wrong = np.flatnonzero((dosages < 0) | (dosages > 2)).tolist()
    except ValueError:
        wrong = [j for j, cell in enumerate(cells) if not re.fullmatch(r"nan|\d(\.\d*)?(e-\d+)?", cell)]
    if wrong:
        raise UserError(
            f"{place}, column {names[wrong[0]]!r}: {cells[wrong[0]][:40]!r} is not NA or a number from "
            "0 to 2. Write the file again with `plink2 --export A`."
        )
    return dosages
