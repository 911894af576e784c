"""Test sets of gene pairs around the selected pathways, and give the model the pairs that stand out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.base.arrays import Ints, Mask
from pathsieve.data import Covariates, Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.modeling.nulls import FittedNull, UntestableError, testable_samples
from pathsieve.settests.gene_gene import PairSets
from pathsieve.settests.gene_gene_scan import PairScan, scan_pair_sets
from pathsieve.steps import Learned
from pathsieve_tools.skat_test import nulls
from pathsieve_tools.skat_test.gene_gene_table import pair_sets_table
from pathsieve_tools.skat_test.iteration import Iteration, iterate, with_pair_covariates
from pathsieve_tools.skat_test.pathway_tests import Settings, check, without_biased_p_values
from pathsieve_tools.skat_test.terms import Terms

# The share of pure noise in which some whole set passes: the paper's median, and a stricter bar for
# when the strong pairs are found singly, since a false set floods the model with thousands of terms.
_SINGLE_PASS_LEVEL, _ITERATED_LEVEL = 0.5, 0.05
_MOST_SETS = 2_000_000
_MOST_WORK = 5e14  # floating-point operations: a few hours of one core
_SHRINK = "Keep fewer genes with `prefilter --top`, or fewer pathways with `ogs-screen --rule 1se`."


def select_gene_pairs(
    train: Dataset, context: Context, settings: Settings, *, iterated: bool, exact_sets: int
) -> Learned:
    check(train, context, settings)
    replayed = context.chosen
    if replayed is not None and not replayed["testable"]:
        return Learned("", "outcome")
    try:
        return _Selection(train, context, settings, exact_sets).run(iterated)
    except UntestableError as reason:
        context.warn(f"No pair of genes was tested or selected: {reason}.")
        tables = {"set-tests": _no_tests(train, settings)}
        return Learned("no sets of pairs were tested", "outcome", chosen={"testable": False}, tables=tables)


@dataclass(frozen=True)
class _Selection:
    train: Dataset
    context: Context
    settings: Settings
    exact_sets: int

    def run(self, iterated: bool) -> Learned:
        train, replayed = self.train, self.context.chosen
        if not len(train.pathways):
            raise UntestableError("no gene set has enough candidate features")
        real = testable_samples(train, self.context)
        iteration = self._iterate(real) if iterated else None
        screen = iteration.screen if iteration else None
        singles = iteration.ends if iteration else np.empty((0, 2), np.intp)
        tables = dict(screen.tables) if screen else {}
        sets = _pair_sets(train.with_tables(tables))

        # An inner fold follows the whole training set: if that kept no whole set, there is none to look for.
        scan, whole = PairScan(np.zeros(0), np.zeros(0), 0.0), np.zeros(len(sets), bool)
        if len(sets) and (replayed is None or replayed["whole_sets"]):
            scan = self._scan(real, sets, _ITERATED_LEVEL if iterated else _SINGLE_PASS_LEVEL)
            whole = self._beyond(real, sets, scan, singles)
        pairs = np.vstack([singles, *(np.column_stack(sets.pairs(int(i))) for i in np.flatnonzero(whole))])
        pairs = np.unique(pairs, axis=0)

        selected = np.array(screen.features["selected"] if screen else train.features["selected"])
        selected[singles.ravel()] = True
        names = train.features.index.to_numpy()
        if replayed is None:
            tests = pair_sets_table(train.pathways, sets, scan, whole, singles, self.settings.label)
            tables["set-tests"] = without_biased_p_values(tests, train, self.context, self.settings)
        if iteration:
            tables["pairs"] = iteration.pairs.assign(first=names[singles[:, 0]], second=names[singles[:, 1]])
        return Learned(
            self._summary(iteration, whole, len(pairs)),
            "outcome",
            chosen={
                "testable": True,
                "screen": screen.chosen if screen else None,
                "whole_sets": bool(whole.any()),
                "log_threshold": scan.log_threshold,
            },
            tables=tables,
            features={"selected": selected},
            interactions=[(first, second) for first, second in names[pairs]],
        )

    def _iterate(self, real: Dataset) -> Iteration:
        replayed: Mapping[str, Any] | None = self.context.chosen
        # An inner fold relies on the whole training set's check that main effects leave something to explain.
        tested = (real.selected if len(real.selected) else real.candidates) if replayed is None else None
        null = self._null(real, tested if real.kind.has_classes else None)
        return iterate(self.train, self.context, null, replayed and replayed["screen"])

    def _null(self, data: Dataset, tested: Ints | None) -> FittedNull:
        null = nulls.fit_on(data, Covariates.learn(data), tested)
        for note in null.notes:
            self.context.warn(note)
        if tested is not None:
            null.require_overlap()
        return null

    def _scan(self, real: Dataset, sets: PairSets, level: float) -> PairScan:
        _require_feasible(sets, len(real.samples), self.settings.permutations)
        if (replayed := self.context.chosen) is not None:
            return self._test(real, sets, permutations=0, log_threshold=replayed["log_threshold"])
        permutations = self.settings.permutations
        return self._test(real, sets, permutations=permutations, level=level, exact_sets=self.exact_sets)

    def _beyond(self, real: Dataset, sets: PairSets, scan: PairScan, singles: Ints) -> Mask:
        """The sets that pass the threshold, and still do with the single pairs in the null model."""
        passed = scan.log_p < scan.log_threshold
        if len(singles) and passed.any():
            adjusted, doubtful = with_pair_covariates(real, singles), sets.take(np.flatnonzero(passed))
            try:
                again = self._test(adjusted, doubtful, permutations=0, log_threshold=scan.log_threshold)
            except UntestableError:  # the single pairs leave nothing to explain
                return np.zeros(len(sets), bool)
            passed[passed] = again.log_p < scan.log_threshold
        return passed

    def _test(self, data: Dataset, sets: PairSets, **options: Any) -> PairScan:
        settings = self.settings
        tested = np.unique(np.concatenate([sets.members[pathway] for pathway in np.unique(sets.first)]))
        null = self._null(data, tested if settings.with_main_effects else None)
        used = np.unique(np.concatenate(sets.members))
        ones = np.ones((len(null.covariates), 1))
        terms = Terms(null, ones, settings.with_main_effects, settings.weights in ("auto", "frequency"))
        return scan_pair_sets(
            null.model,
            terms.read(used),
            replace(sets, members=[np.searchsorted(used, genes) for genes in sets.members]),
            rng=self.context.rng,
            weigh_by_variance=settings.weights == "beta",
            estimated_variance=settings.with_main_effects and data.kind.has_free_scale,
            threads=self.context.threads,
            **options,
        )

    def _summary(self, iteration: Iteration | None, whole: Mask, pairs: int) -> str:
        summary = f"{whole.sum():,} of {len(whole):,} sets of pairs selected whole, {pairs:,} pairs in all"
        if iteration:
            screen = iteration.screen
            again = (
                f"screened again by group {screen.chosen['kind']} and {screen.summary}; " if screen else ""
            )
            summary = f"found {len(iteration.pairs):,} single pairs; {again}{summary}"
        return f"{summary}; test: {self.settings.label}"


def _pair_sets(train: Dataset) -> PairSets:
    pathways, screened = train.pathways, train.selected_pathways
    selected = np.flatnonzero(np.isin(pathways.names, (pathways if screened is None else screened).names))
    if len(selected) * (len(pathways) - len(selected) / 2) > _MOST_SETS:
        raise UserError(
            f"Pairing {len(selected):,} pathways with {len(pathways):,} passes the limit of {_MOST_SETS:,} "
            f"sets. {'Put `ogs-screen` first.' if screened is None else _SHRINK}"
        )
    return PairSets.around(pathways.members, selected)


def _require_feasible(sets: PairSets, rows: int, permutations: int) -> None:
    sides, what = np.minimum(sets.sizes, rows), f"testing {len(sets):,} sets of pairs on {rows:,} samples"
    genes = len(np.unique(np.concatenate(sets.members)))
    if 2.0 * rows * min(rows, 2 * genes) * sides.sum() > _MOST_WORK:
        raise UserError(f"The work of {what} would take hours, and is past the limit. {_SHRINK}")
    memory.require(64 * rows * int(sides.max()) + 16 * len(sets) * permutations, what, _SHRINK)


def _no_tests(train: Dataset, settings: Settings) -> pd.DataFrame:
    nothing, no_sets = np.zeros(0), PairSets([], *np.zeros((3, 0), np.intp))
    scan, singles = PairScan(nothing, nothing, 0.0), np.empty((0, 2), np.intp)
    return pair_sets_table(train.pathways, no_sets, scan, nothing > 0, singles, settings.label)
