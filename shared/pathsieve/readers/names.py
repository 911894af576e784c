"""What programs add to the names of samples and of rows."""

import re

_FILE_ENDINGS = re.compile(
    r"(\.(gz|txt|tsv|csv|dat|tab|tabular|sf|quant|abundance|htseq|counts|rsem|genes|normalized_results|results"
    r"|FPKM(-UQ)?|rna_seq|augmented_star_gene_counts)|[._]?ReadsPerGene\.out)+$",
    re.IGNORECASE,
)
_TALLY = re.compile(
    r"(X?__?)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique|unmapped)|Unassigned_\w+"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)|ungrouped|unassigned|\*|total([ _](reads|counts))?",
    re.IGNORECASE,
)


def sample_of_file(name: str) -> str:
    """The name that a one-sample file gives its sample."""
    return _FILE_ENDINGS.sub("", name)


def is_tally(name: str) -> bool:
    """Whether a row counts the reads that went to no gene, or all of them."""
    return bool(_TALLY.fullmatch(name))
