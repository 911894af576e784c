"""Learn every pathway's score from the training rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.parallel import thread_stream
from pathsieve.data import Dataset, Pathways
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples
from pathsieve.results.sharing import PRIVATE
from pathsieve.steps import Learned
from pathsieve_tools.pathifier import tables
from pathsieve_tools.pathifier.reference import reference_rows, resolve_reference
from pathsieve_tools.pathifier.scoring import mean_scores, pack, read_genes

_FEWEST_SAMPLES = 10


class CurveOptions(NamedTuple):
    reference: str | None
    zero: str
    stability: str
    attempts: int
    min_sd: float | Literal["auto"]
    min_expression: float | None
    vertices: int


@dataclass
class _Genes:
    """The pathways' genes that vary in the training rows, centred, one to a row of `values`."""

    pathways: Pathways
    members: list[Ints]  # rows of `values`
    values: Floats
    spreads: Floats
    state: dict[str, Any]

    @classmethod
    def read(cls, data: Dataset, floor: float | None = None) -> _Genes:
        screened = data.selected_pathways
        pathways = data.pathways if screened is None else screened
        columns = np.unique(np.concatenate([np.zeros(0, int), *pathways.members]))
        values = read_genes(data, columns, floor)
        # Mixing rounds, so a constant gene varies a little among synthetic rows.
        real = values[:, : len(data.real.samples)]
        varies = np.ptp(real, axis=1) > 0
        if not varies.all():
            values, columns = values[varies], columns[varies]
        row_of = np.full(len(data.features), -1)
        row_of[columns] = np.arange(len(columns))
        members = [rows[rows >= 0] for rows in (row_of[members] for members in pathways.members)]
        center = values.mean(axis=1)
        values -= center[:, None]
        spreads = np.sqrt(np.einsum("ij,ij->i", values, values) / (values.shape[1] - 1))
        state = {"genes": data.features.index[columns].tolist(), "floor": floor, "center": center}
        return cls(pathways, members, values, spreads, state)

    def divide_by(self, scale: Floats) -> None:
        self.values /= scale[:, None]
        self.state["scale"] = scale


def learn_means(train: Dataset, context: Context) -> Learned:
    data = train.real
    genes = _Genes.read(data)
    genes.divide_by(genes.spreads)
    reasons = {i: "none of its genes varies" for i, rows in enumerate(genes.members) if not len(rows)}
    scores = mean_scores(genes.values, [rows for rows in genes.members if len(rows)])
    is_reference = data.y == 0 if len(data.design.labels) == 2 else reference_rows(data, None)
    columns = tables.deregulation(scores, is_reference)
    return _learned("the mean of their standardised genes", data, context, genes, reasons, columns)


def learn_curves(train: Dataset, context: Context, options: CurveOptions) -> Learned:
    from pathsieve_tools.pathifier.curve import MAX_ITERATIONS, Resolution
    from pathsieve_tools.pathifier.pathway import PathwayFit, Scorer, fit_pathway
    from pathsieve_tools.pathifier.stability import Search, draw_subsamples

    data, chosen = train.fitting, context.chosen
    reference = chosen["reference"] if chosen else resolve_reference(train, options.reference)
    is_reference = reference_rows(data, reference)
    _check(data, reference, is_reference, options, context.is_replay)

    genes = _Genes.read(data, options.min_expression)
    min_sd = options.min_sd
    if min_sd == "auto":
        min_sd = float(np.median(genes.spreads)) / 2 if len(genes.spreads) else 1.0
    spreads = genes.values[:, is_reference].std(axis=1, ddof=int(is_reference.sum() > 1))
    genes.divide_by(np.maximum(spreads, min_sd))

    search = None
    if not chosen and options.stability != "off":
        subsamples = draw_subsamples(is_reference, options.attempts, context.rng)
        search = Search(subsamples, exhaustive=options.stability == "exhaustive")
    names, dropped = genes.pathways.names, dict(chosen["dropped"] if chosen else [])

    def fit_one(i: int) -> PathwayFit | str:
        values, drop = genes.values[genes.members[i]], search or dropped.get(names[i], [])
        return fit_pathway(
            values, is_reference, Resolution(options.vertices), options.zero == "centroid", drop
        )

    fitted = thread_stream(fit_one, range(len(names)), context.threads)
    results = list(context.progress(fitted, len(names), "pathway"))
    reasons = {i: result for i, result in enumerate(results) if isinstance(result, str)}
    fits = {i: result for i, result in enumerate(results) if not isinstance(result, str)}
    if unsettled := [names[i] for i, fit in fits.items() if not fit.converged]:
        context.warn(
            f"The curves of {examples(unsettled, 3)} still moved after {MAX_ITERATIONS} iterations. "
            "They are used as they stood, and marked in the table `pathway-scores`."
        )

    real = len(data.real.samples)
    scores = np.reshape([fit.scores[:real] for fit in fits.values()], (len(fits), real))
    columns = tables.deregulation(scores, is_reference[:real]) | {
        "components": np.array([len(fit.scorer.loadings) for fit in fits.values()], int),
        "components_dropped": np.array([len(fit.dropped) for fit in fits.values()], int),
        "instability": np.array([fit.instability for fit in fits.values()], float),
        "converged": np.array([fit.converged for fit in fits.values()], bool),
    }
    exact = [fit.scorer for fit in fits.values()]
    genes.state[PRIVATE] = _packed(exact, ("vertices", "ruler"))
    genes.state["curves"] = _packed(
        exact if context.is_replay else [each.smoothed() for each in exact], Scorer._fields
    )
    shown = np.array(list(fits), int)[tables.most_deregulated(columns["deregulation"])]
    drawings = [(names[i], fits[i], genes.values[genes.members[i], :real]) for i in shown]
    origin = f"from {reference[1]!r}" if reference else "with no reference class"
    return _learned(
        f"curves {origin} (SD floor {min_sd:.3g})",
        data,
        context,
        genes,
        reasons,
        columns,
        {"pathway-curves": tables.curves(drawings, data.samples.index[:real])},
        {
            "reference": reference and list(reference),
            "dropped": [[names[i], fit.dropped] for i, fit in fits.items() if fit.dropped],
        },
    )


def _packed(scorers: Sequence[Any], fields: Sequence[str]) -> dict[str, Any]:
    return {field: pack([getattr(scorer, field) for scorer in scorers]) for field in fields}


def _check(
    data: Dataset,
    reference: tuple[str, str] | None,
    is_reference: Mask,
    options: CurveOptions,
    is_replay: bool,
) -> None:
    if len(data.real.samples) < _FEWEST_SAMPLES and not is_replay:
        raise UserError(
            f"A curve needs {_FEWEST_SAMPLES} training samples, and there are {len(data.real.samples)}. "
            "Use --method mean."
        )
    if reference is None and options.zero == "centroid":
        raise UserError("--zero centroid needs a reference class. Name one with --reference.")
    if reference and is_reference.sum() < (1 if is_replay else 2):
        raise UserError(
            f"The reference class {reference[1]!r} has too few training samples ({is_reference.sum()}) to "
            "give an SD. Name another class, or use --reference none."
        )


def _learned(
    how: str,
    data: Dataset,
    context: Context,
    genes: _Genes,
    reasons: dict[int, str],
    columns: dict[str, Any],
    drawn: dict[str, pd.DataFrame] | None = None,
    chosen: dict[str, Any] | None = None,
) -> Learned:
    scored = [i for i in range(len(genes.members)) if i not in reasons]
    if reasons and not scored and not context.is_replay:
        hint = "" if genes.state["floor"] is None else " Is --min-expression above most values?"
        raise UserError(f"No pathway can be scored. For {genes.pathways.names[0]!r}, {reasons[0]}.{hint}")
    if not scored:
        context.warn("No pathway is left to score, so the file now has no features.")
    members = [genes.members[i] for i in scored]
    table = genes.pathways.table().iloc[scored].reset_index(drop=True)
    table = table[["pathway", "same_as"]].assign(
        genes=np.array([len(rows) for rows in members], int), **columns
    )
    skipped = tables.skipped(data, genes.pathways, reasons)
    summary = f"scored {len(scored):,} pathways by {how}"
    if len(skipped):
        summary += f"; the table `skipped-pathways` says why {len(skipped):,} were not"
    return Learned(
        summary,
        "outcome" if data.design.outcome else "features",  # the reference class may follow any outcome
        state=genes.state | {"members": pack(members), "pathways": table},
        inputs=genes.state["genes"],
        chosen=chosen or {},
        tables={"pathway-scores": tables.ranked(table), "skipped-pathways": skipped, **(drawn or {})},
    )
