"""Where males have two copies, told from their calls, so that neither build nor species need be known."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.errors import UserError
from pathsieve.genetics.calls import Calls, Counts
from pathsieve.genetics.genome import Genome
from pathsieve_tools.snp_qc import samples

_ENDS = 0.1  # of X's length; no mammal's pseudo-autosomal region reaches further
_ERRORS = 0.15  # of the heterozygotes of two copies, how many one copy shows through errors and mix-ups
_LEAST_EVIDENCE = 4.0  # a log likelihood ratio
_FEWEST_MALES = 5
_FEWEST_EXPECTED = 20


def pseudoautosomal(calls: Calls, rows: Ints, said_male: Mask, genome: Genome) -> Mask:
    """The SNPs at either end of X in which males are as heterozygous as anybody."""
    found = np.zeros(calls.shape[1], bool)
    snps = genome.ordered(np.flatnonzero(genome.is_x & (genome.position > 0)))
    if not len(snps):
        return found
    frequency = Counts.of(calls, rows, snps).sums.mean / 2
    place = genome.position[snps] - genome.position[snps[0]]
    middle = (place > _ENDS * place[-1]) & (place < (1 - _ENDS) * place[-1])
    is_male = samples.x_inbreeding(calls, rows, snps[middle], frequency[middle]) > 0.5
    if not is_male.any() and said_male.sum() >= _FEWEST_MALES:
        is_male = said_male

    males, chance = Counts.of(calls, rows[is_male], snps), 2 * frequency * (1 - frequency)
    evidence = (males.none + males.two) * (np.log1p(-chance) - np.log1p(-_ERRORS * chance))
    evidence -= males.one * np.log(_ERRORS)
    found[snps[: _run(evidence)]] = found[snps[::-1][: _run(evidence[::-1])]] = True
    return found


def _run(evidence: Floats) -> int:
    """How many SNPs from the start are best taken to have two copies."""
    total = evidence.cumsum()
    return int(total.argmax()) + 1 if total.max() > _LEAST_EVIDENCE else 0


def require_single_y(calls: Calls, rows: Ints, said_male: Mask, genome: Genome) -> None:
    """A Y chromosome with heterozygotes is another species' autosome 24."""
    carriers = rows[said_male] if said_male.any() else rows
    counts = Counts.of(calls, carriers, np.flatnonzero(genome.is_y))
    mean = counts.sums.mean
    expected = len(carriers) * (mean * (1 - mean / 2)).sum()
    if expected >= _FEWEST_EXPECTED and counts.one.sum() > 0.7 * expected:
        raise UserError(
            "The Y chromosome is as heterozygous as an autosome. If the files call it 24 and are not human, "
            "import them with --autosomes, the number that the species has. Otherwise remove its variants."
        )
