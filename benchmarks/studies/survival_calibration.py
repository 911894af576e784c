"""How well each model's chance of surviving five years fits the true one, in a new simulated cohort.

`python -m benchmarks.studies.survival_calibration`
"""

import numpy as np
import pandas as pd

from pathsieve.registry import tool

MODELS = ["ridge", "lasso", "blend"]
REPLICATES, HORIZON = 10, 5


def replicates():
    new = tool("simulate")(design="survival", samples=4000, features=200, seed=1000)
    truth = np.exp(-((HORIZON / 10) ** 1.3) * np.exp(new.samples["true_log_hazard"].to_numpy()))
    for seed in range(REPLICATES):
        train = tool("simulate")(design="survival", features=200, seed=seed)
        for model in MODELS:
            fitted = tool("fit-model")(train, model=model, horizon=HORIZON)
            chance = tool("predict")(new, model=fitted).tables["predictions"]["survival"]
            yield {"model": model, "slope": np.polyfit(chance, truth, 1)[0], "bias": (chance - truth).mean()}


if __name__ == "__main__":
    print(pd.DataFrame(replicates()).groupby("model").agg(["mean", "std"]).round(3))
