"""Read genotypes in any of their formats, put the files together, and give each variant a name of its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Mask
from pathsieve.errors import UserError, examples
from pathsieve.genetics.calls import missing_code
from pathsieve.readers.assay import Assay
from pathsieve.readers.plink import BED_MAGIC, PLINK_MAGIC, read_binary, read_raw
from pathsieve.readers.regions import HUMAN_AUTOSOMES, could_be_human, plink_codes
from pathsieve.readers.text import peek, read_file
from pathsieve.readers.variants import GenotypeFile, check_calls
from pathsieve.readers.vcf import read_vcf
from pathsieve_tools.import_data.request import Request

_CONVERT = "Convert it with `plink2 --make-pgen`, and give the .pgen file."


def read_genotypes(paths: Sequence[Path], request: Request) -> Assay:
    if request.bim and len(request.bim) != len(paths):
        raise UserError(f"Give one --bim for each of the {len(paths)} genotype files, in the same order.")
    files = [_read(path, number, request) for number, path in enumerate(paths)]
    assay = _side_by_side([file.assay for file in files], request)
    is_usable = _usable(assay, np.concatenate([file.failed for file in files]), request)
    chromosomes = assay.features["chromosome"].replace(_chromosome_codes(files, request))
    assay = replace(assay, features=assay.features.assign(chromosome=chromosomes.astype(object)))
    return _named_once(_only(assay, is_usable), request)


def _read(path: Path, number: int, request: Request) -> GenotypeFile:
    if not path.is_file():
        raise UserError(f"--genotypes needs a file on disk, and {path} is a pipe. Save it first.")
    start = peek(path)
    if start.startswith((b"##fileformat=VCF", b"BCF")):
        return read_vcf(path)
    if start.startswith(PLINK_MAGIC + b"\0") or start[16:20] == b"bgen":
        raise UserError(f"{path} is a BGEN file, or a .bed file in the layout of PLINK 0.99. {_CONVERT}")
    if start.startswith(b"PK\x03\x04"):
        raise UserError(f"{path} is a zip archive. Unpack it, and give the genotype files in it.")
    if not start.startswith(PLINK_MAGIC):
        return read_raw(read_file(path), str(path))
    order = 1 if start.startswith(BED_MAGIC) else -1  # one name may serve both kinds of file set
    bim = request.bim[number] if request.bim else _beside(path, ["bim", "pvar.zst", "pvar"][::order], "--bim")
    fam = request.fam or _beside(path, ["fam", "psam"][::order], "--fam")
    tag = f" {number + 1}" if number else ""
    request.context.also_read.update({f"bim{tag}": bim, f"fam{tag}": fam})
    return read_binary(path, bim, fam)


def _beside(path: Path, endings: Sequence[str], flag: str) -> Path:
    places = [path.with_suffix(f".{ending}") for ending in endings]
    if found := next(filter(Path.is_file, places), None):
        return found
    raise UserError(f"{path} needs its .{endings[0]} file, and there is no {places[0]}. Name it with {flag}.")


def _side_by_side(assays: list[Assay], request: Request) -> Assay:
    """Samples are matched by name. A file may lack some, as one of the Y chromosome does."""
    if len(assays) == 1:
        return assays[0]
    fullest = max(assays, key=lambda assay: len(assay.samples))
    names, variants = fullest.samples.index, pd.concat([assay.features for assay in assays])
    if not names.is_unique:
        return fullest  # which the import goes on to refuse
    dtype = np.result_type(*(assay.values.dtype for assay in assays))
    source = f"{assays[0].source} with {len(assays) - 1} more"
    check_calls(len(names), len(variants), source, dtype.itemsize)
    values, start = np.empty((len(names), len(variants)), dtype), 0
    for assay in assays:
        rows = names.get_indexer(assay.samples.index)
        if len(strangers := assay.samples.index[(rows < 0) | assay.samples.index.duplicated()]):
            raise UserError(
                f"{assay.source} has samples that {fullest.source} lacks: {examples(strangers, 3)}. Genotype "
                "files must hold other variants of the same samples. Put batches of samples together first, "
                "with `bcftools merge` or `plink --merge-list`."
            )
        part = values[:, start : (start := start + len(assay.features))]
        if len(absent := names.difference(assay.samples.index)):
            request.warn(f"{assay.source} lacks {examples(absent, 3)}, whose genotypes there are missing.")
            part[:] = missing_code(values)
        part[rows] = assay.values
        if assay.values.dtype != dtype:
            part[part < 0] = np.nan
    return Assay(source, values, fullest.samples, variants)


def _usable(assay: Assay, has_failed: Mask, request: Request) -> Mask:
    has_failed = has_failed & (not request.keep_failed_variants)
    is_excluded = assay.features["position"].to_numpy() < 0
    if (has_failed | is_excluded).all():
        raise UserError(
            f"Every variant of {assay.source} has failed a FILTER or has a negative position. "
            "Check the file, or pass --keep-failed-variants."
        )
    for dropped, why in (
        (has_failed, "that failed a FILTER, which --keep-failed-variants keeps"),
        (is_excluded, "with a negative position, which is PLINK's mark for an excluded one"),
    ):
        if dropped.any():
            request.warn(
                f"Dropped {dropped.sum():,} variants {why}: {examples(assay.features.index[dropped], 3)}."
            )
    return ~(has_failed | is_excluded)


def _chromosome_codes(files: Sequence[GenotypeFile], request: Request) -> dict[str, str]:
    """The chromosome numbers that stand for X, Y, XY and MT."""
    seen = {name for file in files for name in file.chromosomes}
    if autosomes := request.autosomes or next(filter(None, (file.autosomes for file in files)), None):
        return plink_codes(autosomes)
    return plink_codes(HUMAN_AUTOSOMES) if could_be_human(seen) else {}


def _only(assay: Assay, keep: Mask) -> Assay:
    if keep.all():
        return assay
    return replace(assay, values=assay.values[:, keep], features=assay.features[keep])


def _named_once(assay: Assay, request: Request) -> Assay:
    variants = assay.features
    names = np.array(variants.index, dtype=object)
    unclear = variants.index.duplicated(keep=False) | (names == ".")
    renamed = unclear | (request.variant_names == "position")
    if not renamed.any():
        return assay
    if request.variant_names == "position" and not variants["position"].any():
        raise UserError(
            f"{assay.source} gives no positions. Leave out --variant-names, or import a .bed or VCF."
        )
    if request.variant_names == "id":
        request.warn(
            f"{unclear.sum():,} variants have a repeated id or none "
            f"({examples(dict.fromkeys(names[unclear]), 3)}) "
            "and are named by position and alleles. `--variant-names position` names all of them so."
        )
    names[renamed] = _names_by_place(variants[renamed])

    # A variant listed again is dropped if it says nothing new, and else numbered.
    keep, copies = np.ones(len(names), bool), dict[str, list[int]]()
    for column in np.flatnonzero(pd.Index(names).duplicated(keep=False)).tolist():
        earlier = copies.setdefault(names[column], [])
        own = assay.values[:, column]
        keep[column] = not any(np.array_equal(own, assay.values[:, j], equal_nan=True) for j in earlier)
        if keep[column]:
            earlier.append(column)
            names[column] += f"#{len(earlier)}" if len(earlier) > 1 else ""
    if not keep.all():
        request.warn(
            f"Dropped {(~keep).sum():,} later copies of the same variant: {examples(names[~keep], 3)}."
        )
    return _only(replace(assay, features=variants.set_axis(pd.Index(names, dtype=object))), keep)


def _names_by_place(variants: pd.DataFrame) -> list[str]:
    """Sorted alleles give one name whichever of them a file counts.

    But A>AT and AT>A at one place are an insertion and a deletion, so those keep their order.
    """
    sites = [
        (f"{chromosome}:{position}" if position else name, other, counted)
        for name, chromosome, position, counted, other in variants.itertuples(name=None)
    ]
    indels = {site for site in sites if len(site[1]) != len(site[2])}
    return [
        ":".join([place, *filter(None, alleles if (place, *alleles[::-1]) in indels else sorted(alleles))])
        for place, *alleles in sites
    ]
