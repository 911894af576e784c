"""Put the features on another scale."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declarations.options import INPUT
from pathsieve.declare import Citation, Context, Option, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_FOR_COUNTS = {"method": ("tmm", "auto")}


def _needs(options: Mapping[str, Any]) -> tuple[str, ...]:
    return ("log_scale",) if options["method"] == "batch" else ()


def _makes(options: Mapping[str, Any]) -> tuple[str, ...]:
    more = {"rank": ("ranks",), "batch": ("batch_correction",)}.get(options["method"], ())
    return () if options["method"] == "cpm" else ("log_scale", *more)


def _removes(options: Mapping[str, Any]) -> tuple[str, ...]:
    return ("log_scale",) if options["method"] == "cpm" else ()


@step(
    example="split | normalize --method z-score",
    needs=_needs,
    makes=_makes,
    removes=_removes,
    roles=("prepares",),
    citations=(
        Citation(
            "Robinson MD, Oshlack A (2010). A scaling normalization method for differential expression "
            "analysis of RNA-seq data. Genome Biology 11, R25.",
            "10.1186/gb-2010-11-3-r25",
            only_for=("method", "tmm"),
        ),
        Citation(
            "Johnson WE, Li C, Rabinovic A (2007). Adjusting batch effects in microarray expression data "
            "using empirical Bayes methods. Biostatistics 8, 118-127.",
            "10.1093/biostatistics/kxj037",
            only_for=("method", "batch"),
        ),
    ),
)
def normalize(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[
        Literal["log2", "tmm", "auto", "batch", "cpm", "z-score", "min-max", "rank", "none"],
        Option(
            "tmm turns raw counts into log counts per million, and log2 suits TPM and intensities; auto "
            "gives each assay whichever it needs. batch evens out batches or studies. z-score and min-max "
            "scale each feature by the training samples, and rank works within each sample. none vouches "
            "for the present scale."
        ),
    ] = "log2",
    pseudocount: Annotated[
        float,
        Option(
            "Added before the logarithm.", minimum=0, exclusive=True, only_for={"method": ("log2", "auto")}
        ),
    ] = 1.0,
    min_count: Annotated[
        float,
        Option(
            "A gene counts as expressed in a sample that has this many reads of it, at the median "
            "library's depth. 0 keeps every gene.",
            label="Reads of an expressed gene",
            minimum=0,
            only_for=_FOR_COUNTS,
        ),
    ] = 10.0,
    min_share: Annotated[
        float,
        Option(
            "Keep the genes that are expressed in this share of the training samples. Lower it if your "
            "rarest class is smaller.",
            label="Share of samples that express a gene",
            minimum=0,
            maximum=1,
            only_for=_FOR_COUNTS,
        ),
    ] = 0.1,
    batch: Annotated[
        str | None,
        Option(
            "The clinical column that names each sample's batch or study.",
            label="Batch column",
            column_of=INPUT,
            only_for={"method": ("batch",)},
        ),
    ] = None,
    check_scale: Annotated[
        bool,
        Option(
            "Stop if the values do not look like what the method takes, as when they are logarithms "
            "already. Turn it off for unlogged values that are all small, such as ratios.",
            label="Check the scale first",
            advanced=True,
            only_for={"method": ("log2", "tmm", "cpm")},
        ),
    ] = True,
) -> Learned:
    """Put the features on another scale.

    Each assay is treated by itself: log2, tmm and cpm pass over one that does not need them, and stop
    if none does. Whatever is learned, such as TMM's reference sample or a batch's means, comes from the
    training samples and never from the outcome. Missing values stay missing.

    A batch that training never saw is corrected by its own samples if it has at least 10, and is
    otherwise left as it is.
    """
    from pathsieve_tools.normalize.learning import Request, learned

    return learned(train, Request(method, pseudocount, min_count, min_share, batch, check_scale), context)


@normalize.applies
def _rescale(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    from pathsieve_tools.normalize.applying import rescaled

    return rescaled(data, state)


normalize.reports("pathsieve_tools.normalize.section:section")
