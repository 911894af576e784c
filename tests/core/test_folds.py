from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import Matrix
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds, outer_folds
from pathsieve.stats.partition import partition
from pathsieve.testing.examples import run_pipe, steps_in

split = registry.tool("split")


def grouped(data):
    patients = [f"p{i // 2}" for i in range(len(data.samples))]
    return replace(
        data, samples=data.samples.assign(patient=patients), design=replace(data.design, group="patient")
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    rare=st.integers(2, 30), common=st.integers(30, 200), parts=st.integers(2, 10), seed=st.integers(0, 99)
)
def test_each_class_is_dealt_evenly(rare, common, parts, seed):
    strata = np.repeat([1, 0], [rare, common])
    names = np.arange(len(strata)).astype(str)
    dealt = partition(strata, names, np.full(parts, 1 / parts), np.random.default_rng(seed))
    for stratum in (0, 1):
        assert np.ptp(np.bincount(dealt[strata == stratum], minlength=parts)) <= 1


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_folds_cover_every_sample_once_and_keep_groups_whole(kind):
    data = grouped(make_cohort(kind))
    folds = np.array(outer_folds(data, 5, seed=1, repeat=1))
    assert (folds.sum(axis=0) == 1).all()
    assert (folds[:, ::2] == folds[:, 1::2]).all()
    assert np.ptp(folds.sum(axis=1)) <= 6


def test_a_split_depends_on_names_seed_and_repeat_but_not_on_row_order():
    data = make_cohort()
    backwards = replace(data, samples=data.samples[::-1], matrix=Matrix.of(data.values()[::-1]))

    def held_out(data, **options):
        return set(split(data, **options).held_out.samples.index)

    assert len(held_out(data)) == 24
    assert held_out(data) == held_out(backwards)
    assert held_out(data, seed=1) != held_out(data) != held_out(data, repeat=2)


def test_split_refuses_a_file_that_a_step_has_learned_from():
    logged = registry.tool("normalize")(make_cohort(), method="rank")
    assert len(split(logged).held_out.samples) == 24
    with pytest.raises(UserError, match="`impute` has already learned"):
        split(registry.tool("impute")(logged))


def test_inner_folds_redo_the_chain_as_if_their_validation_rows_had_been_held_out():
    chain = steps_in("prefilter --top 20 | normalize --method z-score | resample --method smote")
    start = split(grouped(make_cohort()))
    train = run_pipe(chain, start).training
    folds = inner_folds(train, Context("any"))
    assert sorted(name for fold in folds for name in fold.held_out.samples.index) == list(
        train.real.samples.index
    )
    for fold in folds:
        by_hand = run_pipe(
            chain, start.training.holding_out(start.training.samples.index.isin(fold.held_out.samples.index))
        )
        np.testing.assert_array_equal(fold.selected, by_hand.selected)
        np.testing.assert_allclose(fold.values(), by_hand.values())
        assert not set(fold.held_out.groups) & set(fold.training.groups)
    assert len({tuple(fold.selected) for fold in folds}) > 1


def test_a_screen_s_folds_redo_only_the_sampler():
    train = run_pipe(steps_in("prefilter --top 20 | resample --method smote"), make_cohort())
    for fold in inner_folds(train, Context("any"), samplers_only=True):
        np.testing.assert_array_equal(fold.selected, train.selected)
        parents = {name for names in fold.samples["parents"].dropna() for name in names.split("; ")}
        assert parents and parents.isdisjoint(fold.held_out.samples.index)


def test_a_second_split_cannot_return_test_samples_to_training():
    with pytest.raises(UserError, match="split already"):
        split(split(make_cohort()), repeat=2)
