"""The samplers' geometry against imbalanced-learn, which is given the full standardised matrix."""

import numpy as np
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import ADASYN, SMOTE, SVMSMOTE, BorderlineSMOTE
from imblearn.under_sampling import AllKNN, EditedNearestNeighbours, NearMiss, TomekLinks
from scipy.spatial.distance import pdist

from pathsieve.stats.gram import gram_factor, gram_of
from pathsieve_tools.resample import library, plans


@pytest.fixture(params=[4, 400], ids=["tall", "wide"])
def case(request):
    rng = np.random.default_rng(request.param)
    minority = rng.permutation(150) < 35
    x = rng.normal(size=(150, 4)) + 0.8 * minority[:, None]
    x = x @ rng.normal(size=(4, request.param)) + 0.5 * rng.normal(size=(150, request.param))
    x = ((x - x.mean(axis=0)) / x.std(axis=0)).astype(np.float32)
    points = x if request.param == 4 else gram_factor(gram_of(np.array_split(x, 3, axis=1), len(x)))
    return x.astype(float), plans.Space(points), minority


def segments(x, minority, new_rows):
    """The pair of minority rows on whose line each new row lies."""
    rows = np.flatnonzero(minority)
    first, second = (rows[side] for side in np.triu_indices(len(rows), 1))
    direction = x[second] - x[first]
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    origin = x[first] - direction * (x[first] * direction).sum(axis=1, keepdims=True)
    off_line = (origin**2).sum(axis=1) - 2 * new_rows @ origin.T - (new_rows @ direction.T) ** 2
    return {frozenset((first[pair], second[pair])) for pair in off_line.argmin(axis=1)}


def pairs_drawn(planner, space, minority, k):
    drawn = [planner(space, 1 * minority, k, np.random.default_rng(seed)) for seed in range(25)]
    return {frozenset(pair) for plan in drawn for pair in zip(plan.base, plan.partner, strict=True)}


def test_the_factor_keeps_every_distance(case):
    x, space, _ = case
    assert space.points.shape[1] <= len(x)
    np.testing.assert_allclose(pdist(space.points), pdist(x), rtol=1e-4)


@pytest.mark.parametrize(
    ("planner", "peer"),
    [
        (plans.smote, lambda seed: SMOTE(k_neighbors=2, random_state=seed)),
        (plans.adasyn, lambda seed: ADASYN(n_neighbors=2, random_state=seed)),
        (plans.svm_smote, lambda seed: SVMSMOTE(k_neighbors=2, random_state=seed)),
    ],
    ids=["smote", "adasyn", "svm-smote"],
)
def test_new_rows_come_from_the_same_pairs_of_parents(case, planner, peer):
    x, space, minority = case
    theirs = np.vstack([peer(seed).fit_resample(x, minority)[0][len(x) :] for seed in range(25)])
    assert pairs_drawn(planner, space, minority, 2) == segments(x, minority, theirs)


@pytest.mark.parametrize(
    ("planner", "peer"),
    [
        (library.borderline_smote, lambda seed: BorderlineSMOTE(k_neighbors=3, random_state=seed)),
        (library.smote_enn, lambda seed: SMOTEENN(smote=SMOTE(k_neighbors=3, random_state=seed))),
        (library.tomek, lambda seed: TomekLinks()),
        (library.near_miss, lambda seed: NearMiss()),
    ],
    ids=["borderline-smote", "smote-enn", "tomek", "near-miss"],
)
def test_parents_and_weights_rebuild_the_librarys_own_rows(case, planner, peer):
    x, space, minority = case
    y = minority.astype(int)
    plan = planner(space, y, 3, np.random.default_rng(0))
    ours = np.delete(plan.extended(plans.Space(x), y)[0], plan.left_out, axis=0)
    theirs, _ = peer(int(np.random.default_rng(0).integers(2**31))).fit_resample(x, y)
    assert len(ours) != len(x)
    np.testing.assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0), atol=1e-9)


@pytest.mark.parametrize(("planner", "peer"), [(plans.enn, EditedNearestNeighbours), (plans.allknn, AllKNN)])
def test_editing_many_classes_leaves_out_the_same_rows(case, planner, peer):
    x, space, minority = case
    y, peer = np.where(minority, 1, 2 * (x[:, 0] > 0)), peer()
    peer.fit_resample(x, y)
    assert set(planner(space, y, 3, None).left_out) == set(range(len(x))) - set(peer.sample_indices_)


def test_adasyn_gives_each_row_its_share(case):
    x, space, minority = case
    plan = plans.adasyn(space, 1 * minority, 5, np.random.default_rng(0))
    distances = ((x[minority, None] - x) ** 2).sum(axis=2)
    weights = (~minority[distances.argsort(axis=1)[:, 1:6]]).sum(axis=1)
    counts = np.bincount(plan.base, minlength=len(x))[minority]
    assert counts.sum() == 80
    assert np.abs(counts - 80 * weights / weights.sum()).max() < 1


def test_svm_smote_steps_outwards_by_at_most_half(case):
    _, space, minority = case
    step = plans.svm_smote(space, 1 * minority, 5, np.random.default_rng(0)).step
    assert -0.5 <= step.min() < 0 < step.max() <= 1


def test_tomek_links_lose_both_ends(case):
    x, space, minority = case
    peer, links = TomekLinks(sampling_strategy="all"), 0
    for seed in range(10):
        plan = plans.smote_tomek(space, 1 * minority, 5, np.random.default_rng(seed))
        rows, classes = plan.extended(plans.Space(x), minority)
        peer.fit_resample(rows, classes)
        assert set(plan.left_out) == set(range(len(rows))) - set(peer.sample_indices_)
        links += len(plan.left_out)
    assert links > 0


@pytest.mark.parametrize("k", [1, 3, 7])
@pytest.mark.parametrize(("planner", "peer"), [(plans.enn, EditedNearestNeighbours), (plans.allknn, AllKNN)])
def test_editing_leaves_out_the_same_rows(case, planner, peer, k):
    x, space, minority = case
    peer = peer(n_neighbors=k)
    peer.fit_resample(x, minority)
    left_out = planner(space, 1 * minority, k, None).left_out
    assert len(left_out) > 0
    assert set(left_out) == set(range(len(x))) - set(peer.sample_indices_)
