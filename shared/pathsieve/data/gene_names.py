"""Which human gene a name stands for: a current or previous symbol, an Ensembl id or an Entrez id."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Ints, Mask

FOLDER = Path(__file__).with_name("human")
_ID = re.compile(r"ENSG[0-9]{11}(\.[0-9_]+)?|[0-9]+")


@dataclass(frozen=True, eq=False)
class Genes:
    """The gene of each of some features."""

    keys: pd.Index  # the current symbol; the feature's own name if it is unknown or ambiguous
    ambiguous: Mask  # the name fits several genes, or another feature of its assay fits the gene as well


def versions() -> dict[str, str]:
    return json.loads((FOLDER / "versions.json").read_text())


def current_symbols(names: Sequence[str]) -> list[str | None]:
    """Each name's current symbol: None if the name is unknown, and empty if it fits several genes."""
    known = _symbol_by_name()
    found = [known.get(name.partition(".")[0] if _is_versioned(name) else name) for name in names]
    if (numerals := list(filter(str.isdecimal, names))) and not _are_entrez_ids(numerals):
        return [None if name.isdecimal() else symbol for name, symbol in zip(names, found, strict=True)]
    return found


def is_current_symbol(name: str) -> bool:
    return _symbol_by_name().get(name) == name


def gene_of(features: pd.DataFrame) -> pd.Series:
    """Each feature's name without its assay."""
    return features["gene"] if "gene" in features else features.index.to_series()


def identified(features: pd.DataFrame) -> Genes:
    assays = tuple(features["assay"].tolist()) if "assay" in features else ()
    return _identified(tuple(gene_of(features).tolist()), assays)


def gene_numbers(features: pd.DataFrame) -> Ints | None:
    """A number that the features of one gene share; None with one assay, where each has its own."""
    return pd.factorize(identified(features).keys)[0] if "assay" in features else None


def places_of(wanted: pd.DataFrame, offered: pd.DataFrame) -> Ints:
    """Each wanted feature's place among those offered, by its name or else by its gene; -1 if it has none."""
    places = offered.index.get_indexer(wanted.index)
    lacking, spare = np.flatnonzero(places < 0), np.setdiff1d(np.arange(len(offered)), places)
    if len(lacking) and len(spare):
        found = _current_names(offered)[spare].get_indexer(_current_names(wanted)[lacking])
        places[lacking] = np.where(found < 0, -1, spare[found])
    return places


def symbols(features: pd.DataFrame) -> pd.Series:
    """What results call each feature: an id becomes its symbol, and any other name stays as it is."""
    is_id = [_ID.fullmatch(gene) is not None for gene in gene_of(features).tolist()]
    names = np.where(is_id, _current_names(features), features.index) if any(is_id) else features.index
    return pd.Series(names, features.index, dtype=object)


def with_symbols(table: pd.DataFrame, column: str, features: pd.DataFrame) -> pd.DataFrame:
    """Add `symbol` after a column of features or of terms such as `ENSG00000141510:age`, if they are ids."""
    shown = symbols(features)
    renamed = shown[shown != shown.index].to_dict()
    if not renamed or "symbol" in table:
        return table
    table = table.copy()
    spelled = [_term_spelled(term, renamed) for term in table[column]]
    table.insert(table.columns.get_loc(column) + 1, "symbol", spelled)
    return table


def _current_names(features: pd.DataFrame) -> pd.Index:
    """With the gene's current symbol, behind any assay's prefix."""
    keys = identified(features).keys
    if "gene" not in features:
        return keys
    parts = zip(features.index.tolist(), features["gene"].tolist(), keys.tolist(), strict=True)
    return pd.Index([name.removesuffix(gene) + key for name, gene, key in parts], dtype=object)


def _term_spelled(term: str, renamed: dict[str, str]) -> str:
    if term in renamed or ":" not in term:
        return renamed.get(term, term)
    # A feature of a further assay has a colon of its own, so any colon may be the one between factors.
    for colon in re.finditer(":", term):
        first, second = term[: colon.start()], term[colon.end() :]
        if first in renamed or second in renamed:
            return f"{renamed.get(first, first)}:{renamed.get(second, second)}"
    return term


@lru_cache(maxsize=4)  # every fold asks again
def _identified(names: tuple[str, ...], assays: tuple[str, ...]) -> Genes:
    found = np.array(current_symbols(names), object)
    named, ambiguous = np.flatnonzero(found), found == ""
    claims = pd.DataFrame({"gene": pd.factorize(found[named])[0]}, named)
    claims["assay"] = np.array(assays)[named] if assays else 0
    rivals = claims[claims.duplicated(keep=False)]
    # Of a gene's features, one with its current symbol is surest, and next one with its id.
    ranks = [0 if names[i] == found[i] else 1 if _ID.fullmatch(names[i]) else 2 for i in rivals.index]
    rank = pd.Series(ranks, rivals.index, int)
    surest = rivals[rank == rank.groupby([rivals["gene"], rivals["assay"]]).transform("min")]
    ambiguous[rivals.index.difference(surest.drop_duplicates(keep=False).index)] = True
    keys = np.array(names, object)
    sure = named[~ambiguous[named]]
    keys[sure] = found[sure]
    return Genes(pd.Index(keys, dtype=object), ambiguous)


def _is_versioned(name: str) -> bool:
    return "." in name and _ID.fullmatch(name) is not None


def _are_entrez_ids(numerals: list[str]) -> bool:
    """Numbered rows and probes hit some genes by chance: they run on without gaps, or mostly miss."""
    numbers = set(map(int, numerals))
    runs_on = len(numbers) >= 10 and len(numbers) > 0.95 * (max(numbers) - min(numbers) + 1)
    return not runs_on and 2 * sum(map(_symbol_by_name().__contains__, numerals)) > len(numerals)


@cache
def _symbol_by_name() -> dict[str, str]:
    """The symbol is empty for a name that several genes have. A current symbol outranks a previous one."""
    genes = pd.read_csv(FOLDER / "genes.tsv.gz", sep="\t", dtype=object, na_filter=False)
    current = genes["symbol"].tolist()
    known = {symbol.upper(): symbol for symbol in current if "orf" in symbol}  # as many programs write them
    for column in ("prev_symbol", "entrez_id", "ensembl_gene_id"):
        for names, symbol in zip(genes[column].tolist(), current, strict=True):
            for name in names.split("|") if names else ():
                if known.setdefault(name, symbol) != symbol:
                    known[name] = ""
    known.update(zip(current, current, strict=True))
    return known
