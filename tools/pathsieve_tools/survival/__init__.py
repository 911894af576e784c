"""Kaplan-Meier curves, log-rank tests and Cox tables."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import OGS_GXG
from pathsieve.declare import Citation, Context, Option, Table, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    example="simulate --design noise --outcome-type survival --features 20 | survival --by G1",
    citations=(
        OGS_GXG,
        Citation(
            "Kaplan EL, Meier P (1958). Nonparametric estimation from incomplete observations. Journal of "
            "the American Statistical Association 53:457-481.",
            "10.1080/01621459.1958.10501452",
        ),
        Citation(
            "Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B "
            "34:187-220.",
            "10.1111/j.2517-6161.1972.tb00899.x",
        ),
        Citation(
            "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on weighted "
            "residuals. Biometrika 81:515-526.",
            "10.1093/biomet/81.3.515",
        ),
    ),
    tables=(
        Table("survival-curves", "Kaplan-Meier curves"),
        Table("survival-rates", "the share surviving at set times"),
        Table("log-rank", "tests of whether the groups' survival differs"),
        Table("cox", "hazard ratios with their intervals, and tests that they stay the same over time"),
        Table("cox-periods", "early and late hazard ratios, where they change with time"),
    ),
    shows_table="cox",
    then="Give the dataset to `report` for the curves.",
)
def survival(
    data: Dataset,
    context: Context,
    *,
    by: Annotated[
        list[str] | None,
        Option(
            "Clinical columns or genes to compare survival by, each on its own. By default, the model's "
            "risk for held-out samples, in standard deviations.",
            column_of="input",
            label="Compare by",
        ),
    ] = None,
    cuts: Annotated[
        list[float | Literal["median"]] | None,
        Option(
            "Where to cut numbers into groups, such as 25,30; a value on a cut goes to the upper group. "
            "Without it, curves split at the median, or by a survival model's risk groups, and the Cox "
            "model takes the number itself.",
            label="Cut points",
        ),
    ] = None,
    strata: Annotated[
        str | None,
        Option(
            "A clinical column or gene within whose groups everything is repeated.",
            label="Repeat within groups of",
            column_of="input",
        ),
    ] = None,
    strata_cuts: Annotated[
        list[float | Literal["median"]] | None,
        Option("Where to cut numeric strata. By default at the median.", label="Cuts of the strata"),
    ] = None,
    covariates: Annotated[
        list[str] | None,
        Option(
            "Clinical columns that the Cox model adjusts for, or `none`. By default those named at import. "
            "A model's risk gets its hazard ratio both alone and beside them.",
            column_of="input",
        ),
    ] = None,
    times: Annotated[
        list[float] | None,
        Option(
            "Times at which to give survival rates, in the data's unit: 730,1826 for two and five years in "
            "days. By default the rounded quartiles of follow-up.",
            label="Times for survival rates",
            minimum=0,
        ),
    ] = None,
    time: Annotated[
        list[str] | None,
        Option(
            "The column of follow-up times, if the file's outcome is something else. Name two if the times "
            "to the event and to the last contact are kept apart.",
            label="Follow-up time column",
            column_of="input",
        ),
    ] = None,
    event: Annotated[
        str | None,
        Option(
            "With --time, the column that is 1 for an event and 0 for censoring.",
            label="Event column",
            column_of="input",
        ),
    ] = None,
    event_label: Annotated[
        str | None, Option("The value of --event that means an event, such as Dead.", advanced=True)
    ] = None,
    drop_incomplete: Annotated[
        bool,
        Option(
            "Leave out samples that lack a covariate, instead of stopping.",
            label="Leave out samples with gaps",
            advanced=True,
        ),
    ] = False,
) -> Dataset:
    """Compare survival between groups: Kaplan-Meier curves, log-rank tests and Cox tables.

    Groups come from a clinical column, a gene's expression or a model's held-out risk. A clinical
    table alone is enough. Only real samples count, and each patient once. Where a hazard ratio changes
    with time, early and late ones are given too.

    Writes the tables `survival-curves`, `survival-rates`, `log-rank`, `cox` and, if needed, `cox-periods`.
    """
    from pathsieve_tools.survival import analysis, variables

    real = data.real
    follow_up = variables.follow_up(real, time, event, event_label, context)
    adjusted_for = variables.adjustments(real, covariates or None, context)
    layers = variables.strata(real, strata, strata_cuts, context)
    compared = [variables.named(real, name, "--by", context) for name in dict.fromkeys(by or ())]
    study = analysis.Study(
        real,
        follow_up,
        layers,
        adjusted_for,
        times or analysis.quartiles(follow_up),
        drop_incomplete,
        context,
    )
    compared = compared or variables.held_out_risks(data, context)
    tables = study.tables(compared, cuts)
    names = [variable.name for variable in compared if not variable.is_baseline] or [compared[0].name]
    context.say(analysis.finding(tables, names, "a unit" if by else "an SD"))
    earlier = {name: table for name, table in data.tables.items() if name != "cox-periods"}
    return replace(data, tables=earlier | tables)


survival.reports("pathsieve_tools.survival.section:section")
