"""Describe a dataset."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathsieve.declare import Context, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(example="split | impute | info", example_shows="pathsieve impute", writes="text", uses_seed=False)
def info(data: Dataset, context: Context) -> str:
    """Say what a file holds, and give the pipe that made it."""
    from pathsieve.data.tables import table_names
    from pathsieve.recipes import pipe_of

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
    design, y = data.design, data.real.y if data.design.outcome else None
    if y is None:
        return "none"
    if design.kind == "binary":
        counts = f"{(y == 1).sum():,} {design.positive!r} (positive), {(y == 0).sum():,} {design.negative!r}"
        return f"{design.outcome}, binary: {counts}"
    if design.kind == "survival":
        return f"{design.outcome} and {design.event}, survival: {(y[:, 1] == 1).sum():,} events"
    return f"{design.outcome}, continuous"
