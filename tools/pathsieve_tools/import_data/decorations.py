"""See through what programs put around a sample's name: folders, endings, lanes and family ids."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import pandas as pd

from pathsieve.readers.patients import is_identifier

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 10  # cut from either end


def plain_names(names: Sequence[str], tables: Iterable[pd.DataFrame]) -> list[str] | None:
    """The names as a column of some table has them, if cutting all of them alike gives that.

    None if no cut names most of them one to one, or if two cuts do and disagree.
    """
    known = [keys for table in tables for _, column in table.items() if (keys := _keys(column))]
    readings: dict[int, set[tuple[str, ...]]] = {}
    for cut in _cuts(names) if known else ():
        for keys in known:
            found = [keys.get(words) for words in cut]
            if 2 * (count := len(found) - found.count(None)) > min(len(names), len(keys)):
                plain = tuple(key or name for key, name in zip(found, names, strict=True))
                readings.setdefault(count, set()).add(plain)
    best = readings[max(readings)] if readings else set()
    return list(best.pop()) if len(best) == 1 else None


def _keys(column: pd.Series) -> dict[tuple[str, ...], str]:
    """A column's cells by their words. Numbers count only under a heading that calls them ids."""
    cells = [cell for cell in column.unique() if cell]
    if all(re.fullmatch(r"[-+0-9.]+", cell) for cell in cells) and not is_identifier(str(column.name)):
        return {}
    keys = {_words(cell): cell for cell in cells}
    return keys if len(keys) == len(cells) else {}


def _cuts(names: Sequence[str]) -> Iterator[list[tuple[str, ...]]]:
    """Each way to take words off the names' ends that leaves all of them different."""
    for forms in _forms(names):
        words = list(map(_words, forms))
        reach = range(min(max(map(len, words)), _MOST_WORDS))
        parts = [slice(start, -end or None) for start, end in product(reach, reach) if start + end in reach]
        parts += [part for count in reach[1:] for part in (slice(count), slice(-count, None))]
        for part in parts:
            cut = [own[part] for own in words]
            if len(set(cut)) == len(cut):
                yield cut


def _forms(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Also without folders, and without an ending that no gap sets off, as in `lib1Aligned.bam`."""
    bare = tuple(re.split(r"[/\\]", name)[-1] for name in names)
    endings = re.findall(r"(?<=[^\W_])(?=([A-Z][a-z]{3}.*))", bare[0])
    shortened = [tuple(name.removesuffix(ending) for name in bare) for ending in endings]
    return list(dict.fromkeys([tuple(names), bare, *shortened]))


def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name.casefold()))
