"""Tune and fit a predictor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declarations.horizon import Horizon
from pathsieve.declare import MODELS, Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


def _network(data: Dataset) -> Any:
    from pathsieve_tools.fit_model.effects import network_of

    return network_of(data)


@step(
    gives="fitted model",
    then="Give it to `report` to read it, to `cross-validate` as the recipe to score it, or to `predict`.",
    example="split | impute | prefilter --top 200 | fit-model --model ridge",
    needs=lambda options: ("outcome", "log_scale", *["two_classes"] * (options["threshold"] != "prevalence")),
    makes=("model",),
    tables=(
        Table(
            "predictions",
            "the observed and predicted outcome of each sample that `split` held out",
            is_shown=False,
        ),
        Table(
            "coefficients",
            "a linear model's equation: the effect of each term",
            is_summary=True,
            is_result=True,
        ),
        Table(
            "importances",
            "how much a model that is not linear uses each term",
            is_summary=True,
            is_result=True,
        ),
        Table("tuning", "the settings that were tried, with their inner losses", is_summary=True),
        Table("network", "the model's interactions, as edges for Cytoscape", is_result=True, derive=_network),
    ),
    citations=(
        Citation(
            "Platt JC (1999). Probabilistic outputs for support vector machines and comparisons to "
            "regularized likelihood methods. Advances in Large Margin Classifiers, 61-74."
        ),
    ),
)
def fit_model(
    train: Dataset,
    context: Context,
    *,
    model: Annotated[str, Option("The kind of predictor.", methods=MODELS)] = "ridge",
    threshold: Annotated[
        float | Literal["prevalence", "f1", "balanced-accuracy"],
        Option(
            "The probability above which a sample is called positive: a number, the training prevalence, "
            "or the cut with the best F1 or balanced accuracy on inner predictions.",
            label="Class threshold",
            minimum=0,
            maximum=1,
        ),
    ] = "prevalence",
    horizon: Horizon = None,
    inner_folds: Annotated[
        int, Option("Folds for tuning and calibration.", minimum=2, maximum=100, advanced=True)
    ] = 5,
    **model_options: Any,
) -> Learned:
    """Tune and fit a predictor, and predict the held-out samples.

    The model takes the covariates, the selected features and the selected interactions. It is tuned
    on inner folds in which the earlier filters, screens and samplers are done again. After
    resampling, probabilities are recalibrated on real samples. For survival, each sample gets its chance
    of surviving to the horizon, and a risk group.

    Writes the tables `predictions`, `coefficients` (or `importances`) and `tuning`. `selected` then
    marks the features that the model uses.
    """
    from pathsieve_tools.fit_model.fitting import fit

    rule_options = {"threshold": threshold, "horizon": train.with_horizon(horizon).design.horizon}
    return fit(train, context, model, inner_folds, rule_options, model_options)


@fit_model.applies
def _predict_held_out(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    from pathsieve.modeling import FittedModel
    from pathsieve_tools.fit_model.predicting import predictions

    if data.held_out.samples.empty:
        return data
    return data.with_tables({"predictions": predictions(data.held_out, FittedModel.restored(state))})


fit_model.reports("pathsieve_tools.fit_model.section:section")
