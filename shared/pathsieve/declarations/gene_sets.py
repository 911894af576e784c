"""The option by which any tool is given gene sets, and the sources of those in the package."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pathsieve.base.attachment import Attachment
from pathsieve.declarations.citations import Citation
from pathsieve.declarations.options import Option
from pathsieve.errors import UserError

Collection = Literal["hallmark", "reactome", "go-bp", "go-cc", "go-mf"]
COLLECTIONS: tuple[Collection, ...] = get_args(Collection)
MIN_SIZE, MAX_SIZE = 5, 500


def _as_file(sets: Any) -> Attachment:
    """A dict of lists as GMT, so that it is kept in the dataset as a file is."""
    if not isinstance(sets, Mapping) or any(isinstance(genes, str) for genes in sets.values()):
        raise UserError("Give gene sets as a collection's name, a file, or a dict of lists of genes.")
    rows = [[str(name), "na", *sorted(map(str, genes))] for name, genes in sets.items()]
    if broken := [cell for row in rows for cell in row if not cell.isprintable()]:
        raise UserError(f"The name {broken[0]!r} in the gene sets holds a tab or a line break. Remove it.")
    return Attachment("gene-sets.gmt", "".join("\t".join(row) + "\n" for row in rows).encode())


GeneSetsOption = Annotated[
    list[Collection | Attachment] | None,
    Option(
        "Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of "
        "your own in GMT or GMX format. By default, the sets that the dataset has already, or else "
        "Hallmark and Reactome.",
        repeatable=True,
        formats=("tabular", "txt", "gz"),
        from_python=_as_file,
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
