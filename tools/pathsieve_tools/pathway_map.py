"""Attach gene sets to the features."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declare import Attachment, Context, Option, Table, step
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.data import Dataset, GeneSets
    from pathsieve.steps import Learned

_MIN_SIZE, _MAX_SIZE = 5, 500
_POOR_MATCH = 0.1


def _as_they_stand(data: Dataset) -> Any:
    """After any later filter, unless a step has added columns of its own."""
    if data.gene_sets is None:
        return None
    current = data.pathways.table()
    return current if data.tables.get("pathways", current).columns.isin(current.columns).all() else None


@step(
    example="pathway-map --gene-sets go_cc.gmt",
    makes=("gene_sets",),
    tables=(
        Table(
            "pathways",
            "each pathway's size, with its tests, probability or selection",
            is_summary=True,
            is_result=True,
            derive=_as_they_stand,
        ),
    ),
)
def pathway_map(
    train: Dataset,
    context: Context,
    *,
    gene_sets: Annotated[
        Attachment | None,
        Option(
            "Gene sets (or sets of SNPs) in GMT or GMX format, named as the features are.",
            formats=("tabular", "txt", "gz"),
        ),
    ] = None,
    regions: Annotated[
        Attachment | None,
        Option(
            "For genotypes, instead: gene regions in BED or PLINK's gene-list layout.",
            label="Gene regions",
            formats=("bed", "tabular", "txt"),
        ),
    ] = None,
    flank_kb: Annotated[
        float,
        Option(
            "Kilobases added to each side of a region.",
            label="Flank of a region (kb)",
            minimum=0,
            advanced=True,
        ),
    ] = 0.0,
    min_size: Annotated[
        int | None,
        Option(
            f"Fewest candidate features in a set; {_MIN_SIZE} by default.", label="Smallest set", minimum=1
        ),
    ] = None,
    max_size: Annotated[
        int | None,
        Option(f"Most candidate features in a set; {_MAX_SIZE} by default.", label="Largest set", minimum=1),
    ] = None,
    unmapped: Annotated[
        Literal["drop", "group"],
        Option(
            "Leave features that are in no set out of screens and tests, or make one set of them.",
            label="Features in no set",
        ),
    ] = "drop",
) -> Learned:
    """Attach gene sets to the features.

    Sets are matched by exact name. Their sizes count the features that filters have left, and sets
    that have become identical are merged under all their names. The file is kept inside the dataset.
    Given no file, it sets new limits on the sets that are attached already.

    Writes the table `pathways`.
    """
    import numpy as np

    from pathsieve.steps import Learned

    if gene_sets and regions:
        raise UserError("Give --gene-sets or --regions, not both.")
    if gene_sets:
        sets, mismatch = _matched(gene_sets, tuple(train.features.index.tolist()))
        if sets.membership.nnz == 0:
            raise UserError(mismatch)
        if mismatch:
            context.warn(mismatch)
    elif regions:
        sets = _within_regions(regions, train, flank_kb)
    elif train.gene_sets is not None:
        sets = train.gene_sets
    else:
        raise UserError("Name a file of gene sets with --gene-sets, or of gene regions with --regions.")
    low, high = (_MIN_SIZE, _MAX_SIZE) if gene_sets or regions else (sets.min_size, sets.max_size)
    low, high = min_size or low, max_size or high
    sets = replace(sets, min_size=low, max_size=high, group_unmapped=unmapped == "group")

    limits = f"{low} to {high}" if high else f"{low} or more"
    sizes = np.diff(sets.membership.indptr)
    if low > min(high or low, sizes.max()):
        raise UserError(
            f"No set has {limits} of this file's features; the largest has {sizes.max()}. "
            "Change --min-size or --max-size."
        )
    pathways = sets.among(train.features["candidate"].to_numpy())
    if not len(pathways):
        context.warn(f"No set has {limits} candidate features. Keep more features, or lower --min-size.")
    covered = len(np.unique(np.concatenate([np.zeros(0, int), *pathways.members])))
    return Learned(
        f"{len(pathways):,} distinct sets of {limits} features, from {len(sets.names):,}, "
        f"cover {covered:,} of {len(train.candidates):,} candidates",
        "nothing",
        gene_sets=sets,
        tables={"pathways": pathways.table()},
    )


@lru_cache(maxsize=4)  # every fold asks again
def _matched(file: Attachment, features: tuple[str, ...]) -> tuple[GeneSets, str]:
    """The sets over these features, and a message if the two sides' names hardly meet."""
    import pandas as pd

    from pathsieve.data import GeneSets
    from pathsieve.readers.gene_sets import read_gene_sets

    members = read_gene_sets(file.content, file.name)
    sets = GeneSets.match(members, pd.Index(features))
    genes, shared = set().union(*members.values()), len(set(sets.membership.indices.tolist()))
    if shared >= max(_POOR_MATCH * min(len(genes), len(features)), 1):
        return sets, ""
    return sets, (
        f"Only {shared:,} of the {len(genes):,} genes in {file.name} are among the "
        f"{len(features):,} features. "
        f"The sets have names like {examples(sorted(genes.difference(features))[:3])}, and the data "
        f"{examples([name for name in features if name not in genes][:3])}. "
        "Use sets for this species and kind of identifier, or import the data with gene symbols."
    )


def _within_regions(file: Attachment, data: Dataset, flank_kb: float) -> GeneSets:
    from pathsieve.data import GeneSets
    from pathsieve.readers.regions import read_regions

    if not {"chromosome", "position"} <= set(data.features.columns):
        raise UserError("--regions needs features with positions, as `import --genotypes` gives them.")
    regions = read_regions(file.content, file.name)
    members: dict[str, list[str]] = {name: [] for name in regions["name"]}
    for chromosome, variants in data.features.groupby("chromosome")["position"]:
        variants = variants.dropna().sort_values()
        here = regions[regions["chromosome"] == chromosome]
        starts = variants.searchsorted(here["start"] - 1000 * flank_kb)
        stops = variants.searchsorted(here["end"] + 1000 * flank_kb, side="right")
        names = variants.index.tolist()
        for name, start, stop in zip(here["name"], starts, stops, strict=True):
            members[name] += names[start:stop]
    if not any(members.values()):
        raise UserError(
            f"No variant lies in a region of {file.name}. Its chromosomes are "
            f"{examples(regions['chromosome'].unique())}, and the data's "
            f"{examples(data.features['chromosome'].unique())}. Check the genome build."
        )
    return GeneSets.match(members, data.features.index)
