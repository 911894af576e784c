from typing import Annotated, Any

from pathsieve.declare import Context, Option, Table, method, step

Tail = Annotated[float, Option("The share of values clipped at each end.", minimum=0, maximum=0.5)]


@step(
    example="split | winsorize --tail 0.05",
    makes=("clipped_values",),
    roles=("prepares",),
    tables=(Table("limits", "the range to which each feature was clipped", is_summary=True, is_result=True),),
)
def winsorize(train: Any, context: Context, *, tail: Tail = 0.01) -> Any:
    """Clip each feature to its training quantiles."""
    import numpy as np
    import pandas as pd

    from pathsieve.steps import Learned

    limits = np.quantile(train.real.values(), [tail, 1 - tail], axis=0)
    table = pd.DataFrame({"feature": train.features.index, "low": limits[0], "high": limits[1]})
    return Learned(
        f"clipped {tail:.0%} at each end", "features", {"limits": limits}, tables={"limits": table}
    )


@winsorize.applies
def _clip(data: Any, state: Any) -> Any:
    return data.with_values(data.values().clip(*state["limits"]))


@winsorize.reports
def _section(evidence: Any) -> Any:
    from pathsieve import reporting

    limits = reporting.Table("Limits", evidence.table("limits"))
    return reporting.Section("Clipped values", [evidence.said], tables=[limits])


@step(example="split | winsorize | widest --top 20", needs=("clipped_values",))
def widest(
    train: Any, context: Context, *, top: Annotated[int, Option("How many to keep.", minimum=1)] = 100
) -> Any:
    """Keep the features with the widest range, which means something once outliers are clipped."""
    import numpy as np

    from pathsieve.steps import Learned

    ranges = np.where(train.features["candidate"], np.ptp(train.real.values(), axis=0), -1)
    kept = ranges >= max(np.sort(ranges)[-top:][0], 0)
    return Learned(f"kept {kept.sum():,} features", "features", features={"candidate": kept})


@method(outcomes=("binary",))
def centroid(problem: Any, context: Context) -> Any:
    """Nearest centroid: the direction from one class's mean to the other's."""
    from pathsieve.modeling import Fit

    def direction(part: Any) -> Any:
        return part.read()[part.y == 1].mean(axis=0) - part.read()[part.y == 0].mean(axis=0)

    inner = [fold.validation.read() @ direction(fold.train) for fold in problem.folds]
    return Fit({"intercept": 0.0, "coefficients": direction(problem.train)}, inner, scale="margin")
