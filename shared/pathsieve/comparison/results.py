"""Held-out results in one shape, whether they come from a pipe, `cross-validate` or `predict`.

Three tables share the columns `recipe, repeat, fold, split`: `fits` has a row for each fitted model,
`predictions` for each held-out sample, and `selections` for each pathway, feature and interaction used.
`split` is a digest of the held-out samples, so that files made apart can be paired.
"""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset, Design
from pathsieve.errors import UserError
from pathsieve.modeling import FittedModel
from pathsieve.outcomes import Outcome
from pathsieve.recipes import label_of, recipe_of

Tables = dict[str, pd.DataFrame]
_MOST_SELECTED = 5000
KINDS = ("pathway", "feature", "interaction")


class NothingToScore(UserError):
    """The files are in order, but hold no prediction that can be scored."""


@dataclass(frozen=True, eq=False)
class Results:
    design: Design
    fits: pd.DataFrame
    predictions: pd.DataFrame
    selections: pd.DataFrame

    @property
    def kind(self) -> Outcome:
        assert self.design.kind is not None
        return self.design.kind


def gather(datasets: Sequence[Dataset]) -> Results:
    """Merge the held-out results of any files. One that was fitted on all its rows adds nothing."""
    scored = [(data, tables) for data in datasets if (tables := tables_of(data))]
    if not scored:
        fitted = any("model" in data.has for data in datasets)
        raise NothingToScore(
            "No samples were held out, and scores on training samples would flatter the model. "
            "Put `split` after `import`, use `cross-validate`, or `predict` another cohort."
            if fitted
            else "There are no predictions yet. Put `fit-model` before this step, or use `cross-validate`."
        )
    designs = {(data.design.kind, data.design.outcome, data.design.positive) for data, _ in scored}
    if len(designs) > 1:
        listed = "; ".join(sorted(f"{name} ({positive or kind})" for kind, name, positive in designs))
        raise UserError(f"The files have different outcomes: {listed}. Give those of one outcome at a time.")

    scores: dict[tuple[str, str], Floats] = {}
    merged = concatenated([_told_apart(tables, scores) for _, tables in scored])
    if "predictions" not in merged:
        raise UserError(f"Every fit failed. The first error, from {merged['fits']['error'].iloc[0]}")
    # The same fit, from two files or two repeats, counts once; and one that worked beats one that failed.
    fit = ["recipe", "split"]
    fits = merged["fits"].sort_values("error", key=lambda errors: errors != "", kind="stable")
    return Results(
        scored[0][0].design,
        fits.drop_duplicates(fit).sort_index(),
        merged["predictions"].drop_duplicates([*fit, "sample"]),
        merged["selections"].drop_duplicates([*fit, "kind", "name"]),
    )


def _told_apart(tables: Tables, earlier: dict[tuple[str, str], Floats]) -> Tables:
    """Number a recipe that an earlier file ran on the same split with other results, as on another assay."""
    if "predictions" not in tables:
        return tables
    labels = {}
    for recipe, rows in (
        tables["predictions"].drop_duplicates(["recipe", "split", "sample"]).groupby("recipe")
    ):
        column = "predicted" if rows["probability"].isna().all() else "probability"
        own = {
            split: part.sort_values("sample")[column].to_numpy(float) for split, part in rows.groupby("split")
        }
        for number in itertools.count(1):
            label = labels[recipe] = recipe if number == 1 else f"{recipe} #{number}"
            if all(
                np.allclose(earlier.get((label, split), values), values, 1e-3, 1e-4)
                for split, values in own.items()
            ):
                break
        earlier.update({(label, split): values for split, values in own.items()})
    return {name: table.assign(recipe=table["recipe"].replace(labels)) for name, table in tables.items()}


def split_tables(fitted: Dataset, place: Mapping[str, Any], seconds: float = np.nan) -> Tables:
    """The results of one fitted dataset. `place` gives its recipe, repeat and fold."""
    model = FittedModel.of(fitted)
    selections = selections_of(fitted)
    warnings = [
        f"{record.tool}: {text}"
        for record in fitted.steps
        if record.basis != "nothing"
        for text in record.warnings
    ]
    tables = failure_tables(fitted, place, "")
    place = {**place, "split": tables["fits"]["split"].iloc[0]}
    fits = tables["fits"].assign(
        seconds=seconds,
        warnings="\n".join(warnings),
        naive_error=model.rule.get("naive_error", np.nan),
        **{f"{kind}s": (selections["kind"] == kind).sum() for kind in KINDS},
        **_recovery(selections, fitted.tables.get("truth")),
    )
    if len(model.terms.features) > min(_MOST_SELECTED, 0.9 * len(fitted.features)):
        selections = selections[selections["kind"] != "feature"]  # that is no selection
    return {
        "fits": fits,
        "predictions": fitted.tables["predictions"].assign(group=fitted.held_out.groups, **place),
        "selections": selections.assign(**place),
    }


def failure_tables(data: Dataset, place: Mapping[str, Any], error: str) -> Tables:
    test = data.held_out
    fit = {
        **place,
        "split": digest_of(test),
        "train_groups": len(np.unique(data.training.real.groups)),
        "test_groups": len(np.unique(test.groups)),
        "seconds": np.nan,
        "error": error,
        "warnings": "",
    }
    return {"fits": pd.DataFrame([fit])}


def selections_of(fitted: Dataset) -> pd.DataFrame:
    """What a fitted chain uses: `kind` and `name`."""
    model = FittedModel.of(fitted)
    screened = fitted.tables.get("pathways", pd.DataFrame())
    names = {
        "pathway": screened["pathway"][screened["selected"]].unique() if "selected" in screened else [],
        "feature": model.terms.features_read,
        "interaction": [":".join(pair) for pair in model.terms.pairs],
    }
    return pd.DataFrame([(kind, name) for kind in KINDS for name in names[kind]], columns=["kind", "name"])


def selection_frequencies(results: Results) -> pd.DataFrame:
    """For each recipe, the share of its fits that used each pathway, feature and interaction."""
    fitted = results.fits[results.fits["error"] == ""].groupby("recipe").size()
    counts = (
        results.selections.groupby(["recipe", "kind", "name"], sort=False).size().reset_index(name="times")
    )
    counts["frequency"] = counts["times"] / counts["recipe"].map(fitted).astype(float)
    return counts.sort_values(["recipe", "kind", "times", "name"], ascending=[True, False, False, True])


def distinct_warnings(fits: pd.DataFrame) -> list[str]:
    """The failures and warnings of many fits, each told once."""
    splits = fits["split"].nunique()
    told = [
        f"`{recipe}` failed in {len(errors)} of {splits} splits; first in {errors.iloc[0]}"
        for recipe, errors in fits[fits["error"] != ""].groupby("recipe", sort=False)["error"]
    ]
    raised = fits.assign(warning=fits["warnings"].str.split("\n")).explode("warning", ignore_index=True)
    raised = raised[raised["warning"] != ""]
    # Messages that differ only in their figures are one.
    for _, same in raised.groupby(raised["warning"].str.replace(r"[\d.,]+", "", regex=True), sort=False):
        told.append(f"In {same['split'].nunique()} of {splits} splits, {same['warning'].iloc[0]}")
    return told


def concatenated(parts: Sequence[Tables]) -> Tables:
    merged = {}
    for name in ("fits", "predictions", "selections"):
        tables = [part[name] for part in parts if name in part]
        filled = [table for table in tables if len(table)] or tables[:1]
        if filled:
            merged[name] = pd.concat(filled, ignore_index=True)
    return merged


def tables_of(data: Dataset) -> Tables:
    if "model" in data.has:
        if data.held_out.samples.empty:
            return {}
        split = data.made_by("split")
        options = split.options if split else {}
        # The seed says which split this is, not which recipe.
        steps = [
            step if split is None or step.seed != split.seed else replace(step, seed=None)
            for step in recipe_of(data)
        ]
        place = {
            "recipe": label_of(steps),
            "repeat": options.get("repeat", 1),
            "fold": options.get("fold") or 1,
        }
        return split_tables(data, place)
    names = ("fits", "predictions", "selections") if "fits" in data.tables else ()
    return {name: data.tables[name] for name in names if name in data.tables}  # failed fits predict nothing


def digest_of(test: Dataset) -> str:
    """Of the held-out samples' names, and of their outcomes, which tell simulated replicates apart."""
    order = np.argsort(test.samples.index)
    return hashlib.sha256(
        "\0".join(test.samples.index[order]).encode() + test.y[order].tobytes()
    ).hexdigest()[:12]


def _recovery(selections: pd.DataFrame, truth: pd.DataFrame | None) -> dict[str, float]:
    """Of a simulation's truth, the share that was selected; of the selection, the share that is false."""
    if truth is None:
        return {}

    def names(table: pd.DataFrame, kind: str) -> set[frozenset[str]]:
        return {frozenset(name.split(":")) for name in table["name"][table["kind"] == kind]}

    shares = {}
    for kind in KINDS:
        true, selected = names(truth, kind), names(selections, kind)
        shares[f"{kind}_recovery"] = len(true & selected) / len(true) if true else np.nan
        shares[f"{kind}_false_discovery"] = len(selected - true) / len(selected) if selected else np.nan
    return shares
