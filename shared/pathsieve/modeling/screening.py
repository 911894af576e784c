"""Pose a dataset's pathways to the group solver, and read the selection from its path."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Floats
from pathsieve.base.context import Context
from pathsieve.data import Covariates, Dataset, Matrix
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.solvers import (
    COVARIATE_PRIOR_SD,
    Fold,
    Groups,
    Path,
    cross_validate,
    fit_path,
    prevalence_offset,
)
from pathsieve.steps import Learned


class _Layout:
    """The solver's columns: covariates, then the features that are in some pathway."""

    def __init__(self, train: Dataset, mcp: bool) -> None:
        self._covariates, self._mcp = Covariates.learn(train), mcp
        members = train.pathways.members
        self._features, places = np.unique(np.concatenate(members), return_inverse=True)
        # Every fold reads these columns, and gathering them from the whole matrix is slow.
        self._stored = train.matrix.values.take(self._features, axis=1)
        self._fill = None if train.matrix.fill is None else train.matrix.fill[self._features]
        free = len(self._covariates.columns)
        self.width = free + len(self._features)
        self._unpenalized = np.arange(self.width) < free
        starts = np.cumsum([0, *map(len, members)])
        self._membership = sparse.csc_array(
            (np.ones(len(places), bool), places + free, starts), (self.width, len(members))
        )

    def matrix(self, data: Dataset) -> Floats:
        values = Matrix(self._stored, data.matrix.rows, data.matrix.mix, self._fill).read()
        if np.isnan(values.sum()):
            data.values(self._features)  # names the features with gaps, in an error
        return np.hstack([self._covariates.encode(data), values])

    def design(self, data: Dataset, weights: Floats | None = None) -> Groups:
        return Groups(
            self.matrix(data),
            self._membership,
            self._unpenalized,
            mcp=self._mcp,
            weights=weights,
            prior_sd=COVARIATE_PRIOR_SD,
        )

    def fold(self, data: Dataset, weights: Floats) -> Fold:
        fitting, held_out = data.training.fitting, data.held_out
        offset = prevalence_offset(fitting.y, data.training.real.y) if data.kind.has_classes else 0.0
        return Fold(self.design(fitting, weights), fitting.y, self.matrix(held_out), held_out.y, offset)


def screen(train: Dataset, context: Context, *, penalty: str, rule: str, folds: int) -> Learned:
    mcp = penalty == "mcp"
    strengths: Floats = np.zeros(len(train.pathways))
    if context.chosen is not None and (context.chosen["penalty"] is None or not len(train.pathways)):
        return _selection(train, strengths, None, {})
    if not len(train.pathways):
        raise UserError(
            "No gene set has enough candidate features to screen. Keep more features with "
            "`prefilter --top`, or lower `pathway-map --min-size`."
        )
    layout, fitting, kind = _Layout(train, mcp), train.fitting, str(train.design.kind)
    memory.require(
        8 * len(fitting.samples) * layout.width * (1 + 2 * min(context.threads, folds)),
        f"screening {layout.width:,} features of {len(fitting.samples):,} samples",
        "Keep fewer features first with `prefilter --top`, or use fewer --threads.",
    )
    design = layout.design(fitting)
    if context.chosen is not None:
        level = context.chosen["penalty"]
        path = fit_path(design, fitting.y, kind, np.array([level]))
        if not path.converged[0]:
            raise UserError("The pathway selection did not converge at its chosen penalty. Try `--rule 1se`.")
        return _selection(train, _strengths(path, 0, len(strengths)), level, {})

    parts = inner_folds(train, context, folds, samplers_only=True)
    if len(parts) < folds:
        context.warn(f"There are too few samples of one kind for {folds} folds, so {len(parts)} are used.")
    builders = [partial(layout.fold, part, design.l1) for part in parts]
    tuning = cross_validate(
        design, fitting.y, kind, builders, threads=context.threads, progress=context.progress
    )
    best, path = tuning.choose(rule), tuning.path
    if doubt := tuning.doubt():
        context.warn(doubt)
    curve = pd.DataFrame(
        {
            "penalty": path.penalties,
            "pathways": np.count_nonzero(path.block_norms, axis=1),
            "cv_loss": tuning.errors,
            "cv_se": tuning.standard_errors,
            "chosen": np.arange(len(path.penalties)) == best,
            "converged": tuning.usable,
        }
    )
    strengths = _strengths(path, best, len(strengths))
    level = float(path.penalties[best]) if strengths.any() else None
    return _selection(train, strengths, level, {"selection-path": curve})


def _strengths(path: Path, place: int, count: int) -> Floats:
    strengths = np.zeros(count)
    strengths[path.blocks] = path.block_norms[place]
    return strengths


def _selection(
    train: Dataset, strengths: Floats, penalty: float | None, tables: Mapping[str, pd.DataFrame]
) -> Learned:
    pathways, chosen = train.pathways, np.flatnonzero(strengths)
    selected = np.zeros(len(train.features), bool)
    for place in chosen:
        selected[pathways.members[place]] = True
    table = pathways.table().assign(selected=strengths > 0, strength=strengths)
    table = table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
    if len(chosen):
        summary = (
            f"selected {len(chosen):,} of {len(pathways):,} pathways, with {selected.sum():,} features, "
            f"at penalty {penalty:.3g}"
        )
    else:
        summary = f"none of {len(pathways):,} pathways improves the cross-validated prediction; none selected"
    return Learned(
        summary,
        "outcome",
        chosen={"penalty": penalty},
        tables={"pathways": table, **tables},
        features={"selected": selected},
    )
