"""The simulations of the papers. Genes, pathways and covariates are numbered from 1, as there."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Design
from pathsieve.errors import UserError
from pathsieve.outcomes import BINARY, CONTINUOUS, MULTICLASS, SURVIVAL

from .cohort import (
    Cohort,
    autoregressive,
    chained_pathways,
    even_pathways,
    gene_effects,
    pathway_name,
)

_COVARIATES = ("E1", "E2", "E3", "E4", "E5")
_BINARY = Design("outcome", BINARY, positive="case", negative="control", covariates=_COVARIATES)
_SUBTYPES = {"A": 0.45, "B": 0.27, "C": 0.18, "D": 0.1}
_MULTICLASS = Design("outcome", MULTICLASS, classes=tuple(_SUBTYPES))
_CONTINUOUS = Design("outcome", CONTINUOUS)
_SURVIVAL = Design("time", SURVIVAL, event="event", covariates=_COVARIATES)
_COVARIATE_EFFECTS = {"E1": 1.5, "E2": 2.25, "E3": 3.0, "E4": -1.5}
_COVARIATE_CORRELATION = 0.3
_ACTIVE_PATHWAYS = (1, 7, 13, 19)
_COPY_NUMBER_EFFECT = 0.5

_VARIED_SIZES = [size for size in (3, 6, 9, 15, 24, 36, 45, 60) for _ in range(3)]
_VARIED_OVERLAPS = [shared for size in _VARIED_SIZES[::3] for shared in (size // 3, size // 3, 0)]


@dataclass(frozen=True)
class PathwayDesign:
    """Four active pathways, each with one effect for all its genes, and six interactions."""

    pathways: list[Ints]
    pathway_effects: tuple[float, float, float, float]
    interactions: dict[str, float]

    @property
    def gene_count(self) -> int:
        return 1 + max(int(members.max()) for members in self.pathways)


def _equal_sizes_in_a_ring() -> list[Ints]:
    """The last pathway also holds genes 21 to 23, which the first two share."""
    pathways = chained_pathways([23] * 25, [3, 3, 0] * 4 + [0, 3, 0, 0, 3, 0, 3, 3, 0, 0, 3, 0, 0])
    return [*pathways[:-1], np.concatenate([np.arange(20, 23), pathways[-1]])]


PATHWAY_DESIGNS = {
    "gxe-1": PathwayDesign(
        chained_pathways([*_VARIED_SIZES, 38], [*_VARIED_OVERLAPS, 0]),
        (3, 3, 2, -2),
        {"G22:E1": 1.5, "G24:E1": 1.5, "G26:E2": 2, "G78:E2": -1, "G83:E3": -1.5, "G88:E3": -2},
    ),
    "gxe-2": PathwayDesign(
        _equal_sizes_in_a_ring(),
        (6.6, -5.8, 6.4, -5.4),
        {"G130:E1": 1.5, "G135:E1": 1.5, "G140:E2": 2, "G255:E2": -1, "G260:E3": -1.5, "G265:E3": -2},
    ),
    "gxg-1": PathwayDesign(
        chained_pathways(_VARIED_SIZES, _VARIED_OVERLAPS),
        (2.25, 2.25, 1.5, -1.5),
        {"G78:G90": 4, "G80:G88": 6, "G82:G86": 4, "G23:G81": 4, "G24:G83": 6, "G25:G85": 4.8},
    ),
    "gxg-2": PathwayDesign(
        chained_pathways([23] * 24, [3, 3, 0] * 8),
        (2.25, 2.25, 1.5, -1.5),
        {"G253:G265": 4, "G255:G263": 6, "G257:G261": 4, "G128:G266": 4, "G130:G268": 6, "G132:G270": 4.8},
    ),
}


def gene_environment(
    rng: np.random.Generator,
    design: PathwayDesign,
    samples: int,
    *,
    spread: float,
    strength: float,
    interactions: bool,
) -> Cohort:
    """A logistic outcome from log-normal genes, whose `spread` sets the imbalance, and five covariates."""
    genes = rng.lognormal(0, spread, (samples, design.gene_count))
    clinical = _covariates(rng, samples)
    effects = _effects(design, strength, interactions)
    effects["covariate"] = {name: strength * effect for name, effect in _COVARIATE_EFFECTS.items()}
    is_case = _linear_predictor(effects, genes, clinical) + rng.logistic(size=samples) > 0
    return Cohort(genes, clinical.assign(outcome=_labels(is_case)), _BINARY, design.pathways, effects)


def gene_gene(
    rng: np.random.Generator, design: PathwayDesign, samples: int, *, strength: float, interactions: bool
) -> Cohort:
    """A continuous outcome from uniform genes, with standard normal noise."""
    genes = rng.uniform(-3, 3, (samples, design.gene_count))
    effects = _effects(design, strength, interactions)
    outcome = _linear_predictor(effects, genes, pd.DataFrame()) + rng.standard_normal(samples)
    return Cohort(genes, pd.DataFrame({"outcome": outcome}), _CONTINUOUS, design.pathways, effects)


def copy_number(
    rng: np.random.Generator,
    samples: int,
    features: int,
    *,
    correlation: float,
    driver_fraction: float,
    strength: float,
    cis_only: bool,
) -> Cohort:
    """The first genes follow copy number, and they alone affect a continuous outcome."""
    drivers = max(1, round(driver_fraction * features))
    copies = autoregressive(rng, samples, features, correlation)
    dosage = copies[:, :drivers] if cis_only else copies[:, :drivers].sum(axis=1, keepdims=True)
    driven = _COPY_NUMBER_EFFECT * dosage + rng.standard_normal((samples, drivers))
    genes = np.hstack([driven, autoregressive(rng, samples, features - drivers, correlation)])
    coefficients = strength * rng.uniform(-2, 2, drivers)
    clinical = pd.DataFrame({"outcome": driven @ coefficients + rng.standard_normal(samples)})
    effects = {"feature": gene_effects(coefficients)}
    return Cohort(genes, clinical, _CONTINUOUS, even_pathways(features), effects, copies)


def noise(
    rng: np.random.Generator, samples: int, features: int, *, outcome_type: str, case_fraction: float
) -> Cohort:
    """Genes, covariates and an outcome that have nothing to do with one another."""
    genes = rng.standard_normal((samples, features))
    clinical = _covariates(rng, samples)
    if outcome_type == "binary":
        clinical["outcome"] = _labels(rng.permutation(samples) < round(case_fraction * samples))
        design = _BINARY
    elif outcome_type == "multiclass":
        clinical["outcome"] = _subtypes(rng, samples)
        design = replace(_MULTICLASS, covariates=_COVARIATES)
    elif outcome_type == "survival":
        death, censoring = rng.exponential(1, samples), rng.exponential(2, samples)
        clinical["time"], clinical["event"] = np.minimum(death, censoring), (death <= censoring).astype(int)
        design = _SURVIVAL
    else:
        clinical["outcome"] = rng.standard_normal(samples)
        design = replace(_CONTINUOUS, covariates=_COVARIATES)
    return Cohort(genes, clinical, design, even_pathways(features))


def survival(rng: np.random.Generator, samples: int, features: int, *, strength: float) -> Cohort:
    """Years to an event, with hazards that are proportional to two pathways' genes, age and stage."""
    genes, pathways = autoregressive(rng, samples, features, 0.5), even_pathways(features)
    effects = {0: 0.08 * strength, len(pathways) // 2: -0.08 * strength}
    coefficients = np.zeros(features)
    for number, effect in effects.items():
        coefficients[pathways[number]] += effect
    clinical = pd.DataFrame(
        {"age": rng.normal(60, 10, samples).round(), "stage": rng.integers(1, 4, samples)}
    )
    risk = genes @ coefficients + strength * (0.03 * (clinical["age"] - 60) + 0.4 * (clinical["stage"] - 2))
    death, censoring = (
        10 * (rng.exponential(1, samples) / np.exp(risk)) ** (1 / 1.3),
        rng.uniform(1, 13, samples),
    )
    clinical["years"], clinical["event"] = np.minimum(death, censoring), (death <= censoring).astype(int)
    truth = {
        "pathway": {pathway_name(number): effect for number, effect in effects.items()},
        "feature": gene_effects(coefficients),
        "covariate": {"age": 0.03 * strength, "stage": 0.4 * strength},
    }
    design = Design("years", SURVIVAL, event="event", covariates=("age", "stage"))
    return Cohort(genes, clinical.assign(true_log_hazard=risk), design, pathways, truth)


def classes(rng: np.random.Generator, samples: int, features: int, *, strength: float) -> Cohort:
    """Four subtypes. In each but the commonest, the genes of one pathway are shifted."""
    genes, pathways = autoregressive(rng, samples, features, 0.5), even_pathways(features)
    clinical = pd.DataFrame({"outcome": _subtypes(rng, samples), "age": rng.normal(60, 10, samples).round()})
    shifts, effects = np.zeros(features), {}
    for third, (label, shift) in enumerate({"B": 0.7, "C": -0.7, "D": 0.9}.items()):
        number = third * len(pathways) // 3
        genes[np.ix_(clinical["outcome"] == label, pathways[number])] += shift * strength
        effects[pathway_name(number)] = shifts[pathways[number]] = shift * strength
    truth = {"pathway": effects, "feature": gene_effects(shifts)}
    return Cohort(genes, clinical, replace(_MULTICLASS, covariates=("age",)), pathways, truth)


def assays(rng: np.random.Generator, samples: int, features: int, *, strength: float) -> Cohort:
    """One pathway acts through its genes' expression, and another through their proteins alone."""
    genes, pathways = autoregressive(rng, samples, features, 0.5), even_pathways(features)
    measured = max(features // 5, 5)
    proteins = 0.4 * genes[:, :measured] + 0.9 * autoregressive(rng, samples, measured, 0.5)
    by_gene, by_protein = len(pathways) // 2, pathways[0][:measured]
    log_odds = strength * (
        0.15 * genes[:, pathways[by_gene]].sum(axis=1) - 0.2 * proteins[:, by_protein].sum(axis=1)
    )
    clinical = pd.DataFrame({"outcome": _labels(log_odds + rng.logistic(size=samples) > 1.5)})
    truth = {"pathway": {pathway_name(by_gene): 0.15 * strength, pathway_name(0): -0.2 * strength}}
    further = {"protein": proteins, "noise": rng.standard_normal((samples, features))}
    return Cohort(genes, clinical, replace(_BINARY, covariates=()), pathways, truth, assays=further)


PLANTED = {"survival": survival, "classes": classes, "assays": assays}


def _subtypes(rng: np.random.Generator, samples: int) -> list[str]:
    ends = np.cumsum(list(_SUBTYPES.values())) * samples
    return np.take(list(_SUBTYPES), np.searchsorted(ends, rng.permutation(samples) + 0.5)).tolist()


def _covariates(rng: np.random.Generator, samples: int) -> pd.DataFrame:
    values = autoregressive(rng, samples, len(_COVARIATES), _COVARIATE_CORRELATION)
    return pd.DataFrame(values, columns=list(_COVARIATES))


def _labels(is_case: Mask) -> np.ndarray:
    if is_case.all() or not is_case.any():
        raise UserError("Every simulated sample fell in one class. Raise --samples, or ease --imbalance.")
    return np.where(is_case, "case", "control")


def _effects(design: PathwayDesign, strength: float, interactions: bool) -> dict[str, dict[str, float]]:
    coefficients = np.zeros(design.gene_count)
    pathways = {}
    for number, effect in zip(_ACTIVE_PATHWAYS, design.pathway_effects, strict=True):
        coefficients[design.pathways[number - 1]] += strength * effect
        pathways[pathway_name(number - 1)] = strength * effect
    pairs = {name: strength * effect for name, effect in design.interactions.items()} if interactions else {}
    return {"pathway": pathways, "feature": gene_effects(coefficients), "interaction": pairs}


def _linear_predictor(effects: dict[str, dict[str, float]], genes: Floats, clinical: pd.DataFrame) -> Floats:
    def column(name: str) -> Floats:
        return clinical[name].to_numpy() if name in clinical else genes[:, int(name[1:]) - 1]

    total = np.zeros(len(genes))
    for kind in ("feature", "covariate", "interaction"):
        for term, coefficient in effects.get(kind, {}).items():
            total += coefficient * np.prod([column(name) for name in term.split(":")], axis=0)
    return total
