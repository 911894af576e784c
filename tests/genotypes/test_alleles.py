from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pathsieve import registry
from pathsieve.genetics.alleles import align

COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A", "": ""}


def variants(pairs, names=None):
    return pd.DataFrame(list(pairs), names, ["counted_allele", "other_allele"]).rename(index=str)


def recoded(share_swapped, flipped, hidden):
    """A model's SNPs and the same in another cohort, which were swapped, and which are A/T or C/G."""
    rng = np.random.default_rng(0)
    trained = variants(rng.permuted(np.tile(list("ACGT"), (300, 1)), axis=1)[:, :2])
    is_palindrome = (trained["counted_allele"].map(COMPLEMENT) == trained["other_allele"]).to_numpy()
    cohort, swapped = trained.copy(), rng.random(300) < share_swapped
    cohort[swapped] = cohort[swapped].to_numpy()[:, ::-1]
    flip = rng.random(300) < flipped
    cohort[flip] = cohort[flip].replace(COMPLEMENT)
    for table in {"cohort": [cohort], "model": [trained], "both": [cohort, trained], "none": []}[hidden]:
        table["other_allele"] = ""  # as in a .raw file
    return trained, cohort, swapped, is_palindrome


@pytest.mark.parametrize("hidden", ["none", "cohort", "model", "both"])
@pytest.mark.parametrize("flipped", [0, 1])
@pytest.mark.parametrize("share_swapped", [0, 0.4])
def test_the_unambiguous_snps_show_the_strand_of_the_rest(share_swapped, flipped, hidden):
    trained, cohort, swapped, _ = recoded(share_swapped, flipped, hidden)
    found = align(trained, cohort[::-1])
    assert found.source.tolist() == list(range(300))[::-1]
    assert (found.swapped.tolist(), found.is_reversed) == (swapped.tolist(), flipped)


@pytest.mark.parametrize("hidden", ["none", "cohort", "model", "both"])
@pytest.mark.parametrize(("share_swapped", "flipped"), [(0.4, 0.5), (0, 0.5), (1, 0), (1, 1)])
def test_what_cannot_be_told_is_missing_and_never_wrong(share_swapped, flipped, hidden):
    trained, cohort, swapped, is_palindrome = recoded(share_swapped, flipped, hidden)
    found = align(trained, cohort)
    assert found.swapped[~found.untold].tolist() == swapped[~found.untold].tolist()
    assert (found.source[found.untold] == -1).all()
    if flipped == 0.5 and hidden == "none":
        assert found.untold.tolist() == is_palindrome.tolist()


@pytest.mark.parametrize(("dtype", "gap"), [(np.int8, -1), (np.float32, np.nan)])
def test_recounting(dtype, gap):
    trained = variants([("A", "G"), ("C", "T"), ("A", "C"), ("A", "G")])
    found = align(trained, variants([("G", "A"), ("C", "T"), ("A", "AT")]))
    values = found.recount(np.array([[2, 2], [gap, 0]], dtype))
    np.testing.assert_array_equal(values, [[0, 2, gap, gap], [gap, 0, gap, gap]])
    assert "1 variants have other alleles" in found.notes(trained.index, np.ones(4, bool))[0]


def test_an_insertion_is_not_taken_for_the_deletion_at_its_place():
    both = variants([("AT", "A"), ("A", "AT")], ["1:5:A:AT", "1:5:AT:A"])
    deletion = variants([("A", "AT")], ["1:5:A:AT"])
    assert align(both, deletion).source.tolist() == [-1, 0]
    assert align(deletion, both).source.tolist() == [1]


@pytest.mark.parametrize("hidden", ["none", "cohort", "both"])
def test_a_cohort_on_the_other_strand_gets_the_same_predictions(make_study, hidden):
    trained, flipped, swapped, is_palindrome = recoded(0.4, 1, hidden)
    calls = np.random.default_rng(0).binomial(2, 0.4, (80, 300))
    y = calls[:, is_palindrome][:, 0] > 0

    def cohort(values, alleles):
        data = make_study(values, y)
        return replace(data, features=data.features.join(alleles.set_axis(data.features.index)))

    model = registry.tool("fit-model")(cohort(calls, trained))
    same, other = (
        registry.tool("predict")(data, model=model).tables["predictions"]["probability"]
        for data in (cohort(calls, trained), cohort(np.where(swapped, 2 - calls, calls), flipped))
    )
    np.testing.assert_allclose(other, same)
    assert same[y].mean() > same[~y].mean()
