"""Open the studies that a model is to be validated in, and keep the features that all of them have."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pathsieve.base.context import Context
from pathsieve.comparison.new_cohort import covariates, features
from pathsieve.comparison.new_cohort.applying import require_as_imported
from pathsieve.comparison.new_cohort.outcome import outcome_columns
from pathsieve.data import Dataset, profiles
from pathsieve.errors import UserError, examples
from pathsieve.storage import h5ad


def opened(given: Sequence[Path | Dataset], cohort: Dataset, context: Context) -> dict[str, Dataset]:
    """By name. What would stop a study from being scored stops the run now, before any fitting."""
    studies = {}
    for number, each in enumerate(given, start=2):
        name = f"cohort {number}" if isinstance(each, Dataset) else each.stem
        name = f"{name} #{number}" if name in studies else name
        with naming(name, context) as named:
            study = studies[name] = (each if isinstance(each, Dataset) else h5ad.read(each)).real
            require_as_imported(study, cohort)
            if study.design.outcome is None:
                raise UserError(
                    "It has no outcome to score. Import it with --outcome, or give it to `predict`."
                )
            outcome_columns(study, cohort, named)
            covariates.matched(study.samples, profiles.covariate_profile(cohort), True, True, named)
    return studies


def on_shared_features(data: Dataset, studies: Mapping[str, Dataset]) -> Dataset:
    """The other features stay in the file, for a normalisation to use, but no model or test gets them."""
    shared = data.features["eligible"].to_numpy(copy=True)
    for name, study in studies.items():
        with naming(name, Context("")):
            shared &= ~features.matched(study, data.features).absent
            if not shared.any():
                raise UserError(
                    f"No feature is in every cohort. Its own are named like "
                    f"{examples(study.features.index[:3])}, and the training's like "
                    f"{examples(data.features.index[:3])}. Use the same identifiers."
                )
    marks = {mark: data.features[mark] & shared for mark in ("eligible", "candidate", "selected")}
    return replace(data, features=data.features.assign(**marks))


@contextmanager
def naming(study: str, context: Context) -> Iterator[Context]:
    """A context whose warnings, and any error, are told under the study's name."""
    own = context.for_step(context.tool)
    try:
        yield own
    except UserError as error:
        raise UserError(f"--validate {study}: {error}") from error
    for warning in own.warnings:
        context.warn(f"{study}: {warning}")
