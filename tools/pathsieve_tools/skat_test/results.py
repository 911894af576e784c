"""The table `set-tests`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.settests.scan import Scan


def set_tests_table(
    names: Sequence[str], sizes: Sequence[int], test: str, log_p: Floats, selection: Scan, note: str = ""
) -> pd.DataFrame:
    """One row a set, strongest first.

    `log_p` holds natural logs of the p-values, NaN where none is valid. `selection` is the scan that
    selects, which after balancing is another one: its figures are given as scores, not as p-values.
    """
    smallest = np.finfo(float).tiny
    table = pd.DataFrame(
        {
            "set": np.array(names, dtype=object),
            "p_value": np.maximum(np.exp(log_p), smallest),
            "log10_p": log_p / np.log(10),
            "q_value": np.maximum(np.exp(_log_q_values(log_p)), smallest),
            "selected": selection.selected,
            "size": np.array(sizes, dtype=int),
            "score": np.abs(selection.log_p) / np.log(10),
            "threshold": abs(selection.log_threshold) / np.log(10),
            "test": test,
            "note": note,
        }
    )
    return table.sort_values(["log10_p", "score"], ascending=[True, False], ignore_index=True)


def _log_q_values(log_p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment, in logs because p-values here can underflow."""
    descending = np.argsort(-log_p)
    log_q = np.empty(len(log_p))
    ranks = np.arange(len(log_p), 0, -1)
    log_q[descending] = np.minimum.accumulate(log_p[descending] + np.log(len(log_p) / ranks))
    return log_q
