"""VCF and BCF, through cyvcf2."""

import gzip
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.text import GZIP_MAGIC, peek
from pathsieve.readers.variants import GenotypeFile, GenotypeRows, fails, variant_table

_NO_SECOND_ALLELE = -2  # cyvcf2's code
_BY_TYPE = np.array([0, 1, 2, -1], np.int8)
_CALLS = re.compile(rb"(?:[/|]?+(?:[0-9]{1,4}+|\.)(?:[/|](?:[0-9]{1,4}+|\.))?+(?::[^\t]*+)?+(?:\t|$))*+")
_SHAPE = bytes.maketrans(b"123456789.|", b"0000000000/")
_ALWAYS_AUTOSOMES = frozenset(map(str, range(1, 19)))  # a pig's X is 19
_ROUNDING = 0.011  # servers write two or three decimals


def read_vcf(path: Path) -> GenotypeFile:
    """Each ALT allele's dosage, or else its count. As in PLINK, a haploid one counts double."""
    try:
        import cyvcf2
    except ImportError as error:
        raise UserError("Reading VCF needs cyvcf2. Install it with: pip install 'pathsieve[vcf]'") from error

    cyvcf2.cyvcf2.set_htslib_log_level(0)
    found, described, place = GenotypeRows(str(path)), [], "in its header"
    try:
        with _for_htslib(path) as readable, np.errstate(invalid="ignore"):  # htslib's NaN signals
            # An absolute path, which htslib cannot take for a URL.
            reader = cyvcf2.VCF(str(readable.resolve()), gts012=True, strict_gt=True)
            samples, header = reader.samples, reader.raw_header
            header += _own_header(path)
            for record in reader if samples else ():
                place = f"at or after {record.CHROM}:{record.POS}"
                alternatives = record.ALT or ["."]
                found.add(_genotypes(record, len(alternatives), path))
                site = (record.ID or ".", record.CHROM, record.POS)
                described += [(*site, allele, record.REF, record.FILTER or ".") for allele in alternatives]
            reader.close()
    except (UserError, MemoryError):
        raise
    except Exception as error:  # cyvcf2 raises plain Exception
        raise UserError(
            f"{path} is cut, or is not valid VCF {place}. Check it with `bcftools view`."
        ) from error
    if not described:
        raise UserError(f"{path} holds no genotypes. Give a VCF with sample columns and variants.")
    names, chromosomes, positions, counted, other, filters = zip(*described, strict=True)
    variants = variant_table(names, chromosomes, positions, counted, other)
    return GenotypeFile(Assay(str(path), found.stacked().T, names_only(samples), variants), filters, header)


def _genotypes(record: Any, alternatives: int, path: Path) -> NDArray[Any]:
    """One row for each ALT allele. A sample with no dosage gets its call."""
    fields = record.FORMAT
    values: Any = None if fields == ["GT"] else _dosages(record, alternatives, path)
    if "GT" in fields and (values is None or np.isnan(values.max())):
        calls = _calls(record, alternatives)
        values = calls if values is None else np.where(np.isnan(values), calls, values)
    if values is None:
        raise UserError(
            f"{path} has neither calls (GT) nor dosages (DS, HDS or GP) at {record.CHROM}:{record.POS}. "
            "Call the genotypes first, as with `bcftools call`."
        )
    if "FT" in fields:
        values[:, [fails(filters or ".") for filters in record.format("FT")]] = -1
    return values


def _calls(record: Any, alternatives: int) -> NDArray[np.int8]:
    """A half call is missing."""
    if alternatives == 1:
        return _BY_TYPE[record.gt_types][None]
    alleles = record.genotype.array()[:, :-1]
    first = alleles[:, 0]
    second = np.where(alleles[:, -1] == _NO_SECOND_ALLELE, first, alleles[:, -1])
    numbers = np.arange(1, alternatives + 1)[:, None]
    return np.where((first < 0) | (second < 0), -1, (first == numbers).astype(np.int8) + (second == numbers))


def _dosages(record: Any, alternatives: int, path: Path) -> NDArray[np.float32] | None:
    """From the first of DS, HDS and GP that the record can give them by."""
    dosages = _numbers(record, "DS", path)
    if dosages is not None and len(dosages) == alternatives:
        is_haploid = _haploid(record, alternatives, path)
        # Some programs have doubled them already.
        if is_haploid is not None and not (dosages[:, is_haploid] > 1 + _ROUNDING).any():
            dosages[:, is_haploid] *= 2
    elif alternatives == 1 and (halves := _numbers(record, "HDS", path)) is not None:
        dosages = halves[:1] + np.where(np.isnan(halves[-1:]), halves[:1], halves[-1:])
    else:
        chances = _numbers(record, "GP", path)
        dosages = None if chances is None else _expected(chances, alternatives)
    if dosages is None or not (highest := np.fmax.reduce(dosages, axis=None)) > 2:
        return dosages
    if highest > 2 + _ROUNDING:
        raise UserError(f"{path}: a dosage is {highest:g} at {record.CHROM}:{record.POS}. Give diploid ones.")
    return np.minimum(dosages, 2)


def _numbers(record: Any, field: str, path: Path) -> NDArray[np.float32] | None:
    """One column a sample, with NaN for what is missing."""
    values = record.format(field) if field in record.FORMAT else None
    if values is None:
        return None
    if values.dtype.kind not in "fi":
        raise UserError(f"{path}: the header does not declare {field} as Type=Float. Add its ##FORMAT line.")
    if values.dtype.kind == "i":
        values = np.where(values >= 0, values, np.nan).astype(np.float32)
    return values.T + 0  # which turns htslib's signalling NaN into the usual one


def _haploid(record: Any, alternatives: int, path: Path) -> NDArray[np.bool_] | None:
    """Which samples have one copy. None if nothing tells, or none can: looking takes time."""
    if "GT" not in record.FORMAT:
        halves = _numbers(record, "HDS", path)
        return None if halves is None else np.isfinite(halves).sum(axis=0) == alternatives
    if record.ploidy > 1 and record.CHROM.removeprefix("chr") in _ALWAYS_AUTOSOMES:
        return None
    alleles = record.genotype.array()[:, :-1]
    return (alleles[:, 0] >= 0) & ((alleles.shape[1] == 1) | (alleles[:, -1] == _NO_SECOND_ALLELE))


def _expected(chances: NDArray[np.float32], alternatives: int) -> NDArray[np.float32] | None:
    """From the chance of each genotype, in VCF's order. None if they are on the phred scale of VCF 4.2."""
    filled, given = np.nan_to_num(chances), np.isfinite(chances).sum(axis=0)
    total = filled.sum(axis=0)
    if (total > 1 + 3 * _ROUNDING).any():
        return None
    second, first = np.tril_indices(alternatives + 1)
    numbers = np.arange(1, alternatives + 1)[:, None]
    dosages = np.full((alternatives, len(total)), np.nan, np.float32)
    for copies in (
        (first == numbers) * 1 + (second == numbers),
        2 * (np.arange(alternatives + 1) == numbers),
    ):
        if (fits := (given == copies.shape[1]) & (total > 0)).any():  # diploid samples, then haploid ones
            dosages[:, fits] = copies @ filled[: copies.shape[1], fits] / total[fits]
    return dosages


@contextmanager
def _for_htslib(path: Path) -> Iterator[Path]:
    """The file, or a copy without what htslib refuses: VCF 4.4's phase, negative positions, stray spaces."""
    if peek(path).startswith(b"BCF") or not sum(line != mended for line, mended in _checked_lines(path)):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "mended.vcf.gz")
        with gzip.open(copy, "wb", compresslevel=1) as stream:
            stream.writelines(mended for _, mended in _checked_lines(path))
        yield copy


def _checked_lines(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """Each line, and its mended form. cyvcf2 crashes the process on a malformed call, so look first."""
    samples = None
    for number, line in enumerate(_lines(path), 1):
        bare = line.rstrip(b"\r\n")
        tidy = bare.rstrip(b" ") + b"\n" if bare.endswith(b" ") else line
        if samples is None:
            samples = line.count(b"\t") - 8 if line.startswith(b"#CHROM") else None
            yield line, tidy
            continue
        *site, calls = bare.rstrip(b" ").split(b"\t", 9)
        if not (site or calls) or (len(site) > 1 and site[1].startswith(b"-")):
            yield line, b""
        elif samples < 1 or _is_usual(calls, samples):
            yield line, tidy
        elif len(site) == 9 and _is_whole(calls, site[8], samples):
            yield line, tidy.replace(b"\t|", b"\t").replace(b"\t/", b"\t")
        else:
            raise UserError(
                f"{path}, line {number:,} does not hold a haploid or diploid genotype for each sample. "
                "Fetch the file again if it is cut; otherwise mend or remove the line."
            )


def _is_usual(calls: bytes, samples: int) -> bool:
    """Whether every sample starts with a plain diploid call, which is far quicker to see."""
    shape = calls.translate(_SHAPE)
    if len(shape) == 4 * samples - 1:
        return shape + b"\t" == b"0/0\t" * samples
    padded = b"\t" + shape + b"    "
    tabs = np.flatnonzero(np.frombuffer(padded, np.uint8) == ord("\t"))
    words = np.ndarray(len(padded) - 4, np.uint32, padded, 1, (1,))  # the four bytes after each one
    return words[tabs].tobytes() == b"0/0:" * samples


def _own_header(path: Path) -> str:
    """htslib skips the lines that it cannot parse, such as PLINK's of the species."""
    lines: Iterator[bytes] = takewhile(lambda line: line.startswith(b"##"), _lines(path))
    return b"".join(lines).decode(errors="replace")


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file


def _is_whole(calls: bytes, fields: bytes, samples: int) -> bool:
    if not calls or calls.count(b"\t") != samples - 1 or calls.endswith(b"\t"):
        return False
    names = fields.split(b":")
    return b"GT" not in names or (names[0] == b"GT" and _CALLS.fullmatch(calls) is not None)
