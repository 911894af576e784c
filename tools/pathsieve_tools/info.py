"""Describe a dataset."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathsieve.declare import Context, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    example="split | impute | info",
    example_shows="pathsieve impute",
    writes="text",
    gives="summary",
    uses_seed=False,
)
def info(data: Dataset, context: Context) -> str:
    """Say what a file holds, and give the pipe that made it."""
    from pathsieve.recipes import pipe_of
    from pathsieve.results.tables import table_names

    samples, design = data.samples, data.design
    facts = {
        "samples": f"{len(data.real.samples):,} real, of which {len(data.held_out.samples):,} held out; "
        f"{samples['synthetic'].sum():,} synthetic; {samples['excluded'].sum():,} excluded from fitting",
        "features": f"{len(data.features):,}{' genotypes' if data.matrix.holds_genotypes else ''}; "
        f"{len(data.candidates):,} candidates; {len(data.selected):,} selected",
        "outcome": _outcome(data),
        "covariates": ", ".join(design.covariates) or "none",
        "group": design.group or "none",
        "layers": ", ".join(data.matrix.layers),
        "gene sets": f"{len(data.gene_sets.names):,}" if data.gene_sets else "",
        "interactions": f"{len(data.interactions):,}" if data.interactions else "",
        "tables": ", ".join(table_names(data)),
    }
    lines = [f"{name + ':':14}{text}" for name, text in facts.items() if text]
    lines += ["", "steps:"]
    for record in data.steps:
        lines.append(f"  {record.tool} {record.version}" + (f": {record.summary}" if record.summary else ""))
        lines += [f"    warning: {warning}" for warning in record.warnings]
        lines += [
            f"    --{name.replace('_', '-')} sha256 {digest}" for name, digest in record.checksums.items()
        ]
    return "\n".join([*lines, "", "pipe:", "  " + " \\\n  | ".join(pipe_of(data)), ""])


def _outcome(data: Dataset) -> str:
    design = data.design
    if design.kind is None:
        return "none"
    columns = " and ".join(filter(None, (design.outcome, design.event)))
    return f"{columns}, {design.kind}: {design.kind.tally(data.real.y, design)}"
