"""Run the checks on the training samples, in order, and count what each one took."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.genetics.calls import Calls, holds_dosages, nearest_calls
from pathsieve.genetics.genome import MALE, Genome, reported_sex
from pathsieve.steps import Learned
from pathsieve_tools.snp_qc import applying, ploidy, samples
from pathsieve_tools.snp_qc.components import Components, principal_components, pruned
from pathsieve_tools.snp_qc.snps import SnpCounts

_RARE = 0.05
# A rate that equals its limit passes, whichever way the division rounded.
_ROUNDING = 1e-12
# The components of a larger cohort come from this many of its samples, and the rest are projected.
_MOST_COMPONENT_ROWS = 3000
# With fewer SNPs, components stand for single loci, and adjusting for them would hide those.
_FEWEST_SNPS_PER_COMPONENT = 50
_DOUBTFUL_LOSS = 0.2


@dataclass(frozen=True)
class Limits:
    sample_call_rate: float
    call_rate: float
    rare_call_rate: float
    maf: float
    hwe: float
    hwe_samples: str
    heterozygosity_sd: float
    sex_check: bool
    imputation_r2: float


def learn(
    train: Dataset, context: Context, limits: Limits, sex_column: str | None, count: int, prune_r2: float
) -> Learned:
    _require_sound_request(train, limits, sex_column)
    values, assayed = train.matrix.values, train.features["candidate"].to_numpy()
    calls = nearest_calls(values)
    genome, is_shared = _genome(train, calls, sex_column, context)
    state: dict[str, Any] = {
        "assayed": assayed,
        "is_y": genome.is_y,
        "least_call_rate": limits.sample_call_rate - _ROUNDING,
        "sex_column": sex_column or "fam_sex",
        "sex_check": limits.sex_check,
    }
    is_called = applying.call_rate(train, calls, state) >= state["least_call_rate"]
    kept = _surviving(train, is_called, "sample-call-rate")
    kept, is_male = _sex_checked(kept, calls, genome, state, context)

    counts = SnpCounts(values, calls, kept.matrix.rows, is_male, genome)
    hwe_counts = counts
    if limits.hwe_samples == "controls":
        hwe_counts = SnpCounts(values, calls, kept.matrix.rows[kept.y == 0], is_male[kept.y == 0], genome)
    snps, snp_failures = _judged_snps(
        counts, hwe_counts.equilibrium_p(), assayed, limits, holds_dosages(values)
    )
    if is_shared.any():
        snps["pseudoautosomal"] = is_shared
    state["fill"] = counts.mean
    state |= _heterozygosity_limits(kept, calls, snps["candidate"] & genome.is_autosomal, limits)

    verdicts = pd.DataFrame(applying.judged(train, calls, state), index=train.samples.index)
    passed = (verdicts["qc_failure"] == "").to_numpy()
    kept = _surviving(train, passed, "heterozygosity-sd")
    common = snps["candidate"] & genome.is_autosomal & (snps["maf"] >= _RARE)
    components, state["last_draw"] = _components(kept, calls, common, genome, count, prune_r2, context)
    state["components"] = vars(components)

    qc = _counted(verdicts["qc_failure"], snp_failures, limits)
    names = applying.component_names(len(components.inflation))
    return Learned(
        _summary(train, passed, qc, components, context),
        "outcome" if limits.hwe_samples == "controls" else "features",
        state=state,
        inputs=train.features.index[components.snps].tolist(),
        features=snps,
        removed=verdicts.index[~passed].tolist(),
        tables={
            "qc": qc,
            "removed-samples": verdicts[~passed].rename_axis("sample").reset_index(),
            "components": pd.DataFrame(
                {
                    "component": names,
                    "variance_share": components.variance_share,
                    "inflation": components.inflation,
                }
            ),
        },
    )


def _require_sound_request(train: Dataset, limits: Limits, sex_column: str | None) -> None:
    if earlier := [record.tool for record in train.steps if record.basis == "outcome"]:
        raise UserError(f"`{earlier[0]}` has already used these genotypes. Put snp-qc before it.")
    if not len(train.candidates):
        raise UserError("Earlier filters left no SNP to check. Put snp-qc before them.")
    if limits.hwe_samples == "controls" and not train.kind.has_positive_class:
        raise UserError("--hwe-samples controls needs a binary outcome. Use --hwe-samples all.")
    if sex_column is None:
        return
    if sex_column not in train.samples:
        raise UserError(f"--sex-column: there is no {sex_column!r}. {suggestion(sex_column, train.samples)}")
    # Beside 1 alone, 0 is not PLINK's unknown but the other sex, and nothing says which that is.
    is_zero_one = set(pd.to_numeric(train.samples[sex_column], errors="coerce").dropna()) == {0, 1}
    if is_zero_one or not reported_sex(train.samples, sex_column).any():
        raise UserError(
            f"--sex-column: {sex_column!r} holds {examples(train.samples[sex_column].unique())}. "
            "Write male and female, M and F, or 1 and 2."
        )


def _genome(train: Dataset, calls: Calls, sex_column: str | None, context: Context) -> tuple[Genome, Mask]:
    """The SNPs' places, and which of those on X are pseudo-autosomal."""
    genome, rows = Genome.of(train.features), train.matrix.rows
    said_male = reported_sex(train.samples, sex_column) == MALE
    ploidy.require_single_y(calls, rows, said_male, genome)
    is_shared = ploidy.pseudoautosomal(calls, rows, said_male, genome)
    if not is_shared.any():
        return genome, is_shared
    if is_shared.sum() == genome.is_x.sum():
        context.warn(
            "Males are heterozygous all along X, so it counts as two copies and cannot show the sex."
        )
    return Genome.of(train.features.assign(pseudoautosomal=is_shared)), is_shared


def _surviving(data: Dataset, passed: Mask, option: str) -> Dataset:
    if not passed.any():
        raise UserError(f"Every training sample fails quality control. Check the genotypes, or --{option}.")
    return data.take(passed)


def _sex_checked(
    data: Dataset, calls: Calls, genome: Genome, state: dict[str, Any], context: Context
) -> tuple[Dataset, Mask]:
    """The samples that pass, and which are male: as reported, or else as their X shows."""
    reported = reported_sex(data.samples, state["sex_column"])
    state["x_snps"] = x_snps = np.flatnonzero(genome.is_x & state["assayed"])
    state["x_frequency"] = np.zeros(0)
    if len(x_snps):
        counts = SnpCounts(data.matrix.values, calls, data.matrix.rows, reported == MALE, genome)
        state["x_snps"] = x_snps[counts.is_certain[x_snps]]
        state["x_frequency"] = counts.frequency[state["x_snps"]]
    inbreeding = applying.x_inbreeding(data, calls, state)
    inferred, passed = samples.inferred_sex(inbreeding), ~applying.has_wrong_sex(data, inbreeding, state)
    if state["sex_check"] and len(x_snps):
        if not reported.any():
            context.warn("No sex is reported, so none was checked. Name a column with --sex-column.")
        elif np.isnan(inbreeding).all():
            context.warn(f"The {len(x_snps):,} X SNPs are too few to check the sex.")
        elif (unclear := data.samples.index[(reported == MALE) & (inferred == 0)]).size:
            context.warn(
                f"The X chromosome does not confirm that {examples(unclear, 3)} are male. They are kept."
            )
    is_male = np.where(reported > 0, reported, inferred) == MALE
    return _surviving(data, passed, "sex-column"), is_male[passed]


def _judged_snps(
    counts: SnpCounts, hwe_p: Floats, assayed: Mask, limits: Limits, is_imputed: bool
) -> tuple[dict[str, Any], dict[str, int]]:
    """The feature columns, and how many SNPs each check was the first to fail."""
    rate, maf = counts.call_rate, np.minimum(counts.frequency, 1 - counts.frequency)
    failures = {
        "call rate": rate < limits.call_rate - _ROUNDING,
        "call rate of a rare SNP": (maf < _RARE - _ROUNDING) & (rate < limits.rare_call_rate - _ROUNDING),
        "Hardy-Weinberg": hwe_p < limits.hwe,
        "minor allele frequency": maf < limits.maf - _ROUNDING,
    }
    columns = {"call_rate": rate, "maf": maf, "hwe_p": hwe_p}
    if is_imputed:
        columns["imputation_r2"] = counts.imputation_r2
        failures["imputation quality"] = columns["imputation_r2"] < limits.imputation_r2
    first = assayed * np.select(list(failures.values()), range(1, len(failures) + 1))
    reasons = np.array(["", *failures], dtype=object)
    columns["qc_failure"] = reasons[first]
    failed = np.bincount(first, minlength=len(reasons))[1:].tolist()
    return {"candidate": assayed & (first == 0), **columns}, dict(zip(failures, failed, strict=True))


def _heterozygosity_limits(data: Dataset, calls: Calls, snps: Mask, limits: Limits) -> dict[str, Any]:
    shares = pd.Series(samples.heterozygosity(calls, data.matrix.rows, snps))
    limit = (limits.heterozygosity_sd or np.nan) * shares.std() + _ROUNDING  # nothing exceeds NaN
    return {"heterozygosity_snps": snps, "usual_heterozygosity": shares.mean(), "heterozygosity_limit": limit}


def _components(
    data: Dataset, calls: Calls, common: Mask, genome: Genome, count: int, prune_r2: float, context: Context
) -> tuple[Components, int]:
    """The components, and the highest lottery number among the samples that define them."""
    draws = applying.draws(data.samples.index)
    drawn = np.argsort(draws)[:_MOST_COMPONENT_ROWS]
    rows = data.matrix.rows[drawn]
    snps = pruned(calls, rows, np.flatnonzero(common & (count > 0)), genome, prune_r2, context.threads)
    possible = min(count, len(snps) // _FEWEST_SNPS_PER_COMPONENT)
    components = principal_components(data.matrix.values, rows, snps if possible else snps[:0], possible)
    if len(components.inflation) < count:
        context.warn(
            f"{len(rows):,} samples and {len(snps):,} common, unlinked autosomal SNPs support only "
            f"{len(components.inflation)} of the {count} principal components."
        )
    return components, int(draws[drawn[-1]])


def _counted(sample_failures: pd.Series, snp_failures: dict[str, int], limits: Limits) -> pd.DataFrame:
    of_samples = [int((sample_failures == reason).sum()) for reason in applying.SAMPLE_FAILURES]
    sample_limits = [limits.sample_call_rate, np.nan, limits.heterozygosity_sd]
    snp_limits = [limits.call_rate, limits.rare_call_rate, limits.hwe, limits.maf, limits.imputation_r2]
    return pd.DataFrame(
        {
            "unit": ["sample"] * len(of_samples) + ["SNP"] * len(snp_failures),
            "reason": [*applying.SAMPLE_FAILURES, *snp_failures],
            "limit": [*sample_limits, *snp_limits[: len(snp_failures)]],
            "failed": [*of_samples, *snp_failures.values()],
        }
    )


def _summary(train: Dataset, passed: Mask, qc: pd.DataFrame, components: Components, context: Context) -> str:
    parts = []
    for unit, total in (("sample", len(passed)), ("SNP", len(train.candidates))):
        lost = qc[(qc["unit"] == unit) & (qc["failed"] > 0)]
        reasons = ", ".join(f"{row.reason} {row.failed:,}" for row in lost.itertuples())
        part = f"{total - lost['failed'].sum():,} of {total:,} {'training ' * (unit == 'sample')}{unit}s"
        if unit == "sample" and reasons and train.design.positive is not None:
            cases = int(train.y[~passed].sum())
            reasons += f"; {cases:,} of them {train.design.positive!r}"
        parts.append(f"{part} (failed: {reasons})" if reasons else part)
        if lost["failed"].sum() > (_DOUBTFUL_LOSS * total if unit == "sample" else total - 1):
            context.warn(f"Quality control kept only {parts[-1]}. Check the genotypes and the limits.")
    added = f"{len(components.inflation)} principal components of {len(components.snps):,} SNPs"
    return f"kept {' and '.join(parts)}; added {added}"
