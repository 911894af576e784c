"""Say in plain words what a comparison found, and no more than its intervals allow."""

from dataclasses import dataclass

from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.scoring import LOWER_IS_BETTER, Scores

METRIC_NAMES = {"roc_auc": "ROC AUC", "rmse": "RMSE", "c_index": "C-index"}


@dataclass(frozen=True)
class Verdict:
    recipe: str  # the best one
    headline: str
    details: list[str]


def verdict_of(scores: Scores) -> Verdict:
    design, metric = scores.results.design, scores.main_metric
    main = scores.table[scores.table["metric"] == metric].set_index("recipe")
    best = scores.best(baseline=False) or scores.best(baseline=True)
    if best is None:
        return Verdict(scores.recipes[0], f"The {METRIC_NAMES[metric]} is {main['note'].iloc[0]}.", [])
    rivals = sum(not recipe.startswith(BASELINE) for recipe in scores.recipes)
    subject = f"The best of the {rivals} recipes" if rivals > 1 else "The recipe"
    kind = scores.results.kind

    def figure(recipe: str, name: str = metric) -> str:
        row = scores.table.set_index(["recipe", "metric"]).loc[recipe, name]
        return f"{row['value']:.3g} (95% interval {row['low']:.3g} to {row['high']:.3g})"

    details = [f"On held-out samples its {METRIC_NAMES[metric]} is {figure(best)}."]
    if kind.has_classes:
        details.append(f"Its balanced accuracy is {figure(best, 'balanced_accuracy')}.")
    if kind.has_free_scale:
        mean = f"{BASELINE}training mean"
        r2 = scores.table.set_index(["recipe", "metric"]).loc[best, "r2"]
        predicts = _standing(scores, best, mean) == "better" if mean in main.index else r2["low"] > 0
        if mean in main.index:
            details.append(f"Predicting the mean gives {figure(mean)}.")
    else:
        predicts = main.loc[best, "low"] > 0.5
    headline = (
        f"{subject} predicts {kind.target(design)} {'better' if predicts else 'no better'} than {kind.guess}"
    )

    baseline = scores.best(baseline=True)
    if baseline not in (None, best) and (standing := _standing(scores, best, str(baseline))):
        link = "and" if predicts == (standing == "better") else "but"
        headline += f", {link} is {standing} than the baseline"
        details.append(
            f"The best baseline ({str(baseline).removeprefix(BASELINE)}) has {figure(str(baseline))}."
        )
    if rivals > 1:
        details.append("The winner of a comparison flatters itself a little; confirm it on another cohort.")
    return Verdict(best, headline + ".", details)


def _standing(scores: Scores, recipe: str, against: str) -> str:
    """Better or worse only if the paired interval excludes zero; empty if they share no split."""
    table = scores.differences
    rows = table[
        (table["recipe"] == recipe) & (table["against"] == against) & (table["metric"] == scores.main_metric)
    ]
    if rows.empty:
        return ""
    low, high = rows["low"].iloc[0], rows["high"].iloc[0]
    if scores.main_metric in LOWER_IS_BETTER:
        low, high = -high, -low
    return "better" if low > 0 else "worse" if high < 0 else "no better"
