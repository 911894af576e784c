"""Test pathways' genes, or their products with the covariates, and act on the selection."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Covariates, Dataset, Pathways
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.modeling.nulls import FittedNull, UntestableError, testable_samples
from pathsieve.modeling.pathway_tables import with_earlier_results
from pathsieve.settests.scan import Scan, scan_sets
from pathsieve.settests.statistics import SET_TESTS, Method
from pathsieve.stats.scaling import standardized
from pathsieve.steps import Learned
from pathsieve_tools.skat_test import nulls
from pathsieve_tools.skat_test.results import set_tests_table
from pathsieve_tools.skat_test.terms import Terms

_JOINT = (
    "With --null covariates, main effects pass for interactions: these are joint tests of both, "
    "not tests of interaction."
)
_WITHHELD = "an earlier step used the outcome of these samples, so a p-value would not be valid"


@dataclass(frozen=True)
class Settings:
    interactions: str
    null: str
    weights: str
    test: str
    permutations: int
    select_on: str

    @property
    def with_main_effects(self) -> bool:
        return self.interactions != "none" and self.null == "main-effects"

    @property
    def label(self) -> str:
        if self.interactions == "none":
            return f"main effects ({self.test})"
        return "interaction" if self.with_main_effects else "joint (main effects and interaction)"


def select_pathways(train: Dataset, context: Context, settings: Settings) -> Learned:
    coding = Covariates.learn(train)
    check(train, context, settings)
    for note in coding.notes:
        context.say(note)
    screened = train.selected_pathways
    pathways = train.pathways if screened is None else screened

    try:
        log_p, selection = _Tester(train, context, settings, coding, pathways).run()
        note, testable = "", True
    except UntestableError as reason:
        log_p, selection = np.full(len(pathways), np.nan), Scan(np.zeros(len(pathways)), 0.0)
        note, testable = f"not tested: {reason}", False
        if len(pathways):
            context.warn(f"No set was tested or selected: {reason}.")

    sizes = [len(members) for members in pathways.members]
    table = set_tests_table(pathways.names, sizes, settings.label, log_p, selection, note)
    table = without_biased_p_values(table, train, context, settings)
    chosen = pathways.named(table["set"][table["selected"]])
    genes = _union(chosen)
    marks: dict[str, Any] = {"tables": {"set-tests": table}}
    if settings.interactions == "none":
        marks["features"] = {"selected": np.isin(np.arange(len(train.features)), genes)}
        known = train.tables["pathways"] if screened is not None else _unscreened(train, selection)
        marks["tables"]["pathways"] = known.assign(selected=known["pathway"].isin(chosen.names))
        gained = f"{len(genes):,} features"
    else:
        marks["interactions"] = [
            (gene, name) for gene in train.features.index[genes] for name in coding.names
        ]
        gained = f"{len(marks['interactions']):,} pairs"
    summary = f"selected {len(chosen):,} of {len(pathways):,} sets ({gained}); test: {settings.label}"
    return Learned(
        summary=summary if len(pathways) else "no pathways to test",
        basis="outcome",
        chosen={"testable": testable or not len(pathways)},
        **marks,
    )


def check(train: Dataset, context: Context, settings: Settings) -> None:
    if settings.interactions != "none" and settings.test != "skat":
        raise UserError(f"--test {settings.test} is for the features themselves. Add `--interactions none`.")
    if settings.weights == "frequency" and not train.matrix.holds_genotypes:
        raise UserError("--weights frequency needs genotypes. For other features, use flat or beta.")
    if settings.interactions != "none" and not settings.with_main_effects:
        context.warn(_JOINT)


def without_biased_p_values(
    table: pd.DataFrame, train: Dataset, context: Context, settings: Settings
) -> pd.DataFrame:
    """A test that main effects can pass is no test of features that were chosen for their main effects."""
    choosing = [
        record for record in train.steps if record.steers_by_outcome and "resampling" not in record.makes
    ]
    if settings.with_main_effects or not choosing:
        return table
    context.warn(f"No p-values are given: {_WITHHELD}. For p-values, run this step before any such step.")
    withheld = dict.fromkeys(table.filter(["p_value", "log10_p", "q_value", "p_at_least"]), np.nan)
    return table.assign(**withheld, note=table["note"].replace("", _WITHHELD))


def _unscreened(train: Dataset, selection: Scan) -> pd.DataFrame:
    strengths = np.abs(selection.log_p) / np.log(10)
    return with_earlier_results(train.pathways.table().assign(strength=strengths), train)


def _union(pathways: Pathways) -> Ints:
    return np.unique(np.concatenate([np.zeros(0, np.intp), *pathways.members]))


@dataclass(frozen=True)
class _Tester:
    train: Dataset
    context: Context
    settings: Settings
    coding: Covariates
    pathways: Pathways

    def run(self) -> tuple[Floats, Scan]:
        """The log p-values from real samples, and the scan that selects."""
        train, replayed, permutations = self.train, self.context.chosen, self.settings.permutations
        if not len(self.pathways) or (replayed is not None and not replayed["testable"]):
            raise UntestableError("there is nothing to test")
        if self.settings.interactions == "gxe" and not self.coding.columns:
            raise UntestableError("no covariate varies")
        if self.settings.select_on == "real" or not train.samples[["synthetic", "excluded"]].to_numpy().any():
            null = self._real_null()
            selection = self._scan(null, self.pathways.members, permutations)
            return selection.log_p if replayed else self._corrected(null, selection.log_p), selection
        log_p: Floats = np.full(len(self.pathways), np.nan)
        if not replayed:  # an inner fold needs only the selection
            null = self._real_null()
            log_p = self._corrected(null, self._scan(null, self.pathways.members).log_p)
        return log_p, self._scan(self._null(train.fitting), self.pathways.members, permutations)

    def _corrected(self, null: FittedNull, log_p: Floats) -> Floats:
        """Allow for the skew of rare variants' scores. Selection need not: permuted scores share it."""
        if not (null.data.matrix.holds_genotypes and null.data.kind.has_classes):
            return log_p
        from pathsieve.settests.imbalance import corrected_for_skew

        small = np.flatnonzero(log_p < np.log(0.05))
        test = corrected_for_skew(SET_TESTS[self.settings.test], null.model, self.context.rng)
        corrected = log_p.copy()
        corrected[small] = self._scan(null, [self.pathways.members[i] for i in small], test=test).log_p
        return corrected

    def _null(self, data: Dataset) -> FittedNull:
        return nulls.fit_on(
            data, self.coding, _union(self.pathways) if self.settings.with_main_effects else None
        )

    def _real_null(self) -> FittedNull:
        real = testable_samples(self.train, self.context)
        if real.matrix.holds_genotypes:
            parts = np.array_split(_union(self.pathways), len(self.train.features) // 2048 + 1)
            if missing := sum(np.count_nonzero(real.matrix.stored(part) < 0) for part in parts):
                self.context.say(f"{missing:,} missing calls count as their variant's mean dosage")
        null = self._null(real)
        for note in null.notes:
            self.context.warn(note)
        if self.settings.with_main_effects:
            null.require_overlap()
        return null

    def _scan(
        self, null: FittedNull, sets: list[Ints], permutations: int = 0, test: Method | None = None
    ) -> Scan:
        settings = self.settings
        factors = standardized(null.covariates) if settings.with_main_effects else null.covariates
        if settings.interactions == "none":
            factors = np.ones((len(factors), 1))
        terms = Terms(null, factors, settings.with_main_effects, settings.weights in ("auto", "frequency"))
        return scan_sets(
            null.model,
            terms.read,
            [terms.of(members) for members in sets],
            permutations=permutations,
            rng=self.context.rng,
            test=test or SET_TESTS[settings.test],
            weigh_by_variance=settings.weights == "beta",
            threads=self.context.threads,
        )
