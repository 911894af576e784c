"""The default beside the predictors that users know, on the same folds: docs/other-tools.md's figures.

    python -m benchmarks.studies.other_tools [SEED]

It takes one binary task from each cohort that played no part in developing the blend, without covariates.
"""

import secrets
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.harness import peer, time_process
from benchmarks.studies.prediction import DEFAULT, DEVELOPMENT, Task, scored, tasks
from pathsieve.folds import outer_folds

PEERS = {"glmnet": "r", "mixOmics": "mixomics"}


def compare(task: Task, seed: int, folder: Path) -> pd.DataFrame:
    data = replace(task, covariates="").imported()
    began = time.process_time()
    rows = {"pathsieve": (scored(data, DEFAULT, seed)["roc_auc"], time.process_time() - began)}
    folds = np.argmax(outer_folds(data, 5, seed, 1), axis=0)
    np.column_stack([folds, data.y, np.nan_to_num(data.matrix.read())]).T.tofile(folder / "cohort")
    for name, environment in PEERS.items():
        script = Path(__file__).with_suffix(".R")
        said = time_process([peer(environment), script, name, folder / "cohort", len(folds), seed]).output
        *scores, seconds = map(float, said.split())
        aucs = [roc_auc_score(data.y[folds == fold], np.array(scores)[folds == fold]) for fold in range(5)]
        rows[name] = np.mean(aucs), seconds
    return pd.DataFrame(rows, ["roc_auc", "seconds"])


def main(seed: int) -> None:
    firsts = {task.folder: task for task in reversed(list(tasks("binary")))}
    unseen = [task for task in reversed(firsts.values()) if not task.name.startswith(DEVELOPMENT)]
    with tempfile.TemporaryDirectory() as folder:
        table = pd.DataFrame({task.name: compare(task, seed, Path(folder)).stack() for task in unseen}).T
    table.loc["mean"] = table.mean()
    print(f"seed {seed}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else secrets.randbelow(10**6))
