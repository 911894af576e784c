"""Run the estimates for each variable within each stratum, and gather their tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Covariates, Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples
from pathsieve.readers.patients import is_patient_column
from pathsieve.stats.kaplan_meier import kaplan_meier
from pathsieve_tools.survival import estimates
from pathsieve_tools.survival.variables import Cuts, Variable, groups_of

POOLED, STRATIFIED = "(all)", "(all, stratified)"
_NOT_PROPORTIONAL = 0.05


@dataclass(frozen=True, eq=False)
class Study:
    data: Dataset
    follow_up: pd.DataFrame
    strata: Variable | None
    covariates: list[str]
    times: Sequence[float]
    drop_incomplete: bool
    context: Context

    def tables(self, variables: list[Variable], cuts: Cuts) -> dict[str, pd.DataFrame]:
        parts = defaultdict(list)
        for variable in self.context.progress(variables, len(variables), "variable"):
            for stratum, samples in self._strata_of(self._usable(variable, cuts)):
                own = replace(variable, values=variable.values[self._one_per_patient(samples)])
                for name, table in self._analyse(own, cuts, variable.is_quantity, stratum):
                    labelled = table.assign(variable=variable.name, stratum=stratum)
                    parts[name].append(labelled[["variable", "stratum", *table.columns]])
        return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}

    def _usable(self, variable: Variable, cuts: Cuts) -> pd.Index:
        samples = self.follow_up.index
        for needed in filter(None, (variable, self.strata)):
            present = samples[samples.isin(needed.values.index)]
            if len(present) < len(samples) and not needed.is_risk:
                lost = len(samples) - len(present)
                self.context.warn(
                    f"{lost:,} of {len(samples):,} samples lack {needed.name!r} and are left out."
                )
            samples = present
        # A risk is shown alone too, so only its adjusted model need do without incomplete samples.
        gaps = self.data.samples.loc[samples, [] if variable.is_risk else self.covariates].isna()
        if len(incomplete := samples[gaps.any(axis=1)]):
            events = int(self.follow_up.loc[incomplete, "event"].sum())
            loss = (
                f"{len(incomplete):,} samples ({events:,} with an event) lack "
                f"{examples(gaps.columns[gaps.any()])}"
            )
            if not self.drop_incomplete:
                raise UserError(
                    f"{loss}: {examples(incomplete, 3)}. Put `impute` first, name other --covariates, "
                    "or leave these samples out with --drop-incomplete."
                )
            self.context.warn(f"{loss} and are left out.")
            samples = samples[~gaps.any(axis=1)]
        values = variable.values[samples]
        if values.nunique() < 2 or groups_of(replace(variable, values=values), cuts).nunique() < 2:
            raise UserError(
                f"By {variable.name!r}, the {len(samples):,} samples that can be used are all in one group. "
                + ("Choose --cuts within its range." if cuts else "Compare by something that varies.")
            )
        return samples

    def _strata_of(self, samples: pd.Index) -> Iterator[tuple[str, pd.Index]]:
        yield POOLED, samples
        if self.strata is not None:
            yield STRATIFIED, samples
            levels = self.strata.values[samples]
            for level, members in levels.groupby(levels, observed=True):
                yield str(level), members.index

    @cached_property
    def _patients(self) -> pd.Series | None:
        """A group may be a hospital or a family. It is a patient if its samples share their follow-up."""
        group, table = self.data.design.group, self.data.samples.loc[self.follow_up.index]
        for name in [group, *filter(is_patient_column, table.columns)] if group else ():
            times = self.follow_up["time"].groupby(table[name], observed=True).agg(["size", "nunique"])
            shared = times["nunique"][times["size"] > 1] == 1
            if 2 * shared.sum() > len(shared):
                return table[name]
        return None

    def _one_per_patient(self, samples: pd.Index) -> pd.Index:
        if self._patients is None:
            return samples
        patients = self._patients[samples]
        repeated = self.follow_up.loc[samples].assign(who=patients).duplicated() & patients.notna()
        if repeated.any():
            self.context.warn(
                f"Some patients ({patients.name!r}) gave several samples. Each patient counts once, "
                "by the sample whose name sorts first. To keep tissues apart, name their column in --strata."
            )
        return samples[~repeated.to_numpy()]

    def _analyse(
        self, variable: Variable, cuts: Cuts, is_quantity: bool, stratum: str
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        samples = variable.values.index
        time, event = self.follow_up.loc[samples].to_numpy().T
        groups = groups_of(
            variable, cuts or (["median"] if is_quantity and variable.groups is None else None)
        )
        codes = groups.cat.codes.to_numpy()
        layers = pd.Series(0, samples)
        if self.strata is not None and stratum == STRATIFIED:
            layers = self.strata.values[samples].cat.codes
        else:
            for code, group in enumerate(groups.cat.categories):
                curve = pd.DataFrame(kaplan_meier(time[codes == code], event[codes == code]))
                rates = estimates.rates_at(curve, self.times)
                for name, table in (("survival-curves", curve), ("survival-rates", rates)):
                    yield name, table.assign(group=group)[["group", *table.columns]]

        test = estimates.log_rank(time, event, codes, layers.to_numpy(), variable.allowance)
        yield "log-rank", pd.DataFrame([{"samples": len(samples), "events": int(event.sum()), **test}])

        terms, reference = variable.values.to_frame(variable.name), ""
        if cuts or not is_quantity:
            reference, *others = groups.cat.categories
            terms = pd.DataFrame({f"{variable.name}={group}": groups == group for group in others}, samples)
        compared = dict.fromkeys(terms, reference)
        if variable.is_risk:
            yield from self._cox(terms, compared, Covariates([]), layers, variable)
        # A baseline's risk may be nothing but the covariates.
        if not variable.is_baseline:
            coding, columns = self._adjustments(samples, variable.name, stratum)
            if coding.columns or not variable.is_risk:
                terms = pd.concat([terms.loc[columns.index], columns], axis=1)
                yield from self._cox(terms, compared, coding, layers, variable)

    def _cox(
        self,
        terms: pd.DataFrame,
        compared: dict[str, str],
        coding: Covariates,
        layers: pd.Series,
        variable: Variable,
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        """One model, and one for each period if hazards are not proportional. `compared` has references."""
        time, event = self.follow_up.loc[terms.index].to_numpy().T
        model = (time, event, terms.astype(float), layers[terms.index].to_numpy(), variable.allowance)
        references = compared | coding.references
        adjusted_for = ", ".join(dict.fromkeys(column["covariate"] for column in coding.columns))

        def described(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(
                kind=np.where(table["term"].isin(list(compared)), "compared", "covariate"),
                reference=[references.get(term, "") for term in table["term"]],
                adjusted_for=adjusted_for,
            )

        table = described(estimates.cox(*model))
        yield "cox", table.assign(samples=len(time), events=int(event.sum()))
        tests = table.groupby("kind")["proportional_p"]
        if (tests.min() * tests.count() < _NOT_PROPORTIONAL).any():
            yield "cox-periods", described(estimates.cox_by_period(*model))

    def _adjustments(self, samples: pd.Index, compared: str, stratum: str) -> tuple[Covariates, pd.DataFrame]:
        """The covariates' coding, and their columns for those of these samples that have them all."""
        names = tuple(name for name in self.covariates if name != compared)
        samples = self.data.samples.loc[samples, list(names)].dropna().index
        rows = self.data.take(self.data.samples.index.isin(samples))
        rows = replace(rows, design=replace(rows.design, covariates=names))
        coding = Covariates.learn(rows)
        if stratum == POOLED:  # a stratum that holds one sex only is no news
            for note in coding.notes:
                self.context.warn(note)
        return coding, pd.DataFrame(coding.encode(rows), rows.samples.index, coding.names).loc[samples]


def quartiles(follow_up: pd.DataFrame) -> list[float]:
    return [float(f"{time:.2g}") for time in follow_up["time"].quantile([0.25, 0.5, 0.75])]


def finding(tables: Mapping[str, pd.DataFrame], names: list[str], unit: str) -> str:
    """The pooled result, for that of the named variables with the smallest log-rank p-value."""
    tests, cox = tables["log-rank"], tables["cox"]
    pooled = tests[(tests["stratum"] == POOLED) & tests["variable"].isin(names)].sort_values("p_value")
    test = pooled.iloc[0]
    rows = cox[(cox["variable"] == test["variable"]) & (cox["stratum"] == POOLED)]
    line = f"{test['samples']:,} samples, {test['events']:,} events; by {test['variable']}"
    line += f" (the strongest of {len(pooled)})" if len(pooled) > 1 else ""
    line += (
        f", no log-rank test ({test['note']})" if test["note"] else f", log-rank p = {test['p_value']:.2g}"
    )
    models = (
        rows[rows["kind"] == "compared"].dropna(subset="hazard_ratio").groupby("adjusted_for", sort=False)
    )
    for number, row in enumerate(models.tail(1).itertuples()):
        contrast = f"{row.term} against {row.reference}" if row.reference else f"{unit} of {row.term}"
        line += f"; {_ratio(row)}" if number else f"; hazard ratio {_ratio(row)} for {contrast}"
        line += f" adjusted for {row.adjusted_for}" * bool(row.adjusted_for) + _periods(row, tables)
    return line


def _periods(row: Any, tables: Mapping[str, pd.DataFrame]) -> str:
    if "cox-periods" not in tables or not row.proportional_p < _NOT_PROPORTIONAL:
        return ""
    keys = ["variable", "stratum", "term", "adjusted_for"]
    periods = tables["cox-periods"]
    periods = periods[(periods[keys] == [getattr(row, key) for key in keys]).all(axis=1)]
    if periods.empty:
        return ""
    early, late = periods.itertuples()
    return (
        f", but it changes with time (p = {row.proportional_p:.2g}): {_ratio(early)} until {early.end:g} "
        f"and {_ratio(late)} after"
    )


def _ratio(row: Any) -> str:
    return (
        f"{row.hazard_ratio:.3g} ({row.low:.3g} to {row.high:.3g})"
        if row.hazard_ratio >= 0
        else "no estimate"
    )
