"""Write the small files that the wrappers' tests read: `python -m pathsieve.generate.galaxy.sample_files`."""

import gzip
import tempfile
from contextlib import chdir
from pathlib import Path

import click

from pathsieve import registry
from pathsieve.generate.galaxy.checks import AWKWARD_NAME, input_file
from pathsieve.storage import h5ad
from pathsieve.testing.examples import FITTED_EXAMPLE, example_steps, run_pipe, steps_in

_SET_SIZES = range(6, 13)
_SETS = 8


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--tool", "names", multiple=True, help="Only this tool's files, such as a plugin's. Repeatable."
)
def sample_files(folder: Path, names: tuple[str, ...]) -> None:
    """Write to FOLDER a cut of the example cohort, and the input of each tool's example."""
    tools = [registry.tool(name) for name in names or registry.names(registry.TOOLS)]
    files = _small_example()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name, content in files.items():
            Path(name).write_bytes(content)
        files["fitted.h5ad"] = bytes(h5ad.to_bytes(run_pipe(steps_in(FITTED_EXAMPLE))))
        Path("fitted.h5ad").write_bytes(files["fitted.h5ad"])
        for tool in tools:
            if tool.reads != "nothing" and not tool.for_clusters and input_file(tool) not in files:
                files[input_file(tool)] = bytes(h5ad.to_bytes(run_pipe(example_steps(tool)[:-1])))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _small_example() -> dict[str, bytes]:
    """A few small gene sets, and their genes in two halves of the samples."""
    example = registry.tool("example")()
    header, *rows = (line.split(b"\t") for line in gzip.decompress(example["expression.tsv.gz"]).splitlines())
    measured = {row[0] for row in rows}
    sets = [line.split(b"\t") for line in example["go_cc.gmt"].splitlines()]
    sets = [cells for cells in sets if len(measured.intersection(cells[2:])) in _SET_SIZES][:_SETS]
    genes = {gene for cells in sets for gene in cells[2:]}
    kept = [header, *(row for row in rows if row[0] in genes)]
    table, other = ([[row[0], *row[start::2]] for row in kept] for start in (1, 2))
    clinical = example["clinical.tsv"]
    awkward = clinical.replace(b"\tbmi\t", f"\t{AWKWARD_NAME}\t".encode()).replace(
        b"\ttumor\t", b"\t'tumor' $1; |\t"
    )
    return {
        "expression.tsv.gz": gzip.compress(_joined(table), mtime=0),
        "other_expression.tsv.gz": gzip.compress(_joined(other), mtime=0),
        "clinical.tsv": clinical,
        "awkward_clinical.tsv": awkward,
        "go_cc.gmt": _joined(sets),
    }


def _joined(rows: list[list[bytes]]) -> bytes:
    return b"".join(b"\t".join(row) + b"\n" for row in rows)


if __name__ == "__main__":
    sample_files()
