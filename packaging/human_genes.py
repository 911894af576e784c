"""Rebuild the human gene names and gene sets that ship in the package.

    python packaging/human_genes.py hgnc_complete_set.txt "July 2024" \\
        --sets hallmark h.all.symbols.gmt "MSigDB 7.5.1" --sets go-bp go_bp.gmt "GO 2022-07"

Collections that are not named are kept, with their symbols brought up to date. Where to download each
file, and whom to credit, is in shared/pathsieve/data/human/NOTICE.md.
"""

import argparse
import gzip
import json
from pathlib import Path

import pandas as pd

from pathsieve.data import gene_names
from pathsieve.declarations.gene_sets import COLLECTIONS
from pathsieve.readers.gene_sets import read_gene_sets

COLUMNS = ["symbol", "prev_symbol", "entrez_id", "ensembl_gene_id"]
# NCBI's names for the mitochondrial proteins, which the Gene Ontology's sets use.
MITOCHONDRIAL = {
    **{name: f"MT-{name}" for name in ("ATP6", "ATP8", "ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6")},
    "COX1": "MT-CO1",
    "COX2": "MT-CO2",
    "COX3": "MT-CO3",
    "CYTB": "MT-CYB",
}


def write(name: str, text: str) -> None:
    (gene_names.FOLDER / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def with_current_symbols(path: Path) -> str:
    """A GMT file's text, without the members that name no gene, or several."""
    sets = read_gene_sets(path.read_bytes(), str(path))
    names = sorted(set().union(*sets.values()))
    current = dict(zip(names, gene_names.current_symbols(names), strict=True)) | MITOCHONDRIAL
    genes = {name: sorted(set(filter(None, map(current.get, members)))) for name, members in sets.items()}
    return "".join("\t".join([name, "na", *members]) + "\n" for name, members in genes.items() if members)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hgnc", type=Path)
    parser.add_argument("hgnc_version")
    parser.add_argument("--sets", nargs=3, action="append", default=[], metavar=("NAME", "GMT", "VERSION"))
    given = parser.parse_args()
    if unknown := {name for name, _, _ in given.sets} - set(COLLECTIONS):
        parser.error(f"{', '.join(unknown)}: the collections are {', '.join(COLLECTIONS)}")

    genes = pd.read_csv(given.hgnc, sep="\t", usecols=COLUMNS, dtype=str, keep_default_na=False)
    write("genes.tsv.gz", genes[COLUMNS].to_csv(sep="\t", index=False, lineterminator="\n"))
    downloads = {name: Path(path) for name, path, _ in given.sets}
    for name in COLLECTIONS:
        packaged = f"{name}.gmt.gz"
        write(packaged, with_current_symbols(downloads.get(name, gene_names.FOLDER / packaged)))
    newer = {"hgnc": given.hgnc_version, **{name: version for name, _, version in given.sets}}
    versions = json.dumps(gene_names.versions() | newer, indent=2)
    (gene_names.FOLDER / "versions.json").write_text(versions + "\n")


if __name__ == "__main__":
    main()
