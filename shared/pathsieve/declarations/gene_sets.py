"""The option by which any tool is given gene sets, and the sources of those in the package."""

from typing import Annotated, Literal, get_args

from pathsieve.base.attachment import Attachment
from pathsieve.declarations.citations import Citation
from pathsieve.declarations.options import Option

Collection = Literal["hallmark", "reactome", "go-bp", "go-cc", "go-mf"]
COLLECTIONS: tuple[Collection, ...] = get_args(Collection)

GeneSetsOption = Annotated[
    list[Collection | Attachment] | None,
    Option(
        "Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of "
        "your own in GMT or GMX format. By default, the sets that the dataset has already, or else "
        "Hallmark and Reactome.",
        repeatable=True,
        formats=("tabular", "txt", "gz"),
    ),
]

CITATIONS = (
    Citation(
        "Liberzon A, Birger C, Thorvaldsdóttir H, et al. (2015). The Molecular Signatures Database hallmark "
        "gene set collection. Cell Systems 1, 417-425.",
        "10.1016/j.cels.2015.12.004",
        only_for=("gene_sets", "hallmark"),
    ),
    Citation(
        "Gillespie M, Jassal B, Stephan R, et al. (2022). The Reactome pathway knowledgebase 2022. Nucleic "
        "Acids Research 50, D687-D692.",
        "10.1093/nar/gkab1028",
        only_for=("gene_sets", "reactome"),
    ),
)
