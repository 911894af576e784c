"""Put together a comparison whose fits were made apart, as the tasks of a cluster."""

from collections.abc import Sequence
from pathlib import Path

from pathsieve.base.context import Context
from pathsieve.comparison.crossval import finished_tables
from pathsieve.comparison.plan import Comparison
from pathsieve.comparison.results import Tables, concatenated, failure_tables, tables_of
from pathsieve.errors import UserError
from pathsieve.storage import h5ad

_FIT = ["recipe", "repeat", "fold", "split"]
_LOST = "its task: no result came back"


def collected(comparison: Comparison, context: Context, files: Sequence[Path]) -> Tables:
    """What `cross_validate` would give. A missing fit is a failure, so that its recipe gains nothing."""
    found: dict[tuple[object, ...], Tables] = {}
    headings: Tables = {}  # so that a table with no rows is still there
    for path in files:  # one at a time, since each holds the whole matrix
        tables = tables_of(h5ad.read(path))
        if not tables:
            raise UserError(f"--scored: {path} holds no held-out results.")
        for name, table in tables.items():
            headings[name] = table.iloc[:0]
            for fit, rows in table.groupby(_FIT, sort=False):
                found.setdefault(fit, {})[name] = rows

    parts = [headings]
    for split in comparison.splits:
        start = comparison.cohort.holding_out(split.test)
        for contender in comparison.contenders:
            place = {"recipe": contender.label, "repeat": split.repeat, "fold": split.fold}
            lost = failure_tables(start, place, _LOST)
            parts.append(found.pop(tuple(lost["fits"][_FIT].iloc[0]), lost))
    for recipe, repeat, fold, _ in found:
        raise UserError(
            f"--scored: the fit of `{recipe}` in repeat {repeat}, fold {fold} is no part of this comparison. "
            "Give the cohort, recipes, splits and seed that it was made with."
        )
    return finished_tables(concatenated(parts), comparison, context, is_one_task=False)
