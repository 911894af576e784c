"""Select pathways by the overlapping group penalty, chosen by cross-validation."""

import math
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.base.context import Context
from pathsieve.data import Covariates, Dataset, Pathways
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.folds.outer import most_folds
from pathsieve.modeling.each_class import against_rest, contrasted_classes, stacked
from pathsieve.modeling.pathway_tables import with_earlier_results
from pathsieve.modeling.screen_layout import Layout, LayoutWithMeans, whole_pathways
from pathsieve.outcomes import Outcome
from pathsieve.solvers import Tuning, cross_validate, fit_path
from pathsieve.steps import Learned

# The best of many penalties beats the empty model by a little in about 4 of 10 runs on noise.
_LEAST_GAIN = 2.0  # in held-out deviance: the price of one parameter
_ENOUGH_HELD_OUT = 750  # of the scarcest sort of sample: the rarer class, or those with an event
_FEWEST_FOLDS = 3


@dataclass(frozen=True)
class _Choice:
    strengths: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))  # of the selected pathways
    penalty: float | None = None  # None if no pathway is selected
    curve: pd.DataFrame | None = None


@dataclass(frozen=True)
class Screen:
    """The options are those of `ogs-screen`. With many classes, each is screened against the rest."""

    train: Dataset
    context: Context
    form: str
    penalty: str
    rule: str
    folds: int

    def run(self) -> Learned:
        train, replayed = self.train, self.context.chosen
        if replayed is None and not self._names:
            raise UserError(
                "No gene set has enough candidate features to screen. Keep more features with "
                "`prefilter --top`, or lower `pathway-map --min-size`."
            )
        choices = {
            label: self._tuned(label) if replayed is None else self._refitted(label, replayed[_key(label)])
            for label in contrasted_classes(train)
        }
        chosen = {name for choice in choices.values() for name in choice.strengths.index}
        selected = np.zeros(len(train.features), bool)
        for members in (*train.pathways.named(chosen).members, *self._whole.named(chosen).members):
            selected[members] = True
        selected &= train.features["candidate"].to_numpy()
        tables = stacked({label: self._tables(choice) for label, choice in choices.items()})
        return Learned(
            self._summary(choices, len(chosen), selected.sum()),
            "outcome",
            chosen={_key(label): choice.penalty for label, choice in choices.items()},
            tables=tables | {"pathways": with_earlier_results(tables["pathways"], train)},
            features={"selected": selected},
        )

    @property
    def _is_published(self) -> bool:
        return self.form == "published"

    @cached_property
    def _whole(self) -> Pathways:
        """The pathways that may enter through their means."""
        return self.train.pathways.named([]) if self._is_published else whole_pathways(self.train)

    @property
    def _names(self) -> set[str]:
        return {*self.train.pathways.names, *self._whole.names}

    @cached_property
    def _layout(self) -> Layout:
        train, covariates, rows = self.train, Covariates.learn(self.train), len(self.train.fitting.samples)
        layout = (
            Layout(train, covariates)
            if self._is_published
            else LayoutWithMeans(train, covariates, self._whole)
        )
        memory.require(
            8 * rows * layout.width * (1 + 2 * min(self.context.threads, self.folds)),
            f"screening {len(self.train.pathways):,} pathways of {rows:,} samples",
            "Keep fewer features first with `prefilter --top`, or use fewer --threads.",
        )
        return layout

    def _refitted(self, label: str, penalty: float | None) -> _Choice:
        if penalty is None or not self._names:
            return _Choice()
        fitting = against_rest(self.train.fitting, label)
        design = self._layout.design(fitting, mcp=self.penalty == "mcp")
        path = fit_path(design, fitting.y, fitting.kind, np.array([penalty]))
        if not path.converged[0]:
            raise UserError("The pathway selection did not converge at its chosen penalty. Try `--rule 1se`.")
        strengths = self._layout.strengths(path)[0]
        return _Choice(strengths[strengths > 0], penalty)

    def _tuned(self, label: str) -> _Choice:
        context, layout, fitting = self.context, self._layout, against_rest(self.train.fitting, label)
        design = layout.design(fitting, mcp=self.penalty == "mcp")
        parts = inner_folds(self.train, context, self.folds, samplers_only=self._is_published)
        if len(parts) < self.folds:
            context.warn(
                f"There are too few samples of one kind for {self.folds} folds, so {len(parts)} are used."
            )
        if not self._is_published:
            parts = _enough_folds(parts)
        builders = [partial(layout.fold, against_rest(part, label), design) for part in parts]
        tuning = cross_validate(
            design, fitting.y, fitting.kind, builders, threads=context.threads, progress=context.progress
        )
        if doubt := tuning.doubt():
            context.warn(doubt)
        best, path = tuning.choose(self.rule), tuning.path
        if not self._is_published and _deviance_gained(tuning, self.train.kind) < _LEAST_GAIN:
            best = 0
        strengths = layout.strengths(path)
        curve = pd.DataFrame(
            {
                "penalty": path.penalties,
                "pathways": np.count_nonzero(strengths, axis=0),
                "cv_loss": tuning.errors,
                "cv_se": tuning.standard_errors,
                "chosen": np.arange(len(path.penalties)) == best,
                "converged": tuning.usable,
            }
        )
        selected = strengths[best][strengths[best] > 0]
        return _Choice(selected, float(path.penalties[best]) if len(selected) else None, curve)

    def _tables(self, choice: _Choice) -> dict[str, pd.DataFrame]:
        table = self.train.pathways.table()
        if len(by_mean_alone := choice.strengths.index.difference(table["pathway"])):
            table = pd.concat([table, self._whole.named(by_mean_alone).table()], ignore_index=True)
        strengths = choice.strengths.reindex(table["pathway"], fill_value=0.0).to_numpy()
        table = table.assign(selected=strengths > 0, strength=strengths)
        tables = {
            "pathways": table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
        }
        return tables if choice.curve is None else tables | {"selection-path": choice.curve}

    def _summary(self, choices: dict[str, _Choice], pathways: int, features: int) -> str:
        total = len(self._names)
        if not pathways:
            return f"none of {total:,} pathways improves the cross-validated prediction; none selected"
        details = [
            f"{len(choice.strengths):,} for {label!r}" if label else f"at penalty {choice.penalty:.3g}"
            for label, choice in choices.items()
        ]
        return (
            f"selected {pathways:,} of {total:,} pathways, with {features:,} features, {', '.join(details)}"
        )


def _enough_folds(parts: list[Dataset]) -> list[Dataset]:
    """On a large cohort, a few of the folds validate on enough samples to place the penalty."""
    scarcest = most_folds(parts[0].held_out)[0]
    return parts[: max(math.ceil(_ENOUGH_HELD_OUT / max(scarcest, 1)), _FEWEST_FOLDS)]


def _deviance_gained(tuning: Tuning, kind: Outcome) -> float:
    """By the best penalty over the first, at which nothing is selected."""
    errors = tuning.errors
    gain = (errors[0] - errors.min()) * sum(map(len, tuning.predictors))
    return gain / (errors[0] or 1.0) if kind.has_free_scale else gain


def _key(label: str) -> str:
    return f"penalty for {label}" if label else "penalty"
