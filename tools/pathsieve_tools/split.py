"""Hold samples out for testing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pathsieve.declare import Context, Option, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    gives="cohort with samples held out",
    then="Give it to the first step of your chain.",
    example="split --test-fraction 0.2",
    takes="The output of `import` or `simulate`, before any step has learned from it.",
    needs=("outcome",),
    makes=("split",),
)
def split(
    data: Dataset,
    context: Context,
    *,
    test_fraction: Annotated[
        float | None,
        Option(
            "The share of samples to hold out; 0.2 unless folds are used.",
            minimum=0,
            maximum=1,
            exclusive=True,
        ),
    ] = None,
    folds: Annotated[int | None, Option("Instead, deal the samples into this many folds.", minimum=2)] = None,
    fold: Annotated[
        int | None, Option("With folds: which one to hold out, from 1.", label="Fold to hold out", minimum=1)
    ] = None,
    repeat: Annotated[
        int, Option("Each number gives another independent split.", label="Number of this split", minimum=1)
    ] = 1,
) -> Dataset:
    """Hold samples out for testing.

    The split is stratified by the outcome and keeps each group (patient) on one side. No later step
    learns from a held-out sample. It must come before any step that learns from the data.

    Writes the sample column `split`.
    """
    from pathsieve.folds import outer_folds, outer_split
    from pathsieve.steps import require_unlearned

    require_unlearned(data, "Put `split` directly after `import`.")
    if len(data.held_out.samples):
        raise UserError(
            "This file is split already, and its test samples must stay so. Split the imported file."
        )
    if folds is None and fold is None:
        test = outer_split(data, test_fraction or 0.2, context.seed, repeat)
    elif test_fraction is not None:
        raise UserError("Give either --test-fraction, or --folds with --fold.")
    elif folds is None or fold is None or fold > folds:
        raise UserError("--folds K goes with --fold I, which is from 1 to K.")
    else:
        test = outer_folds(data, folds, context.seed, repeat)[fold - 1]

    design = data.design
    positives = f" ({data.kind.tally(data.y[test], design)})"
    together = f", keeping each {design.group} together" if design.group else ""
    context.say(f"held out {test.sum():,} of {len(test):,} samples{positives}{together}")
    return data.holding_out(test)
