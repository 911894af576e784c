"""Which rows of a matrix are genes, and what becomes of several rows for one gene."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Ints
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.cells import name_key
from pathsieve.readers.names import is_tally
from pathsieve_tools.import_data.request import Request

_NO_GENE = re.compile(r"(REV|CON)__|(rev|contam|DECOY)_|(ERCC-[0-9]{5}|SIRV[0-9]+|(NEG|POS)_[A-H](\(.*\))?)$")
_FLAGS = ("reverse", "decoy", "contaminant", "potentialcontaminant", "onlyidentifiedbysite")


def only_genes(assay: Assay, request: Request) -> Assay:
    """Without tallies of reads, spike-ins, and a protein search's decoys and contaminants."""
    names = assay.features.index
    unwanted = np.array([is_tally(name) or bool(_NO_GENE.match(name)) for name in names])
    for heading, column in assay.features.items():
        if name_key(heading) in _FLAGS:
            unwanted |= column.str.casefold().isin(["+", "true"]).to_numpy()
    if unwanted.all():
        raise UserError(f"{assay.source} has no genes, only {examples(names, 3)}. Give the table of counts.")
    if not unwanted.any():
        return assay
    request.warn(f"Dropped {unwanted.sum():,} rows that are no genes: {examples(names[unwanted], 3)}.")
    return assay.with_features(~unwanted)


def _without_empty_copies(
    assay: Assay, positions: Ints, names: list[str], request: Request
) -> tuple[Ints, list[str]]:
    """Aligners give a gene's reads to its copy on X. The zeros of the copy on Y would halve it."""
    genes = pd.Series(names, dtype=object)
    repeated = np.flatnonzero(genes.duplicated(keep=False))
    values = assay.values[:, positions[repeated]]
    if (values < 0).any():  # on such a scale, zero is a measurement
        return positions, names
    is_empty = pd.Series(~(values > 0).any(axis=0), repeated)
    is_masked = assay.features.index[positions[repeated]].str.endswith("_PAR_Y")
    has_other = ~is_empty.groupby(genes[repeated]).transform("all")
    empty = repeated[is_empty & (has_other | is_masked) & genes[repeated].isin(genes[repeated][~is_masked])]
    if len(empty):
        request.warn(
            f"{assay.source}: dropped empty copies of {len(empty):,} genes: {examples(genes[empty], 3)}."
        )
    return np.delete(positions, empty), list(genes.drop(empty))


def one_for_each_gene(assay: Assay, positions: Ints, names: list[str], request: Request) -> Assay:
    """Merge the rows at `positions` by their `names`, as --duplicates says."""
    positions, names = _without_empty_copies(assay, positions, names, request)
    codes, genes = pd.factorize(np.array(names, dtype=object))
    firsts = positions[np.unique(codes, return_index=True)[1]]
    is_same = len(positions) == len(firsts) == len(assay.features) and (np.diff(firsts) == 1).all()
    values = assay.values if is_same else assay.values.take(firsts, axis=1)
    repeated = np.flatnonzero(np.bincount(codes) > 1)
    if len(repeated):
        what = f"{assay.source}: {len(repeated):,} genes have several rows ({examples(genes[repeated], 3)})"
        if request.duplicates == "error":
            raise UserError(f"{what}. Keep one row for each, or choose another rule with --duplicates.")
        request.warn(f"{what}; each takes their {request.duplicates} (see --duplicates).")
    if len(repeated) and request.duplicates != "first":
        involved = np.isin(codes, repeated)
        rows = assay.values.T[positions[involved]]
        count = len(rows)
        members = sparse.csr_array(
            (np.ones(count), (np.searchsorted(repeated, codes[involved]), np.arange(count)))
        )
        sums, known = members @ np.nan_to_num(rows), members @ np.isfinite(rows)
        divisor = known if request.duplicates == "mean" else 1
        values[:, repeated] = np.divide(sums, divisor, out=np.full_like(sums, np.nan), where=known > 0).T
    features = names_only(genes)
    originals = np.array(assay.features.index, dtype=object)[firsts]
    if (originals != genes).any():
        features["original_id"] = originals
    return replace(assay, values=values, features=features)
