"""Metrics with 95% intervals, and paired differences between recipes.

A metric is its mean over splits. Its interval spans two others: a Bayesian bootstrap over groups,
which reflects the finite cohort, and Nadeau and Bengio's t interval over splits, which reflects
training sets that differ but overlap.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.base.context import random_stream
from pathsieve.comparison.plan import BASELINE, OF_ASSAYS
from pathsieve.comparison.results import KINDS, NothingToScore, Results
from pathsieve.stats import metrics

LOWER_IS_BETTER = ("brier", "log_loss", "rmse", "mae", "mdae", "mape", "smape", "mase")
_AT_HORIZON = ("time_auc", "brier", "observed_expected")
_DRAWS = 1000
_FEWEST_APART = 10
_RANGES: dict[str, tuple[float, float]] = {
    "kappa": (-1, 1),
    "mcc": (-1, 1),
    "r2": (-np.inf, 1),
    "min_max_accuracy": (-np.inf, 1),
    "smape": (0, 200),
}
_RANGES |= dict.fromkeys(
    ("log_loss", "rmse", "mae", "mdae", "mape", "mase", "observed_expected"), (0, np.inf)
)
_WHY_UNDEFINED = {
    "sensitivity": "no positive sample",
    "specificity": "no negative sample",
    "precision": "no sample was called positive",
    "npv": "no sample was called negative",
    "f1": "no sample is positive or was called so",
    "mcc": "all samples are of one class or were called so",
    "calibration_intercept": "the observed outcomes do not vary",
    "calibration_slope": "the probabilities separate the classes or do not vary",
    "mape": "an observed value is 0",
    "mase": "the training outcome does not vary",
    "min_max_accuracy": "an observed value is not positive",
    "r2": "the observed values do not vary",
    "c_index": "no pair of samples can be ordered",
    "time_auc": "no sample has an event by the horizon, or none is followed past it",
    "brier": "follow-up ends before the horizon",
    "observed_expected": "follow-up ends before the horizon, or no event is expected",
    **{f"{kind}_recovery": f"no {kind} is true" for kind in KINDS},
    **{f"{kind}_false_discovery": f"no {kind} was selected" for kind in KINDS},
}

Draws = dict[str, Floats]  # by split: the metric, then its bootstrap draws


@dataclass(frozen=True, eq=False)
class Scores:
    results: Results

    @property
    def main_metric(self) -> str:
        return self.results.kind.main_metric

    @cached_property
    def recipes(self) -> list[str]:
        """In the order given, baselines last."""
        return sorted(self.results.fits["recipe"].unique(), key=lambda recipe: recipe.startswith(BASELINE))

    def best(self, *, baseline: bool) -> str | None:
        """The recipe, or the baseline, that leads on the main metric among those that failed least."""
        table = self.table[self.table["metric"] == self.main_metric].dropna(subset="value")
        table = table[table["recipe"].str.startswith(BASELINE) == baseline]
        table = table[~table["recipe"].str.startswith(OF_ASSAYS)]
        failures = (self.results.fits["error"] != "").groupby(self.results.fits["recipe"]).sum()
        sign = 1 if self.main_metric in LOWER_IS_BETTER else -1
        ranked = sorted(
            table.itertuples(), key=lambda row: (failures[row.recipe], round(sign * row.value, 12))
        )
        return ranked[0].recipe if ranked else None

    @cached_property
    def table(self) -> pd.DataFrame:
        """`recipe, metric, value, low, high, note`."""
        rows = []
        for recipe in self.recipes:
            fits = self.results.fits[self.results.fits["recipe"] == recipe]
            errors = fits["error"][fits["error"] != ""]
            failed = (
                [f"failed in {len(errors)} of {len(fits)} splits ({errors.iloc[0]})"] if len(errors) else []
            )
            for metric, draws in self._draws.get(recipe, {self.main_metric: {}}).items():
                undefined = sum(np.isnan(values[0]) for values in draws.values())
                why = _WHY_UNDEFINED.get(metric.partition(":")[0], "only one class was held out")
                where = f" in {undefined} of {len(draws)} splits" if undefined < len(draws) else ""
                notes = [*failed, f"undefined{where}: {why}"] if undefined else failed
                value, low, high = np.clip(self._estimate(draws), *_RANGES.get(metric, (0, 1)))
                rows.append((recipe, metric, value, low, high, "; ".join(notes)))
                if metric == "brier":
                    rows += [(recipe, *row) for row in self._calibration(recipe)]
        return pd.DataFrame(rows, columns=["recipe", "metric", "value", "low", "high", "note"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each recipe minus each baseline, and minus the best recipe, on the splits that both have."""
        rows = []
        baselines = [recipe for recipe in self.recipes if recipe.startswith(BASELINE)]
        for recipe in self.recipes[: len(self.recipes) - len(baselines)]:
            for against in (*baselines, self.best(baseline=False)):
                if against == recipe or against not in self._draws:
                    continue
                for metric, own in self._draws.get(recipe, {}).items():
                    other = self._draws[against].get(metric, {})
                    paired: Draws = {split: own[split] - other[split] for split in own if split in other}
                    if paired and not (metric in _AT_HORIZON and self._horizons_differ(recipe, against)):
                        widest = np.ptp(_RANGES.get(metric, (0, 1)))
                        rows.append(
                            (recipe, against, metric, *np.clip(self._estimate(paired), -widest, widest))
                        )
        return pd.DataFrame(rows, columns=["recipe", "against", "metric", "value", "low", "high"])

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Those that can be scored: the outcome is known, and the model has not seen the sample."""
        table = self.results.predictions.dropna(subset="observed")
        if table.empty:
            raise NothingToScore("These samples have no known outcome to score. Import them with --outcome.")
        if "in_training" in table:
            table = table[~table["in_training"].eq(True)]
        if table.empty:
            raise NothingToScore("The model was trained on every one of these samples, so none can test it.")
        return table

    @cached_property
    def _draws(self) -> dict[str, dict[str, Draws]]:
        """By recipe and metric. All recipes get the same weights, which pairs their draws."""
        group_of, groups = pd.factorize(self.predictions["group"], sort=True)
        rng = random_stream(0, "bootstrap", groups)
        weights = np.vstack([np.ones(len(groups)), rng.standard_exponential((_DRAWS, len(groups)))])
        prior = np.vstack([np.zeros(4), rng.standard_gamma(0.5, (_DRAWS, 4))])
        cohort_size = self.predictions["sample"].nunique()
        fits = self.results.fits.set_index(["recipe", "split"])
        recovery = [name for name in _WHY_UNDEFINED if name in fits]
        draws: dict[str, dict[str, Draws]] = {}
        table = self.predictions.assign(group=group_of, unit=self.predictions["split"])
        # RMSE and R² of a few samples are biased, so the small folds of a repeat are scored together.
        if (
            self.results.kind.has_free_scale
            and table.groupby(["recipe", "split"]).size().median() < _FEWEST_APART
        ):
            table["unit"] = table["repeat"].astype(str)
        for (recipe, split), rows in table.groupby(["recipe", "unit"]):
            fit = fits.loc[recipe].loc[rows["split"].unique(), ["naive_error", *recovery]].mean()
            own = weights[:, rows["group"].to_numpy()]
            measured = self.results.kind.metrics(
                rows, own, prior * len(rows) / cohort_size, self.results.design, fit
            )
            measured |= {name: np.array([fit[name]], dtype=float) for name in recovery}
            for metric, values in measured.items():
                draws.setdefault(recipe, {}).setdefault(metric, {})[split] = values
        return draws

    def _horizons_differ(self, *recipes: str) -> bool:
        rows = self.predictions
        return "horizon" in rows and rows["horizon"][rows["recipe"].isin(recipes)].nunique() > 1

    def _estimate(self, draws: Draws) -> tuple[float, float, float]:
        defined = np.array([values for values in draws.values() if not np.isnan(values[0])])
        if not len(defined):
            return np.nan, np.nan, np.nan
        value = float(defined[:, 0].mean())
        ends = list(np.quantile(defined[:, 1:].mean(axis=0), [0.025, 0.975])) if defined.shape[1] > 1 else []
        # Studies are no random splits: their interval is for these studies, each of which is shown too.
        if len(defined) > 1 and "left_out" not in self.results.fits:
            from scipy.special import stdtrit

            error = np.sqrt((1 / len(defined) + self._overlap) * defined[:, 0].var(ddof=1))
            ends += [value + error * stdtrit(len(defined) - 1, level) for level in (0.025, 0.975)]
        return (value, min(value, *ends), max(value, *ends)) if ends else (value, np.nan, np.nan)

    @cached_property
    def _overlap(self) -> float:
        refitted = self.results.fits[self.results.fits["train_groups"] > 0]
        return refitted["test_groups"].sum() / max(refitted["train_groups"].sum(), 1)

    def _calibration(self, recipe: str) -> Iterator[tuple[str, float, float, float, str]]:
        """Pooled over splits, since one fold of a small class is often separated."""
        rows = self.predictions[self.predictions["recipe"] == recipe]
        if (forecasts := self.results.kind.forecasts(rows, self.results.design)) is None:
            return
        y, probability, weights = forecasts
        counts = weights > 0
        y, probability, weights = y[counts], probability[counts], weights[counts]
        rows = rows[counts].assign(probability=probability)
        groups = pd.factorize(rows["group"])[0]
        varies = rows.groupby("split")["probability"].nunique().max() > 1
        for measure in (metrics.calibration_intercept, metrics.calibration_slope):
            name, (value, error) = measure.__name__, measure(y, probability, groups, weights)
            if np.isnan(value) or (measure is metrics.calibration_slope and not varies):
                yield name, np.nan, np.nan, np.nan, f"undefined: {_WHY_UNDEFINED[name]}"
            else:
                yield name, value, value - 1.96 * error, value + 1.96 * error, ""
