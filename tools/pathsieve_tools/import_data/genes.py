"""Name the features of a matrix by gene, once each."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.assay import SYMBOL_COLUMNS, Assay
from pathsieve.readers.cells import MISSING, name_key
from pathsieve.readers.table import distinct_names
from pathsieve_tools.import_data.request import Request
from pathsieve_tools.import_data.rows import one_for_each_gene

_NO_SYMBOL = MISSING | {"---", "-", "?", "."}
_FIREHOSE = re.compile(r"([^|]+)\|([0-9]+)")
_ENSEMBL = re.compile(r"(ENS[A-Z]*[0-9]{9,})(?:\.[0-9]+)?(?:_PAR_Y)?")
_ID, _SYMBOL = (
    r"ENS[A-Z]*[0-9]{9,}(?:\.[0-9]+)?(?:_PAR_Y)?",
    r"(?P<symbol>(?!ENS[A-Z]*[0-9]|PAR_Y)[A-Za-z][^|\s]*)",
)
_GFF_PREFIX = re.compile(r"^(?:(?:gene|transcript):|gene-(?=[A-Z].))")  # Ensembl's and NCBI's
# A symbol that shares its cell with an id.
_COMPOUNDS = tuple(
    map(
        re.compile,
        (
            rf"{_ID}\|{_ID}\|[^|]*\|[^|]*\|[^|]*\|{_SYMBOL}\|.*",  # GENCODE's transcripts
            rf"{_ID}[|_:, ]{_SYMBOL}(?:\|.*)?",
            rf"{_SYMBOL}(?:[|_:,]{_ID}| \((?:{_ID}|[0-9]+)\))",
        ),
    )
)
# Headings that name the genes in some tables, and something else in others.
_MAYBE_SYMBOLS = (
    "genenames",
    "genesymbols",
    "externalgenename",
    "geneshortname",
    "geneassignment",
    "pggenes",
    "genes",
    "gene",
    "assay",
)
_MONTH = "(?:jan|feb|mar|mrz|apr|may|jun|jul|aug|sep|oct|okt|nov|dec|dez)"
_DATE = re.compile(
    rf"[0-9]{{1,2}}[-. ]+{_MONTH}(?:[-. ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,2}}"
    r"|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}(?:[ T]00:00:00)?",
    re.IGNORECASE,
)


def named_by_gene(assay: Assay, platform: pd.DataFrame | None, column: str | None, request: Request) -> Assay:
    """A feature with no symbol keeps its id, and one with several counts for each of them."""
    ids = _plain_ids(assay.features.index)
    if changed := [(old, new) for old, new in zip(assay.features.index, ids, strict=True) if old != new]:
        request.warn(
            f"{assay.source}: shortened {len(changed):,} ids, as {changed[-1][0]!r} to {changed[-1][1]!r}."
        )
    # cBioPortal leaves some symbols blank beside their Entrez ids.
    for _, spare in assay.features.items() if "" in ids else ():
        ids = [name or other for name, other in zip(ids, spare, strict=True)]
    symbols = _symbols(assay, ids, platform, column, request)
    pairs = [
        (position, name)
        for position, own in enumerate(ids)
        for name in symbols.get(position) or [own]
        if name
    ]
    if nameless := len(ids) - len({position for position, _ in pairs}):
        request.warn(f"{assay.source}: dropped {nameless:,} features that have no name.")
    if not pairs:
        raise UserError(f"{assay.source} names no feature. Put gene names in its first column.")
    names = _dates_kept_apart([name for _, name in pairs], assay.source, request)
    positions = np.array([position for position, _ in pairs])
    named = one_for_each_gene(assay, positions, names, request)
    if assay.extras is None:
        return named
    # Another program's entries follow each row to the first gene that it names.
    renamed = dict(zip(assay.features.index[positions][::-1], names[::-1], strict=True))
    features = pd.Index(
        [renamed.get(str(name).strip(), name) for name in assay.extras.features], dtype=object
    )
    return replace(named, extras=replace(assay.extras, features=features))


def _plain_ids(names: pd.Index) -> list[str]:
    """A word that very many ids share, such as a biotype or a genome's name, is no symbol."""
    ids = [_plain_id(name) for name in names]
    if 10 * len(set(ids)) > names.nunique():
        return ids
    found = map(_ENSEMBL.search, names)
    return [ensembl[1] if ensembl else own for ensembl, own in zip(found, ids, strict=True)]


def _plain_id(name: str) -> str:
    if name.isalnum():
        return name
    name = _GFF_PREFIX.sub("", name)
    if found := _FIREHOSE.fullmatch(name):
        return found[2] if found[1] == "?" else found[1]
    if found := _ENSEMBL.fullmatch(name):
        return found[1]
    return next((found["symbol"] for form in _COMPOUNDS if (found := form.fullmatch(name))), name)


def _listed_genes(cell: str) -> list[str]:
    """The symbols in `A /// B`, `A;B`, `A,B`, or Affymetrix's `accession // A // title /// ...`."""
    entries = [entry.split(" // ")[:2][-1] for entry in cell.split("///")]
    names = (
        name.strip() for entry in entries for name in re.split(r";|,(?= ?[^\s,]+(?:,|$))", entry.strip())
    )
    return [name for name in names if name.casefold() not in _NO_SYMBOL]


def _symbol_heading(table: pd.DataFrame, id_column: str | None) -> str | None:
    """The column that names the genes, unless the ids themselves do."""
    by_key = {name_key(name): name for name in table.columns}
    id_key = name_key(id_column or "")
    for key in () if id_key in SYMBOL_COLUMNS else SYMBOL_COLUMNS:
        if key in by_key:
            return by_key[key]
    maybe = [
        by_key[key]
        for key in _MAYBE_SYMBOLS
        if key in by_key and id_key not in SYMBOL_COLUMNS + _MAYBE_SYMBOLS
    ]
    return next((name for name in maybe if table[name].nunique() > len(table) / 10 + 1), None)


def _symbols(
    assay: Assay, ids: list[str], platform: pd.DataFrame | None, column: str | None, request: Request
) -> dict[int, list[str]]:
    """The symbols of each feature that has any, from the platform or from a column of the matrix."""
    table = assay.features if platform is None else platform
    id_column = assay.features.index.name
    if column is None:
        column = (
            _symbol_heading(table, id_column)
            if platform is None
            else _symbol_heading(table.iloc[:, 1:], None)
        )
        if request.platform and platform is not None and column is None:
            if len(table.columns) != 2:
                raise UserError(
                    f"It is unclear which column of {request.platform} names the genes. "
                    f"Give one of {examples(table.columns[1:], 20)} to --symbol-column."
                )
            column = table.columns[1]
    if column in (None, id_column):
        return {row: _listed_genes(name) for row, name in enumerate(ids) if "///" in name}
    if column not in table:
        known = [*table.columns, *filter(None, [id_column])]
        raise UserError(f"--symbol-column: there is no column {column!r}. {suggestion(column, known)}")
    listed: dict[object, list[str]] = {}
    keys = range(len(ids)) if platform is None else map(_plain_id, platform.iloc[:, 0])
    for key, cell in zip(keys, table[column], strict=True):
        listed.setdefault(key, []).extend(_listed_genes(cell))
    found = [listed.get(position if platform is None else name, []) for position, name in enumerate(ids)]
    symbols = {position: list(dict.fromkeys(names)) for position, names in enumerate(found) if names}
    if request.platform and platform is not None and not symbols:
        raise UserError(
            f"{request.platform} gives a gene for no feature: it has {examples(platform.iloc[:, 0], 3)}, and "
            f"{assay.source} has {examples(ids, 3)}. Give the platform that the values were measured on."
        )
    several = sum(len(names) > 1 for names in symbols.values())
    request.warn(
        f"{assay.source}: named {len(symbols):,} of {len(ids):,} features by {column!r}"
        + ("; the others keep their ids" if len(symbols) < len(ids) else "")
        + (f"; {several:,} with several genes count for each." if several else ".")
    )
    return symbols


def _dates_kept_apart(names: list[str], source: str, request: Request) -> list[str]:
    """A spreadsheet turns both MARC1 and MARCH1 into 1-Mar, so such names are neither mended nor merged."""
    numbers = [name for name in names if name.isdecimal()]
    serials = {name for name in numbers if len(name) == 5 and 36526 <= int(name) < 50000}
    dates = set(filter(_DATE.fullmatch, names)) | (
        serials if len(serials) == len(set(numbers)) < len(names) / 2 else set()
    )
    if not dates:
        return names
    found = [name for name in names if name in dates]
    request.warn(
        f"{source}: {len(found):,} gene names look like dates made by a spreadsheet: {examples(found, 30)}. "
        "They match no gene set; restore them (SEPT2, MARCH1) from the original file."
    )
    distinct = iter(distinct_names(found))
    return [next(distinct) if name in dates else name for name in names]
