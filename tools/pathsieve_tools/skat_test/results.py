"""The table `set-tests`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.settests.scan import Scan
from pathsieve.stats.multiplicity import from_log, log_q_values


def set_tests_table(
    names: Sequence[str], sizes: Sequence[int], test: str, log_p: Floats, selection: Scan, note: str = ""
) -> pd.DataFrame:
    """One row a set, strongest first.

    `log_p` holds natural logs of the p-values, NaN where none is valid. `selection` is the scan that
    selects, which after balancing is another one: its figures are given as scores, not as p-values.
    """
    table = pd.DataFrame(
        {
            "set": np.array(names, dtype=object),
            "p_value": from_log(log_p),
            "log10_p": log_p / np.log(10),
            "q_value": from_log(log_q_values(log_p)),
            "selected": selection.selected,
            "size": np.array(sizes, dtype=int),
            "score": np.abs(selection.log_p) / np.log(10),
            "threshold": abs(selection.log_threshold) / np.log(10),
            "test": test,
            "note": note,
        }
    )
    return table.sort_values(["log10_p", "score"], ascending=[True, False], ignore_index=True)
