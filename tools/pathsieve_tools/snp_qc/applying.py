"""Judge and project any samples by what quality control learned."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Dataset
from pathsieve.genetics.calls import Calls, nearest_calls
from pathsieve.genetics.genome import MALE, reported_sex
from pathsieve_tools.snp_qc import samples
from pathsieve_tools.snp_qc.components import Components

SAMPLE_FAILURES = ("call rate", "sex", "heterozygosity")


def apply(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    components = Components(**state["components"])
    scores = components.scores(data.matrix.values, data.matrix.rows)
    is_training = (data.samples["split"] != "test").to_numpy()
    scores[~is_training | (draws(data.samples.index) > state["last_draw"])] *= components.inflation
    names = component_names(scores.shape[1])
    columns = {
        **judged(data, nearest_calls(data.matrix.values), state),
        **dict(zip(names, scores.T, strict=True)),
    }
    return replace(
        data,
        samples=data.samples.assign(**columns),
        matrix=replace(data.matrix, fill=state["fill"]),
        design=replace(data.design, covariates=tuple(dict.fromkeys([*data.design.covariates, *names]))),
    )


def judged(data: Dataset, calls: Calls, state: Mapping[str, Any]) -> dict[str, Any]:
    """The sample columns of quality control. `qc_failure` names the first check that failed.

    `calls` are the nearest calls to `data.matrix.values`.
    """
    rate, inbreeding = call_rate(data, calls, state), x_inbreeding(data, calls, state)
    share = samples.heterozygosity(calls, data.matrix.rows, state["heterozygosity_snps"])
    failures = [
        rate < state["least_call_rate"],
        has_wrong_sex(data, inbreeding, state),
        np.abs(share - state["usual_heterozygosity"]) > state["heterozygosity_limit"],
    ]
    return {
        "qc_call_rate": rate,
        "qc_x_inbreeding": inbreeding,
        "qc_heterozygosity": share,
        "qc_failure": np.select(failures, SAMPLE_FAILURES, "").astype(object),
    }


def call_rate(data: Dataset, calls: Calls, state: Mapping[str, Any]) -> Floats:
    is_male = reported_sex(data.samples, state["sex_column"]) == MALE
    return samples.call_rate(calls, data.matrix.rows, state["assayed"], state["is_y"], is_male)


def x_inbreeding(data: Dataset, calls: Calls, state: Mapping[str, Any]) -> Floats:
    return samples.x_inbreeding(calls, data.matrix.rows, state["x_snps"], state["x_frequency"])


def has_wrong_sex(data: Dataset, inbreeding: Floats, state: Mapping[str, Any]) -> Mask:
    reported, inferred = reported_sex(data.samples, state["sex_column"]), samples.inferred_sex(inbreeding)
    return state["sex_check"] & (reported > 0) & (inferred > 0) & (reported != inferred)


def component_names(count: int) -> list[str]:
    return [f"snp_pc{k + 1}" for k in range(count)]


def draws(names: pd.Index) -> Ints:
    """A lottery number for each sample, so that a random subset can be told again without storing names."""
    return np.array([int.from_bytes(hashlib.sha256(name.encode()).digest()[:6]) for name in names], np.int64)
