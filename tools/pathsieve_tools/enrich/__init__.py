"""Model-based gene set analysis of the selected genes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import OGS_GXG
from pathsieve.declarations.gene_sets import CITATIONS, GeneSetsOption
from pathsieve.declare import Citation, Context, Option, Table, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.base.arrays import Mask
    from pathsieve.data import Dataset

_DOUBTFUL_ERROR = 0.05


@tool(
    example="prefilter --top 30 | enrich --gene-sets go_cc.gmt",
    citations=(
        OGS_GXG,
        *CITATIONS,
        Citation(
            "Bauer S, Gagneur J, Robinson PN (2010). GOing Bayesian: model-based gene set analysis of "
            "genome-scale data. Nucleic Acids Research 38:3523-3532.",
            "10.1093/nar/gkq045",
        ),
    ),
    shows_table="enrichment",
    then="Open the table, or give the dataset to `report`.",
    tables=(Table("enrichment", "the gene sets that hold more of the selected genes than chance would"),),
)
def enrich(
    data: Dataset,
    context: Context,
    *,
    gene_sets: GeneSetsOption = None,
    background: Annotated[
        Literal["eligible", "candidates"],
        Option(
            "The genes that could have been selected: all that were left when the outcome was first used, "
            "or only those that passed every filter.",
            label="Background genes",
        ),
    ] = "eligible",
    min_size: Annotated[
        int | None,
        Option(
            "Fewest background genes in a set. By default as in `pathway-map`.", "Smallest set", minimum=1
        ),
    ] = None,
    max_size: Annotated[
        int | None,
        Option("Most background genes in a set. By default as in `pathway-map`.", "Largest set", minimum=1),
    ] = None,
    sweeps: Annotated[
        int | None,
        Option(
            "The most passes over all sets in each of the 8 chains, which stop once every posterior is "
            "precise. By default from 20,000 for a few sets down to 1,000 for all of GO.",
            label="Most sampling passes",
            minimum=100,
            maximum=10_000_000,
            advanced=True,
        ),
    ] = None,
) -> Dataset:
    """Find the few gene sets that together explain the selected genes (MGSA).

    Each set gets the posterior probability that it is active. Sets compete for the genes, so of
    several that overlap only the best is credited. A posterior above 0.5 is the usual call.

    Writes the table `enrichment`, for `export` and `report`.
    """
    import numpy as np

    from pathsieve.data import gene_names
    from pathsieve.steps import gene_set_sources
    from pathsieve_tools.enrich.mgsa import set_posteriors

    could = _background(data, background)
    selected = data.features["selected"].to_numpy() & could
    if selected.sum() == could.sum():
        raise UserError(
            f"All {could.sum():,} background genes are selected, so none stands out. Select some first, with "
            "`prefilter`, `ogs-screen` or a sparse model such as `fit-model --model lasso`."
        )
    every = gene_set_sources.gene_sets_for(data, gene_set_sources.sources_for(data, gene_sets), context)
    every = replace(every, min_size=min_size or every.min_size, max_size=max_size or every.max_size)
    sets = replace(every, group_unmapped=False).among(could, gene_names.gene_numbers(data.features))
    if not len(sets):
        raise UserError("No gene set is within the size limits. Change --min-size or --max-size.")
    if data.selected_pathways is not None and not gene_sets:
        context.warn(
            "A screen selected these genes by these very sets, so their enrichment is no independent "
            "evidence. Give another collection with --gene-sets."
        )
    place = np.cumsum(could) - 1
    members = [place[columns] for columns in sets.members]
    posterior, error = set_posteriors(members, selected[could], sweeps, context.rng, context.threads)
    if error.max() > _DOUBTFUL_ERROR:
        context.warn(
            f"The chains disagree on {(error > _DOUBTFUL_ERROR).sum():,} sets that explain the same genes: "
            "see `standard_error`. More --sweeps may settle it."
        )
    names = gene_names.symbols(data.features).to_numpy()
    hits = [names[columns[selected[columns]]] for columns in sets.members]
    table = sets.table().assign(
        posterior=posterior,
        standard_error=error,
        selected_genes=[len(genes) for genes in hits],
        genes=["; ".join(genes) for genes in hits],
    )
    table = table[["pathway", "posterior", "standard_error", "size", "selected_genes", "genes", "same_as"]]
    table = table.sort_values("posterior", ascending=False, kind="stable", ignore_index=True)
    best = f"; the likeliest is {table['pathway'][0]} ({posterior.max():.2f})" if selected.any() else ""
    context.say(
        f"{(posterior > 0.5).sum():,} of {len(sets):,} sets have a posterior above 0.5, for "
        f"{selected.sum():,} selected genes among {could.sum():,}{best}"
    )
    return data.with_tables({"enrichment": table})


def _background(data: Dataset, background: str) -> Mask:
    could = data.features["eligible" if background == "eligible" else "candidate"].to_numpy()
    sets = data.gene_sets
    if sets is None or data.selected_pathways is None or sets.group_unmapped:
        return could
    # A pathway screen cannot select a gene that is in none of its sets.
    return could & ((sets.membership.sum(axis=1) > 0) | data.features["selected"].to_numpy())


enrich.reports("pathsieve_tools.enrich.section:section")
