"""Gene sets from the package or from users' files, matched to a dataset's features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from pathsieve.base.attachment import Attachment
from pathsieve.base.context import Context
from pathsieve.data import Dataset, GeneSets, gene_names
from pathsieve.declarations.gene_sets import MAX_SIZE, MIN_SIZE
from pathsieve.errors import UserError, examples
from pathsieve.readers.gene_sets import read_gene_sets

Source = str | Attachment  # the name of a packaged collection, or a file
_DEFAULT: tuple[Source, ...] = ("hallmark", "reactome")
_POOR_MATCH = 0.1


@dataclass(frozen=True, eq=False)
class _Match:
    sets: GeneSets
    mismatch: str  # what to tell the user if the two sides' names hardly meet
    ambiguous: list[str]  # the features and members whose gene is in doubt


def has_pathways(data: Dataset) -> bool:
    """Whether there are sets when none are named: attached already, or packaged ones that fit."""
    if data.gene_sets is not None or data.matrix.holds_genotypes:
        return data.gene_sets is not None
    matches = _matches(_DEFAULT, data)
    return not _mismatch(matches) and any(
        len(replace(data, gene_sets=with_usual_limits(match.sets)).pathways) for match in matches
    )


def sources_for(data: Dataset, named: Sequence[Source] | None) -> tuple[Source, ...]:
    """Where the sets come from; nowhere, if those attached are to stay."""
    return tuple(dict.fromkeys(named or (() if data.gene_sets else _DEFAULT)))


def described(sources: Sequence[Source]) -> str:
    versions = gene_names.versions()
    return " and ".join(
        f"{each} ({versions[each]})" if isinstance(each, str) else each.name for each in sources
    )


def gene_sets_for(data: Dataset, sources: Sequence[Source], context: Context) -> GeneSets:
    """The sets of all sources over the dataset's features, or with no source those that it has."""
    if not sources:
        assert data.gene_sets is not None
        return data.gene_sets
    matches = _matches(sources, data)
    packaged = [match for source, match in zip(sources, matches, strict=True) if isinstance(source, str)]
    if mismatch := _mismatch(packaged):
        raise UserError(
            f"{mismatch} The sets that come with pathsieve are of human genes, known by their symbols, "
            "Ensembl or Entrez ids. For another species, or for variants, give a file with --gene-sets; "
            "for probes, name their genes with `import --platform`."
        )
    for source, match in zip(sources, matches, strict=True):
        if match.mismatch and isinstance(source, Attachment):
            message = f"{match.mismatch} Use sets for this species and kind of identifier."
            if match.sets.membership.nnz == 0:
                raise UserError(message)
            context.warn(message)
    if ambiguous := sorted({name for match in matches for name in match.ambiguous}):
        context.warn(
            f"Ambiguous gene names were left unmatched ({len(ambiguous):,}): {examples(ambiguous, 3)}. "
            "Each fits several genes, or a gene that another feature fits too."
        )
    return with_usual_limits(GeneSets.joined([match.sets for match in matches]))


def with_usual_limits(sets: GeneSets) -> GeneSets:
    return replace(sets, min_size=MIN_SIZE, max_size=MAX_SIZE)


def _mismatch(matches: Sequence[_Match]) -> str:
    """A small collection may miss a panel of genes that another covers."""
    return matches[0].mismatch if matches and all(match.mismatch for match in matches) else ""


def _matches(sources: Sequence[Source], data: Dataset) -> list[_Match]:
    names, genes = tuple(gene_names.gene_of(data.features).tolist()), gene_names.identified(data.features)
    return [_match(source, names, genes) for source in sources]


@lru_cache(maxsize=8)  # every fold asks again
def _match(source: Source, names: tuple[str, ...], genes: gene_names.Genes) -> _Match:
    if isinstance(source, str):
        members = read_gene_sets((gene_names.FOLDER / f"{source}.gmt.gz").read_bytes(), source)
    else:
        members = read_gene_sets(source.content, source.name)
    listed = sorted(set().union(*members.values()))
    own, keys = set(names), genes.keys.tolist()
    symbol_of = dict(zip(listed, gene_names.current_symbols(listed), strict=True))
    unclear = [name for name, key in symbol_of.items() if key == "" and name not in own]
    # A member that a feature has for its very name means that feature, whatever else the name could mean.
    key_of = {name: key or name for name, key in symbol_of.items()} | dict(zip(names, keys, strict=True))
    if any(key_of[name] != name for name in listed):
        members = {name: [key_of[gene] for gene in each] for name, each in members.items()}
    sets = GeneSets.match(members, genes.keys)

    found = np.bincount(sets.membership.indices, minlength=len(names)) > 0
    strays = pd.Index(names, dtype=object)[~found]
    ambiguous = [*unclear, *strays[genes.ambiguous[~found]]]
    if found.sum() >= max(_POOR_MATCH * min(len(listed), len(names)), 1):
        return _Match(sets, "", ambiguous)
    mismatch = (
        f"Only {found.sum():,} of the {len(listed):,} genes in {source} are among the {len(names):,} "
        f"features. The sets have names like {examples([name for name in listed if name not in own][:3])}, "
        f"and the data {examples(strays[:3])}."
    )
    return _Match(sets, mismatch, ambiguous)
