"""A case-control study of SNPs in blocks of LD, with the faults that quality control looks for."""

import numpy as np
import pandas as pd
from scipy import special

from pathsieve.base import memory
from pathsieve.base.arrays import Ints, Mask
from pathsieve.data import Dataset, Design, GeneSets
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.genetics.calls import Calls
from pathsieve.outcomes import BINARY

from .cohort import autoregressive, pathway_name

_BLOCK = 20  # SNPs that are inherited together; each block is also a SNP set
_FOUNDERS = 48
_SPACING = 5000
_AUTOSOMES = 22
_X_SHARE = 0.06
_CAUSAL = 5
_LOG_ODDS_PER_SD = 0.6
_ANCESTRY_LOG_ODDS = 0.5
_MISSING = 0.002
_POOR_MISSING = 0.1
_POOR_SHARE = 0.005  # of SNPs and of samples; as many samples have the wrong sex on record
_ALLELES = np.array(["A", "C", "G", "T"])


def genotypes(context: Context, samples: int, snps: int, *, case_fraction: float, strength: float) -> Dataset:
    """Two populations that differ in risk, an X chromosome, and up to five common causal SNPs."""
    memory.require(
        1.2 * samples * snps, f"{samples:,} samples by {snps:,} SNPs", "Lower --samples or --features."
    )
    rng, cases = context.rng, round(case_fraction * samples)
    if not cases:
        raise UserError("No simulated sample would be a case. Raise --samples, or ease --imbalance.")
    features = _variants(rng, snps)
    is_x = (features["chromosome"] == "X").to_numpy()
    population, is_male = rng.integers(2, size=samples), rng.random(samples) < 0.5
    calls = np.empty((samples, snps), np.int8)
    for start in range(0, snps, _BLOCK):
        block = calls[:, start : start + _BLOCK]
        block[:] = _inherited(rng, population, is_male & is_x[start])[:, : block.shape[1]]

    tried = rng.permutation(np.flatnonzero(~is_x))[:200]
    causal = np.sort(tried[np.abs(calls[:, tried].mean(axis=0) - 1) < 0.6][:_CAUSAL])
    effects = strength * _LOG_ODDS_PER_SD / np.maximum(calls[:, causal].std(axis=0), 0.1)
    effects *= rng.choice([-1, 1], len(causal))
    liability = calls[:, causal] @ effects + _ANCESTRY_LOG_ODDS * population + rng.logistic(size=samples)
    is_case = liability.argsort().argsort() >= samples - cases

    _lose_calls(rng, calls, spared=causal)
    clinical = pd.DataFrame(
        {
            "outcome": np.where(is_case, "case", "control"),
            "age": rng.normal(60, 10, samples).round(),
            "fam_sex": np.where(is_male ^ (rng.random(samples) < _POOR_SHARE), "male", "female"),
            "population": np.where(population, "south", "north"),
        },
        index=[f"S{context.seed}-{row + 1}" for row in range(samples)],
    )
    names = features.index.tolist()
    sets = {pathway_name(start // _BLOCK): names[start : start + _BLOCK] for start in range(0, snps, _BLOCK)}
    truth = pd.DataFrame({"kind": "feature", "name": features.index[causal], "coefficient": effects})
    design = Design("outcome", BINARY, positive="case", negative="control", covariates=("age",))
    gene_sets = GeneSets.match(sets, features.index)
    context.say(
        f"genotypes: {samples:,} samples ({cases:,} in the positive class, 'case'), {snps:,} SNPs, "
        f"{len(sets):,} SNP sets"
    )
    return Dataset.create(calls, clinical, features, design, gene_sets=gene_sets, tables={"truth": truth})


def _variants(rng: np.random.Generator, snps: int) -> pd.DataFrame:
    block = np.arange(snps) // _BLOCK
    autosomal_blocks = np.ceil((1 - _X_SHARE) * (block[-1] + 1))
    number = np.minimum(block * _AUTOSOMES // autosomal_blocks, _AUTOSOMES).astype(int)
    counted = rng.integers(4, size=snps)
    return pd.DataFrame(
        {
            "chromosome": np.array([*map(str, range(1, _AUTOSOMES + 1)), "X"])[number],
            "position": _SPACING * (1 + np.arange(snps) - np.searchsorted(number, number)),
            "counted_allele": _ALLELES[counted],
            "other_allele": _ALLELES[counted ^ 2],  # A with G and C with T, whose strand is never in doubt
        },
        index=[f"snp{j + 1}" for j in range(snps)],
    )


def _inherited(rng: np.random.Generator, population: Ints, is_haploid: Mask) -> Calls:
    """Each sample draws two of a block's founder haplotypes, at its population's frequencies."""
    frequencies = rng.uniform(0.02, 0.5, _BLOCK)
    founders = (autoregressive(rng, _FOUNDERS, _BLOCK, 0.95) < special.ndtri(frequencies)).astype(np.int8)
    bounds = rng.dirichlet(np.ones(_FOUNDERS), 2).cumsum()  # 0 to 1 for one population, 1 to 2 for the other
    first, second = np.searchsorted(bounds, population + rng.random((2, len(population)))) % _FOUNDERS
    return founders[first] + founders[np.where(is_haploid, first, second)]


def _lose_calls(rng: np.random.Generator, calls: Calls, spared: Ints) -> None:
    snps = calls.shape[1]
    poor_snps = np.setdiff1d(np.flatnonzero(rng.random(snps) < _POOR_SHARE), spared)
    for row, draw in zip(calls, rng.random(len(calls)), strict=True):
        lost = rng.binomial(snps, _POOR_MISSING if draw < _POOR_SHARE else _MISSING)
        row[rng.integers(snps, size=lost)] = -1
        row[poor_snps[rng.random(len(poor_snps)) < _POOR_MISSING]] = -1
