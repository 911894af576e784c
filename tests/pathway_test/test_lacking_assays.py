from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry

impute, pathway_test = map(registry.tool, ["impute", "pathway-test"])


def lacking_protein(count):
    data = make_cohort(samples=120, features=60)
    values, lacks = data.values(), np.isin(np.arange(120), np.flatnonzero(data.y == 0)[:count])
    values[lacks, 30:] = np.nan
    features = data.features.assign(assay=np.repeat(["expression", "protein"], 30), gene=data.features.index)
    return replace(data.with_values(values), features=features), lacks


def test_filled_samples_do_not_count_as_measured():
    data, lacks = lacking_protein(45)
    filled, measured = pathway_test(impute(data)), pathway_test(data.take(~lacks))
    assert "leave out 45 samples" in filled.steps[-1].warnings[0]
    for table, column in (("genes", "p_value"), ("pathways", "mixed_p")):
        assert filled.tables[table][column].tolist() == pytest.approx(measured.tables[table][column].tolist())


def test_an_assay_that_most_samples_lack_costs_the_others_no_samples():
    data, _ = lacking_protein(80)
    tested = pathway_test(impute(data))
    assert "'protein' was not tested" in tested.steps[-1].warnings[0]
    assert set(tested.tables["genes"]["feature"]) == set(data.features.index[:30])
