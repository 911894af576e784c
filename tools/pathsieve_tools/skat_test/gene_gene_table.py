"""The table `set-tests` for sets of gene pairs."""

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Ints, Mask
from pathsieve.data import Pathways
from pathsieve.settests.gene_gene import PairSets
from pathsieve.settests.gene_gene_scan import PairScan
from pathsieve.settests.scan import Scan
from pathsieve_tools.skat_test.results import set_tests_table

_NOT_COMPUTED = "cannot pass the threshold; raise --exact-sets for its p-value"


def pair_sets_table(
    pathways: Pathways, sets: PairSets, scan: PairScan, whole: Mask, singles: Ints, test: str
) -> pd.DataFrame:
    """A set is `selected` if it gives the model any pair: all of them, or one that was found singly."""
    names = np.array(pathways.names, dtype=object)
    holds = np.array([np.isin(singles, genes) for genes in sets.members], bool).reshape(
        len(sets.members), len(singles), 2
    )
    held = (holds[sets.first] & holds[sets.second, :, ::-1]).any(axis=2).sum(axis=1)
    kinds = [sets.first == sets.second, np.isin(sets.second, sets.first)]
    details = pd.DataFrame(
        {
            "pathway": names[sets.first],
            "partner": names[sets.second],
            "kind": np.select(kinds, ["within", "between"], "outward"),
            "pairs_kept": np.where(whole, sets.sizes, held),
            "p_at_least": np.where(np.isnan(scan.log_p), np.exp(scan.log_floor), np.nan),
        }
    )
    # Counting a p-value that was not computed as 1 can only raise the others' q-values.
    log_p = np.nan_to_num(scan.log_p)
    table = set_tests_table(details.index, sets.sizes.tolist(), test, log_p, Scan(log_p, scan.log_threshold))
    table = table.join(details.iloc[table["set"].to_numpy(int)].reset_index(drop=True))
    table["set"] = [f"{a} x {b}" for a, b in zip(table["pathway"], table["partner"], strict=True)]
    table["selected"] = table["pairs_kept"] > 0
    skipped = table["p_at_least"].notna()
    table.loc[skipped, ["p_value", "log10_p", "q_value", "score"]] = np.nan
    table.loc[skipped, "note"] = _NOT_COMPUTED
    return table.sort_values(["log10_p", "p_at_least"], ignore_index=True)
