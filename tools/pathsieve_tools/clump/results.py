"""Run the tests and the clumping on a dataset, and say what came of them."""

import numpy as np
import pandas as pd
from scipy import special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Covariates, Dataset
from pathsieve.declare import Context
from pathsieve.genetics.genome import MALE, Genome, reported_sex
from pathsieve.modeling.each_class import against_rest, contrasted_classes
from pathsieve.modeling.nulls import UntestableError, fit_covariates, testable_samples
from pathsieve.steps import Learned
from pathsieve_tools.clump.association import Association, associate, strongest
from pathsieve_tools.clump.clumping import index_snps

_PLACE = ["chromosome", "position", "counted_allele", "other_allele"]
_DOUBTFUL_INFLATION = 1.2
_FEWEST_FOR_INFLATION = 2000


def associate_and_clump(
    train: Dataset, context: Context, *, p1: float, p2: float, r2: float, kb: float
) -> Learned:
    real, candidates = train.real, train.candidates
    answers = {label: _association(against_rest(real, label), context) for label in contrasted_classes(real)}
    found, untested_because = next(iter(answers.values()))
    if len(answers) > 1:
        found = strongest({label: own for label, (own, _) in answers.items()})
    log_p = np.full(len(train.features), np.nan)
    log_p[candidates] = found.log_p
    genome, rows = Genome.of(train.features), real.matrix.rows
    checked = train.made_by("checked_genotypes")
    males = rows[reported_sex(real.samples, checked.options["sex_column"] if checked else None) == MALE]
    index = index_snps(real.matrix.values, rows, males, genome, log_p, p1=p1, r2=r2, kb=kb)
    is_index = index == np.arange(len(index))
    columns = {"candidate": is_index, "p_value": np.exp(log_p), "log10_p": log_p / np.log(10)}
    if context.is_replay:
        return Learned(f"kept {is_index.sum():,} index SNPs", "outcome", features=columns)

    tested = found.log_p[~np.isnan(found.log_p)]
    hits = np.count_nonzero(tested <= np.log(p1))
    summary = (
        f"kept {is_index.sum():,} index SNPs of {len(candidates):,}: {len(candidates) - len(tested):,} "
        f"could not be tested, {len(tested) - hits:,} have p above {p1:g}, and {hits - is_index.sum():,} "
        "are in LD with a stronger SNP"
    )
    if len(tested) >= _FEWEST_FOR_INFLATION:
        summary += f"; genomic inflation {_inflation(tested, context):.2f}"
    if not hits:
        if len(tested):
            best = np.nanargmin(log_p)
            why = f"the smallest p-value is {np.exp(log_p[best]):.2g}, for {train.features.index[best]!r}, "
            why += f"and --p1 is {p1:g}"
        else:
            why = untested_because
        context.warn(f"No SNP is kept, so models get the covariates alone: {why}.")
    elif not genome.position.any():
        context.warn("The SNPs have no positions, so --kb has no effect: LD alone forms the clumps.")
    association = _association_table(train, found, index)
    tables = {"association": association, "clumps": _clump_table(association, p2)}
    return Learned(summary, "outcome", features=columns, tables=tables)


def _association(real: Dataset, context: Context) -> tuple[Association, str]:
    """The tests of the candidates, and the reason to give if there turn out to be none."""
    candidates, coding = real.candidates, Covariates.learn(real)
    tested = testable_samples(real, context)
    try:
        null = fit_covariates(tested, coding)
    except UntestableError as error:
        blank = np.full(len(candidates), np.nan)
        return Association(blank, blank, blank, np.zeros(len(blank), int)), str(error)
    for note in (*coding.notes, *null.notes):
        context.warn(note)
    found = associate(null, candidates, context.threads)
    return found, "no SNP varies, given the covariates" if len(candidates) else "earlier filters left no SNP"


def _inflation(log_p: Floats, context: Context) -> float:
    """The median test statistic over that of a true null."""
    inflation = float(special.chdtri(1, np.exp(np.median(log_p))) / special.chdtri(1, 0.5))
    if inflation > _DOUBTFUL_INFLATION:
        context.warn(
            f"Genomic inflation is {inflation:.2f}, so many hits may reflect ancestry or batches. Put "
            "`snp-qc` first for principal components, or give it more with --components."
        )
    return inflation


def _association_table(train: Dataset, found: Association, index: Ints) -> pd.DataFrame:
    """The candidates in the order of the file."""
    candidates, names = train.candidates, np.array(train.features.index, dtype=object)
    table = train.features.reindex(columns=_PLACE).iloc[candidates].rename_axis("feature").reset_index()
    if found.classes is not None:
        table.insert(0, "class", found.classes)
    return table.assign(
        frequency=found.frequency,
        samples=found.called,
        beta=found.beta,
        p_value=np.exp(found.log_p),
        log10_p=found.log_p / np.log(10),
        index_snp=np.where(index >= 0, names[index], "")[candidates],
    )


def _clump_table(association: pd.DataFrame, p2: float) -> pd.DataFrame:
    """One row a clump, strongest first. `size` counts the SNPs that the index SNP stands for."""
    clumped = association[association["index_snp"] != ""]
    is_index = clumped["feature"] == clumped["index_snp"]
    others = clumped[~is_index]
    listed = others[others["p_value"] <= p2].groupby("index_snp")["feature"].agg(",".join)
    table = clumped[is_index].drop(columns="index_snp").sort_values("log10_p", kind="stable")
    return table.assign(
        size=others["index_snp"].value_counts().reindex(table["feature"], fill_value=0).to_numpy(),
        members=listed.reindex(table["feature"], fill_value="").to_numpy(),
    ).reset_index(drop=True)
