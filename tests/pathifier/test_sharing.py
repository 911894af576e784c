"""What a shared file keeps of the curves, and which class they start from by themselves."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve_tools.pathifier import pathifier
from pathsieve_tools.pathifier.scoring import score_dataset, unpack


def test_shared_curves_score_nearly_alike_and_mark_no_patient():
    cohort = make_cohort(samples=60, features=30)
    scored = pathifier(cohort, stability="off")
    state = registry.tool("share")(registry.tool("fit-model")(scored, model="ridge")).steps[0].state
    assert "private" not in state
    assert np.abs(score_dataset(cohort, state).values() - scored.values()).mean() < 0.01

    curves = state["curves"]
    for own, ruler, vertices in zip(
        scored.values().T, unpack(curves["ruler"]), unpack(curves["vertices"]), strict=True
    ):
        steps = np.linalg.norm(np.diff(vertices, axis=0), axis=1)
        marks = np.concatenate([ruler[1], np.cumsum(steps) / steps.sum()])
        inner = own[(own > 1e-5) & (own < 1 - 1e-5)]  # every scale runs from 0 to 1
        assert (np.abs(inner[:, None] - marks).min(axis=1) < 1e-5).sum() <= 1
        assert steps.std() < 0.15 * steps.mean()


@pytest.mark.parametrize(
    ("positive", "negative", "expected"),
    [("rare", "not rare", "not rare"), ("normal", "not normal", "normal"), (None, None, None)],
)
def test_auto_takes_a_normal_class_or_else_the_negative_one(positive, negative, expected):
    cohort = make_cohort("multiclass", samples=60, features=20)
    if positive:
        design = replace(cohort.design, kind="binary", positive=positive, negative=negative, classes=())
        cohort = replace(cohort, design=design, samples=cohort.samples.replace({"rare": positive}))
    scored = pathifier(cohort, reference="auto", stability="off")
    assert scored.steps[-1].chosen["reference"] == (expected and ["y", expected])
    if expected:
        means = scored.values()[(cohort.samples["y"] == positive) == (expected == positive)].mean(axis=0)
        np.testing.assert_allclose(scored.features["reference_mean"], means, atol=1e-4)
