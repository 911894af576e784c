"""The MGSA posterior by Gibbs sampling.

Each set is active with probability p, and a gene is on if an active set holds it. An off gene is observed
with probability alpha, and an on gene missed with probability beta. All three have flat priors on grids.
"""

import math
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.parallel import thread_map
from pathsieve.compiled import kernel

_CHAINS = 8
_GRID = 10
_ROUND = 250  # the fewest sweeps between looks at the error
_PRECISION = 0.002  # the standard error at which sampling stops
_MOST_SWAPS = 3  # in each sweep
_DEFAULT_UPDATES = 1e7  # of single sets, in each chain
_NEGLIGIBLE = 30.0  # log-odds past which a probability is not worth computing


class Model(NamedTuple):
    set_starts: Ints
    set_genes: Ints
    gene_starts: Ints
    gene_sets: Ints
    observed: Ints  # 1 or 0 for each gene
    log_grids: Floats  # (alpha, beta, p) x (the value, 1 - the value) x grid


class Chain(NamedTuple):
    active: Mask
    covers: Ints  # for each gene, how many active sets hold it
    # (unobserved, observed) x sets: the genes that are on if the set is active and off if it is not.
    decides: Ints
    on: Ints  # (unobserved, observed): the genes that are on


def set_posteriors(
    members: Sequence[Ints], observed: Mask, most_sweeps: int | None, rng: np.random.Generator, threads: int
) -> tuple[Floats, Floats]:
    """Each set's probability of being active, and its standard error over independent chains."""
    starts = np.cumsum([0, *map(len, members)])
    by_set = sparse.csr_array(
        (np.ones(starts[-1], int), np.concatenate(members), starts), (len(members), len(observed))
    )
    by_gene = by_set.tocsc()
    indices = (by_set.indptr, by_set.indices, by_gene.indptr, by_gene.indices, observed)
    grids = parameter_grids(len(members), observed.mean())
    model = Model._make(
        [*(np.asarray(array, np.uint32) for array in indices), np.log(np.stack([grids, 1 - grids], axis=1))]
    )
    decides = np.array([by_set @ ~observed, by_set @ observed], np.int32)
    empty = Chain(np.zeros(len(members), bool), np.zeros(len(observed), np.int32), decides, np.zeros(2, int))
    chains = [(deepcopy(empty), stream) for stream in rng.spawn(_CHAINS)]

    def advance(task: tuple[Chain, np.random.Generator], heats: Floats) -> Floats:
        return _run(model, *task, heats)

    # Bringing the likelihood in slowly keeps a chain from settling on the first sets that it tries.
    most_sweeps = most_sweeps or int(np.clip(_DEFAULT_UPDATES / len(members), 1000, 20_000))
    length = min(max(_ROUND, most_sweeps // 10), most_sweeps)
    thread_map(partial(advance, heats=np.minimum(np.geomspace(0.05, 2, length), 1)), chains, threads)
    sums = np.zeros((_CHAINS, len(members)))
    for done in range(length, most_sweeps + 1, length):
        sums += thread_map(partial(advance, heats=np.ones(length)), chains, threads)
        error = sums.std(axis=0, ddof=1) / done / math.sqrt(_CHAINS)
        if error.max() < _PRECISION:
            break
    return sums.mean(axis=0) / done, error


def parameter_grids(sets: int, observed_share: float) -> Floats:
    """The R package's grids, with alpha's stretched to hold the share of all genes that are observed.

    Otherwise only active sets could explain a long list, and a short one would count for too little.
    """
    share = min(max(observed_share, 1e-5), 0.999)
    most_active = max(min(20, sets // 3), 1)
    return np.array(
        [
            np.linspace(min(0.01, share), max(0.3, share), _GRID),
            np.linspace(0.1, 0.8, _GRID),
            np.linspace(1, most_active, _GRID) / max(sets, 2),
        ]
    )


@kernel
def _flip(model: Model, chain: Chain, flipped: int) -> None:
    change = -1 if chain.active[flipped] else 1
    chain.active[flipped] = change > 0
    for gene in model.set_genes[model.set_starts[flipped] : model.set_starts[flipped + 1]]:
        others = chain.covers[gene] - (change < 0)
        chain.covers[gene] += change
        decides = chain.decides[model.observed[gene]]
        holders = model.gene_sets[model.gene_starts[gene] : model.gene_starts[gene + 1]]
        if others == 0:
            chain.on[model.observed[gene]] += change
            for holder in holders:
                decides[holder] -= change
            decides[flipped] += change
        elif others == 1:
            for holder in holders:
                if chain.active[holder] and holder != flipped:
                    decides[holder] -= change
                    break


@kernel
def _draw(log_weights: Floats, rng: np.random.Generator) -> int:
    """An index with probability in proportion to exp(log_weights), which are overwritten."""
    top, total = -math.inf, 0.0
    for weight in log_weights:
        top = weight if weight > top else top
    for i in range(len(log_weights)):
        if log_weights[i] > top - _NEGLIGIBLE:
            total += math.exp(log_weights[i] - top)
        log_weights[i] = total
    return int(np.searchsorted(log_weights, total * rng.random(), side="right"))


@kernel
def _draw_parameter(log_grid: Floats, yes: float, no: float, rng: np.random.Generator) -> Floats:
    return log_grid[:, _draw(yes * log_grid[0] + no * log_grid[1], rng)]


@kernel
def _run(model: Model, chain: Chain, rng: np.random.Generator, heats: Floats) -> Floats:
    """One sweep for each power of the likelihood; return each set's summed conditional probabilities."""
    sets, observed = len(chain.active), float(model.observed.sum())
    unobserved = len(model.observed) - observed
    sums, weights = np.zeros(sets), np.empty(sets)
    misses, hits = chain.decides[0], chain.decides[1]
    for heat in heats:
        active = np.flatnonzero(chain.active)
        off_observed, off_unobserved = observed - chain.on[1], unobserved - chain.on[0]
        alpha = _draw_parameter(model.log_grids[0], heat * off_observed, heat * off_unobserved, rng)
        beta = _draw_parameter(model.log_grids[1], heat * chain.on[0], heat * chain.on[1], rng)
        p = _draw_parameter(model.log_grids[2], float(len(active)), float(sets - len(active)), rng)
        per_hit, per_miss, prior = heat * (beta[1] - alpha[0]), heat * (beta[0] - alpha[1]), p[0] - p[1]

        # Choose an active set's place anew among all the others: single flips cannot trade near-copies.
        for _ in range(min(_MOST_SWAPS, (len(active) + 3) // 4)):
            slot = int(rng.random() * len(active))
            _flip(model, chain, active[slot])
            for j in range(sets):
                weights[j] = -math.inf if chain.active[j] else per_hit * hits[j] + per_miss * misses[j]
            active[slot] = _draw(weights, rng)
            _flip(model, chain, active[slot])

        for j in range(sets):
            log_odds = prior + per_hit * hits[j] + per_miss * misses[j]
            if log_odds > -_NEGLIGIBLE or chain.active[j]:
                chance = 1.0 / (1.0 + math.exp(-log_odds))
                sums[j] += chance
                if (rng.random() < chance) != chain.active[j]:
                    _flip(model, chain, j)
    return sums
