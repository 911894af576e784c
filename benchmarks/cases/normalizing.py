"""TMM against edgeR, batch correction against sva, and what matching gene names costs."""

from pathlib import Path

import numpy as np

from benchmarks.harness import Comparison, case, cohort, data, time_call, time_peer
from pathsieve import registry
from pathsieve.data import gene_names

SCRIPT = Path(__file__).with_suffix(".R")


def against_r(dataset, scratch, peer, **options):
    normalize = registry.tool("normalize")
    np.savetxt(scratch / "values.txt", dataset.values().T, "%.10g")
    theirs = time_peer(["Rscript", SCRIPT, options["method"]], scratch)
    result = normalize(dataset, **options)
    gaps = np.abs(result.values(result.candidates)[0] - np.array(theirs.output.split(), float))
    return Comparison(
        f"normalize --method {options['method']}, {len(dataset.samples)} x {len(dataset.features):,}",
        time_call(lambda: normalize(dataset, **options)),
        peer,
        theirs,
        2,
        f"log2 values differ by {np.median(gaps):.1g} in the median, and {gaps.max():.1g} at most",
    )


def raw_counts():
    return registry.tool("import")(expression=data("panel", "tb_berry", "counts.tsv.gz"))


@case
def tmm(scratch):
    yield against_r(raw_counts(), scratch, "edgeR", method="tmm")


@case
def batch_correction(scratch):
    pooled = cohort("panel/melanoma_pooled")
    (scratch / "batches.txt").write_text("\n".join(pooled.samples["study"]) + "\n")
    yield against_r(pooled, scratch, "sva::ComBat", method="batch", batch="study")


@case
def gene_matching(scratch):
    features = raw_counts().features

    def match_afresh():
        gene_names._symbol_by_name.cache_clear()
        gene_names._identified.cache_clear()
        gene_names.identified(features)

    yield Comparison(
        f"loading the gene names and matching {len(features):,} Ensembl ids",
        time_call(match_afresh),
        note="at most 0.3 s",
    )
