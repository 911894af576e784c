"""Coherent expression modules within gene sets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pathsieve.declarations.citations import COPY_NUMBER
from pathsieve.declare import Citation, Context, Option, Table, step
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="pathway-map --gene-sets go_cc.gmt | expression-modules",
    needs=("gene_sets", "log_scale"),
    citations=(
        Citation(
            "Niida A, Smith AD, Imoto S, Aburatani H, Zhang MQ, Akiyama T (2009). Gene set-based module "
            "discovery in the breast cancer transcriptome. BMC Bioinformatics 10:71.",
            "10.1186/1471-2105-10-71",
        ),
        COPY_NUMBER,
    ),
    tables=(
        Table("modules", "the groups of genes that vary together"),
        Table("module-activities", "each sample's activity in each module"),
    ),
)
def expression_modules(
    train: Dataset,
    context: Context,
    *,
    correlation: Annotated[
        float,
        Option(
            "The radius: the least correlation of a gene with its module's centre.",
            label="Least correlation with the centre",
            minimum=0,
            maximum=1,
            exclusive=True,
        ),
    ] = 0.6,
    fdr: Annotated[
        float,
        Option(
            "The false discovery rate over all gene sets.", "False discovery rate", minimum=0.001, maximum=0.5
        ),
    ] = 0.05,
    max_modules: Annotated[
        int, Option("How many of the strongest modules to keep.", "Most modules", minimum=1)
    ] = 10,
) -> Learned:
    """Find modules of genes that rise and fall together (EEM).

    In each gene set, the largest subset of genes near a common centre is tested against random sets.
    A module's activity is the mean of its standardised genes.

    Writes the tables `modules` and `module-activities`. The second exports as a clinical table, so
    that a module can be the outcome of another analysis.
    """
    import numpy as np
    import pandas as pd

    from pathsieve.stats.scaling import moments
    from pathsieve.steps import Learned
    from pathsieve_tools.expression_modules.coherence import Genes
    from pathsieve_tools.expression_modules.search import distinct, tested_subsets

    sets = train.pathways
    if not len(sets):
        raise UserError(
            "No gene set is within its size limits. Keep more features, or lower `pathway-map --min-size`."
        )
    columns = np.unique(np.concatenate(sets.members))
    values = train.real.values(columns)
    means, spreads = moments(values)
    values -= means
    values /= spreads * np.sqrt(len(values))
    genes = Genes.of(np.ascontiguousarray(values.T, dtype=np.float32), correlation)

    members = [np.searchsorted(columns, own) for own in sets.members]
    tested = tested_subsets(genes, members, fdr, context.rng, context.threads)
    kept = distinct(tested, fdr, max_modules)
    names = train.features.index[columns]
    modules = {
        f"M{number}": {"genes": names[subset].tolist(), "means": means[subset], "spreads": spreads[subset]}
        for number, subset in enumerate(kept["subset"], 1)
    }
    table = pd.DataFrame(
        {
            "module": list(modules),
            "pathway": [sets.names[row] for row in kept.index],
            "size": [len(subset) for subset in kept["subset"]],
            "pathway_size": [len(members[row]) for row in kept.index],
            **{name: kept[name].to_numpy() for name in ("z_score", "p_value", "q_value")},
            # As a list option takes them, for `prefilter --exclude`.
            "genes": [
                ",".join(gene.replace(",", "\\,") for gene in own["genes"]) for own in modules.values()
            ],
        }
    )
    coherent = (tested["q_value"] <= fdr).sum()
    return Learned(
        f"{coherent:,} of {len(sets):,} sets are more coherent than random ones"
        + (f"; kept {len(modules)} distinct modules" if modules else "; a lower --correlation may find some"),
        "features",
        state={"modules": modules},
        inputs=list(dict.fromkeys(gene for module in modules.values() for gene in module["genes"])),
        tables={"modules": table},
    )


@expression_modules.applies
def _add_activities(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    import pandas as pd

    real = data.real
    activities = {
        name: ((real.values(real.columns(module["genes"])) - module["means"]) / module["spreads"]).mean(
            axis=1
        )
        for name, module in state["modules"].items()
    }
    return data.with_tables({"module-activities": pd.DataFrame({"sample": real.samples.index, **activities})})


expression_modules.reports("pathsieve_tools.expression_modules.section:section")
