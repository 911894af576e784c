"""PLINK's tables of variants (.bim, .pvar) and of samples (.fam, .psam)."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.text import read_file, read_lines

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# The columns of a file with no header, by their number.
_BIM = {6: ("CHROM", "ID", "CM", "POS", "ALT", "REF"), 5: ("CHROM", "ID", "POS", "ALT", "REF")}
FAM = ("FID", "IID", "PAT", "MAT", "SEX", "phenotype")
_IDENTITY = ("FID", "IID", "SID", "PAT", "MAT", "SEX")
_SEXES = {"1": "male", "M": "male", "2": "female", "F": "female"}


@dataclass(frozen=True)
class VariantTable:
    columns: Mapping[str, Sequence[str]]  # named as in a .pvar file
    positions: list[int]
    header: str


def read_variants(path: Path) -> VariantTable:
    lines = filled_lines(_content(path), str(path))
    columns, numbers = _columns(lines, path, "#CHROM", _BIM)
    if absent := [name for name in ("POS", "ID", "REF", "ALT") if name not in columns]:
        raise UserError(f"{path} has no column {absent[0]}. Is it the .pvar file?")
    for number, position in zip(numbers, columns["POS"], strict=True):
        if not position.removeprefix("-").isdecimal() or len(position) > 12:
            raise UserError(f"{path}, line {number:,}: {position!r} is not a position. Is it the .bim file?")
    header = "\n".join(line for _, line in lines[: len(lines) - len(numbers)])
    return VariantTable(columns, list(map(int, columns["POS"])), header)


def read_samples(path: Path) -> pd.DataFrame:
    lines = filled_lines(read_file(path), str(path))
    columns, _ = _columns(lines, path, ("#FID", "#IID"), {6: FAM, 5: FAM[:5]})
    if "IID" not in columns:
        raise UserError(f"{path} has no column IID. Is it the .psam file?")
    return sample_table(columns)


def sample_table(columns: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Samples are named by IID, with the family in front and the SID behind where that tells them apart."""
    names = columns["IID"]
    for parts in (("FID", "IID"), ("FID", "IID", "SID")):
        if len(set(names)) < len(names):
            names = list(
                map("_".join, zip(*(columns[part] for part in parts if part in columns), strict=True))
            )
    table = {"fam_sex": [_SEXES.get(sex.upper(), "") for sex in columns.get("SEX", [""] * len(names))]}
    table |= {name: _phenotype(cells) for name, cells in columns.items() if name not in _IDENTITY}
    if "PHENO1" in table:  # PLINK's name for one that has none
        table.setdefault("phenotype", table["PHENO1"])
    # Without parents, the first column is often a population.
    if "FID" in columns and {*columns.get("PAT", ()), *columns.get("MAT", ())} - {"0", "NA"}:
        table["family"] = list(columns["FID"])
    return pd.DataFrame(table, index=pd.Index(names, dtype=object), dtype=object)


def filled_lines(content: bytes, source: str) -> list[tuple[int, str]]:
    return [item for item in enumerate(read_lines(content, source), 1) if item[1] and not item[1].isspace()]


def _phenotype(cells: Sequence[str]) -> list[str]:
    """-9, NA and NONE are missing. So is 0, if the rest are 1 for a control and 2 for a case."""
    levels = pd.Series(sorted(set(cells)), dtype=object)
    numbers = pd.to_numeric(levels, errors="coerce")
    is_missing = (numbers == -9) | levels.str.upper().isin(["NA", "NAN", "NONE"])
    labels = levels.mask(is_missing, "")
    if (is_missing | numbers.isin([0, 1, 2])).all():
        labels = numbers.map({1: "control", 2: "case"}).astype(object).where(numbers > 0, "")
    return list(map(dict(zip(levels, labels, strict=True)).__getitem__, cells))


def _content(path: Path) -> bytes:
    content = read_file(path)
    if not content.startswith(_ZSTD_MAGIC):
        return content
    try:
        import zstandard
    except ImportError as error:
        raise UserError(f"{path} needs zstandard. Install it with: pip install 'pathsieve[pgen]'") from error
    try:
        return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(content), read_across_frames=True).read()
    except zstandard.ZstdError as error:
        raise UserError(f"{path} is cut or damaged ({error}). Fetch it again.") from error


def _columns(
    lines: list[tuple[int, str]],
    path: Path,
    header_start: str | tuple[str, ...],
    layouts: Mapping[int, Sequence[str]],
) -> tuple[dict[str, list[str]], list[int]]:
    """The file's columns by name, and the number of each line. `layouts` name those of a bare file."""
    first = next((row for row, (_, line) in enumerate(lines) if not line.startswith("#")), len(lines))
    if first == len(lines):
        raise UserError(f"{path} holds only a header. Write the files again.")
    names = layouts.get(len(lines[first][1].split()), layouts[6])
    is_cut = False  # a whole VCF may stand in for a .pvar file
    if first and lines[first - 1][1].startswith(header_start):
        names = lines[first - 1][1][1:].split()
        if is_cut := "INFO" in names:  # which may hold spaces, and has nothing of use after it
            names = names[: names.index("INFO")]
    words: list[str] = []
    for number, line in lines[first:]:
        cells = line.split(None, len(names))[: len(names)] if is_cut else line.split()
        if len(cells) != len(names):
            raise UserError(
                f"{path}, line {number:,} has {len(cells)} fields. It needs {len(names)}: {' '.join(names)}."
            )
        words += cells
    columns = {name: words[column :: len(names)] for column, name in enumerate(names)}
    return columns, [number for number, _ in lines[first:]]
