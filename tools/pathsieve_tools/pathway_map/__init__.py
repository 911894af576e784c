"""Attach gene sets to the features."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declarations.gene_sets import CITATIONS, MAX_SIZE, MIN_SIZE, GeneSetsOption
from pathsieve.declare import Attachment, Context, Option, Table, step
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.data import Dataset, GeneSets
    from pathsieve.steps import Learned


def _as_they_stand(data: Dataset) -> Any:
    """After any later filter, unless a step has added columns of its own."""
    if data.gene_sets is None:
        return None
    current = data.pathways.table()
    return current if data.tables.get("pathways", current).columns.isin(current.columns).all() else None


@step(
    example="pathway-map --gene-sets go_cc.gmt",
    makes=("gene_sets",),
    citations=CITATIONS,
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
    gene_sets: GeneSetsOption = None,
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
            f"Fewest candidate features in a set; {MIN_SIZE} by default.", label="Smallest set", minimum=1
        ),
    ] = None,
    max_size: Annotated[
        int | None,
        Option(f"Most candidate features in a set; {MAX_SIZE} by default.", label="Largest set", minimum=1),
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

    Human gene sets come with pathsieve. They, and sets from a file, match features that are named by
    current or previous symbols, Ensembl ids or Entrez ids; for other species, names must be the same on
    both sides. A pathway gathers its genes from every assay.

    Sizes count the genes that filters have left, and sets that have become identical are merged under
    all their names. A file is kept inside the dataset.

    Writes the table `pathways`.
    """
    import numpy as np

    from pathsieve.data.gene_names import gene_numbers
    from pathsieve.steps import Learned, gene_set_sources

    if gene_sets and regions:
        raise UserError("Give --gene-sets or --regions, not both.")
    sources = () if regions else gene_set_sources.sources_for(train, gene_sets)
    if regions:
        sets = gene_set_sources.with_usual_limits(_within_regions(regions, train, flank_kb))
    else:
        sets = gene_set_sources.gene_sets_for(train, sources, context)
    low, high = min_size or sets.min_size, max_size or sets.max_size
    sets = replace(sets, min_size=low, max_size=high, group_unmapped=unmapped == "group")

    limits = f"{low} to {high}" if high else f"{low} or more"
    sizes = np.diff(sets.membership.indptr)
    if low > min(high or low, sizes.max()):
        raise UserError(
            f"No set has {limits} of this file's features; the largest has {sizes.max()}. "
            "Change --min-size or --max-size."
        )
    pathways = sets.among(train.features["candidate"].to_numpy(), gene_numbers(train.features))
    if not len(pathways):
        context.warn(f"No set has {limits} candidate features. Keep more features, or lower --min-size.")
    covered = len(np.unique(np.concatenate([np.zeros(0, int), *pathways.members])))
    origin = f" in {gene_set_sources.described(sources)}" if sources else ""
    return Learned(
        f"{len(pathways):,} distinct sets of {limits} features, from {len(sets.names):,}{origin}, "
        f"cover {covered:,} of {len(train.candidates):,} candidates",
        "nothing",
        chosen={"gene_sets": [source for source in sources if isinstance(source, str)]},
        gene_sets=sets,
        tables={"pathways": pathways.table()},
    )


def _within_regions(file: Attachment, data: Dataset, flank_kb: float) -> GeneSets:
    from pathsieve.data import GeneSets
    from pathsieve.readers.regions import read_regions

    if not {"chromosome", "position"} <= set(data.features.columns):
        raise UserError("--regions needs features with positions, as `import --genotypes` gives them.")
    regions = read_regions(file.content, file.name, chromosomes=set(data.features["chromosome"]))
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


pathway_map.reports("pathsieve_tools.pathway_map.section:section")
