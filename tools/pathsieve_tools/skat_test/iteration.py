"""Iterated screening: choose pairs on the residuals, choose the pathways again with them, and repeat."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.modeling.nulls import FittedNull
from pathsieve.modeling.screening import Screen
from pathsieve.settests.null_models import main_effect_factor
from pathsieve.stats.scaling import standardized
from pathsieve.steps import Learned
from pathsieve_tools.skat_test.iteration_search import PairSearch
from pathsieve_tools.skat_test.nulls import read_features

_SCREEN = "group_screen"
_FULL_SEARCH_WORK = 5e10  # samples times genes squared; past it, a pair needs one end among the selected


@dataclass(frozen=True)
class Iteration:
    pairs: pd.DataFrame  # `first` and `second` as column numbers, `z` on entry, and `round`
    screen: Learned | None  # the last choice of pathways, if any pair was found

    @property
    def ends(self) -> Ints:
        return self.pairs[["first", "second"]].to_numpy(np.intp)


def iterate(
    train: Dataset, context: Context, null: FittedNull, screen_choice: Mapping[str, Any] | None
) -> Iteration:
    """Search the samples of `null` until a round adds no pair. Pairs only enter, so it always ends.

    In an inner fold, `screen_choice` is what the last screen chose on all training rows.
    """
    data, mapped = null.data, np.unique(np.concatenate(train.pathways.members))
    memory.require(
        32 * len(data.samples) * len(mapped),
        f"searching the pairs of {len(mapped):,} genes",
        "Keep fewer features first, with `prefilter --top`.",
    )
    can_screen = train.made_by(_SCREEN) is not None and (not context.is_replay or screen_choice is not None)
    result, selected = Iteration(_pairs_table([]), None), train.selected
    rows: list[tuple[int, int, float, int]] = []
    while True:
        searches_all = len(data.samples) * len(mapped) ** 2 <= _FULL_SEARCH_WORK
        anchors = mapped if searches_all else np.intersect1d(selected, mapped)
        order = np.concatenate([anchors, np.setdiff1d(mapped, anchors)])
        genes = standardized(read_features(data, order))
        search = PairSearch(genes, len(anchors), data.y, data.kind, null.covariates, context.threads)
        factor = main_effect_factor([genes[:, np.isin(order, selected)]])
        found = search.extend(products(data, result.ends), factor) if len(anchors) else []
        if not found:
            return result
        this_round = rows[-1][3] + 1 if rows else 1
        rows += [(min(order[[a, b]]), max(order[[a, b]]), z, this_round) for a, b, z in found]
        result = Iteration(_pairs_table(rows), None)
        if not can_screen:
            return result
        screen = _screen_again(with_pair_covariates(train, result.ends), context, screen_choice)
        result, selected = replace(result, screen=screen), np.flatnonzero(screen.features["selected"])


def products(data: Dataset, ends: Ints) -> Floats:
    """A column for each row of `ends`: the product of its two standardised genes."""
    first, second = (standardized(read_features(data, end)) for end in ends.T)
    return first * second


def with_pair_covariates(data: Dataset, ends: Ints) -> Dataset:
    """The same dataset, in which models leave these pairs unpenalised."""
    columns = {f"(pair {i + 1})": column for i, column in enumerate(products(data, ends).T)}
    design = replace(data.design, covariates=(*data.design.covariates, *columns))
    return replace(data, samples=data.samples.assign(**columns), design=design)


def _screen_again(train: Dataset, context: Context, choice: Mapping[str, Any] | None) -> Learned:
    """Run the chain's own screen, with the options that the user gave it.

    Once the pairs explain most of the noise, the group lasso takes in dozens of idle pathways to offset its
    shrinkage. Group MCP does not, so it takes over if its loss is lower by more than a standard error.
    """
    record = train.made_by(_SCREEN)
    assert record is not None
    # The folds of the new screen need not redo the old one.
    train = replace(train, steps=tuple(step for step in train.steps if step is not record))

    def run(penalty: str) -> tuple[Learned, list[str]]:
        own = context.for_step(record.tool, record.seed, samples=context.samples, chosen=choice)
        screen = Screen(train, own, **{**record.options, "penalty": penalty}).run()
        return replace(screen, chosen={**screen.chosen, "kind": penalty}), own.warnings

    if choice is not None:
        return run(choice["kind"])[0]
    screen, warnings = run(record.options["penalty"])
    if screen.chosen["kind"] != "mcp":
        sparser = run("mcp")
        given, other = (
            each.tables["selection-path"].query("chosen").iloc[0] for each in (screen, sparser[0])
        )
        if other["cv_loss"] < given["cv_loss"] - given["cv_se"]:
            screen, warnings = sparser
    for warning in warnings:
        context.warn(f"When the pathways were chosen again: {warning}")
    return screen


def _pairs_table(rows: list[tuple[int, int, float, int]]) -> pd.DataFrame:
    types = {"first": int, "second": int, "z": float, "round": int}
    return pd.DataFrame(rows, columns=list(types)).astype(types)
