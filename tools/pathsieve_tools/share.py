"""Strip a fitted file of its patients."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathsieve.declare import Context, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    takes_title="fitted model",
    gives="fitted model without patients",
    then="Others can give it to `predict`.",
    example="impute | prefilter --top 200 | fit-model | share",
    takes="The output of `fit-model`.",
    needs=("model",),
    uses_seed=False,
)
def share(data: Dataset, context: Context) -> Dataset:
    """Make a copy of a fitted file that holds no patient's row, for others to `predict` with.

    The copy keeps the recipe, what each step learned, and summaries such as the coefficients and
    each feature's mean. It is refused for a model that is itself made of patients' rows, such as
    k-NN or a radial SVM.
    """
    from pathsieve.results.sharing import PRIVATE, without_patients

    shared = without_patients(data)
    said = [f"left out all {len(data.real.samples):,} samples"]
    said += [
        f"`{record.tool}` does without the patient's values that it kept, so predictions can differ slightly"
        for record in data.steps
        if PRIVATE in record.state
    ]
    context.say("; ".join(said))
    return shared
