"""How gaps were filled, for the report's methods."""

from pathsieve.reporting import Evidence, Section


def section(evidence: Evidence) -> Section:
    fill = "mean dosage" if evidence.data.matrix.holds_genotypes else "median"
    methods = f"Missing values were replaced by the training samples' {fill}"
    if len(evidence.data.assays) > 1:
        methods += " (their mean, in an assay that some samples lack)"
    if evidence.data.design.covariates:
        is_boosted = evidence.record.options["method"] == "boosting"
        how = "a prediction from sparse boosting" if is_boosted else "their median or commonest level"
        methods += f", and missing covariates by {how}"
    return Section(methods=f"{methods}.")
