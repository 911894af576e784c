"""The order of a category's levels, where their names show one: grades, stages, bands, low to high."""

import re
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

# A word or two in front, a number, then a subdivision: 3, G2, pT1c, Stage IIIA1, 2+, <40, 40-49.
_NUMBERED = re.compile(
    r"(?P<prefix>[a-z_ ]*?)(?P<bound>[<>]=?|[≤≥])? ?(?P<number>\d+(?:\.\d+)?|(?<![a-z])(?:iv|i{1,3}))"
    r"(?P<part>[a-d]\d?|mi)?(?:\+| ?(?:-|\u2013|/|to) ?(?:[\d.]+|iv|i{1,3}))?(?: [a-z ]+)?"
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_WORDS = (
    "none no absent negative never",
    "minimal",
    "low mild weak well light small former",
    "intermediate medium moderate moderately",
    "high severe strong poor poorly heavy large current",
    "undifferentiated",
)
_DEGREES = {word: rank for rank, words in enumerate(_WORDS) for word in words.split()}
# Things that are numbered to tell them apart, not to rank them.
_UNORDERED = re.compile(
    r"site|cent(er|re)|hospital|clinic(?!al)|\blab|batch|plate|chip|lane|\brun|study|cohort|clust|type|race|"
    r"ethnic|region|country|\barm|treatment|family|herd|breed|population|stratum|\bid\b"
)


class _Place(NamedTuple):
    prefix: str
    rank: float
    part: str


def in_order(name: str, levels: Iterable[str]) -> list[str]:
    """The levels that lie on one scale, lowest first. Others, such as GX beside G1 to G3, are left out."""
    levels = list(levels)
    places = {level: place for level in levels if (place := _place(level))}
    prefixes = {place.prefix for place in places.values()}
    if len(prefixes) != 1 or 2 * len(places) < max(len(levels), 3):
        return []
    if _UNORDERED.search(re.sub(r"[\W_]", " ", f"{name} {prefixes.pop()}".lower())):
        return []
    return sorted(places, key=places.__getitem__)


def nearest(level: str, scale: Sequence[str]) -> str | None:
    """The level of `scale` that is closest, or None if `level` does not belong on it."""
    if level in scale:
        return level
    place, places = _place(level), [known for other in scale if (known := _place(other))]
    if place is None or not places or place.prefix != places[0].prefix:
        return None
    after = bisect(places, place)
    beside = range(max(after - 1, 0), min(after + 1, len(places)))
    return scale[min(beside, key=lambda i: abs(places[i].rank - place.rank))]


def joined(scale: Sequence[str], counts: Mapping[str, int], fewest: int) -> list[list[str]]:
    """Runs of neighbours with at least `fewest` samples each, or else two runs.

    The rarest joins its closer neighbour, so IIIA joins IIIB before IIB; or of two as close, the rarer.
    """
    runs = [[level] for level in scale]
    ranks = {level: place.rank for level in scale if (place := _place(level))}
    while len(runs) > 2:
        sizes = [sum(counts[level] for level in run) for run in runs]
        rarest = sizes.index(min(sizes))
        if sizes[rarest] >= fewest:
            break
        first = min(
            (i for i in (rarest - 1, rarest) if 0 <= i < len(runs) - 1),
            key=lambda i: (ranks[runs[i + 1][0]] - ranks[runs[i][-1]], sizes[i] + sizes[i + 1]),
        )
        runs[first : first + 2] = [runs[first] + runs[first + 1]]
    return runs


def _place(level: str) -> _Place | None:
    text = level.strip().lower().replace("_", " ")
    if found := _NUMBERED.fullmatch(text):
        number = _ROMAN.get(found["number"]) or float(found["number"])
        nudge = {"<": -0.5, "≤": -0.5, ">": 0.5}.get((found["bound"] or " ")[0], 0)
        return _Place(found["prefix"].strip(), number + nudge, found["part"] or "")
    degrees = [_DEGREES[word] for word in re.findall(r"[a-z]+", text) if word in _DEGREES]
    if len(degrees) != 1:
        return None
    beyond = (0.5 if degrees[0] > _DEGREES["medium"] else -0.5) * text.startswith("very")
    return _Place("(degree)", degrees[0] + beyond, "")
