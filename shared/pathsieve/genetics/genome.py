"""Where SNPs lie, and which samples carry one X chromosome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask

_SEXES = {"1": 1, "1.0": 1, "m": 1, "male": 1, "2": 2, "2.0": 2, "f": 2, "female": 2}
MALE, FEMALE = 1, 2


@dataclass(frozen=True)
class Genome:
    """SNPs with no place, as a .raw file has them, all lie at position 0 of one autosome."""

    chromosome: Ints  # a code, in order of first appearance
    position: Floats
    is_x: Mask  # but for the ends that it shares with Y
    is_y: Mask
    is_mitochondrial: Mask
    is_autosomal: Mask

    @classmethod
    def of(cls, snps: pd.DataFrame) -> "Genome":
        places = snps.reindex(columns=["chromosome", "position"])
        codes, names = pd.factorize(places["chromosome"], use_na_sentinel=False)
        x, y, mitochondrial, shared = (np.asarray(names == name)[codes] for name in ("X", "Y", "MT", "XY"))
        if "pseudoautosomal" in snps:
            shared = shared | snps["pseudoautosomal"].to_numpy(bool)
        position = np.nan_to_num(places["position"].to_numpy(float, na_value=np.nan)).clip(0)
        return cls(codes, position, x & ~shared, y, mitochondrial, ~(x | y | mitochondrial | shared))

    def ordered(self, snps: Ints) -> Ints:
        """These SNPs along the genome."""
        return snps[np.lexsort((self.position[snps], self.chromosome[snps]))]


def reported_sex(samples: pd.DataFrame, column: str | None) -> Ints:
    """`MALE`, `FEMALE` or 0, from `column` or else the .fam file. All 0 if there is no such column."""
    column = column or "fam_sex"
    labels = samples.reindex(columns=[column])[column]
    return np.array([_SEXES.get(str(label).strip().lower(), 0) for label in labels], dtype=int)
