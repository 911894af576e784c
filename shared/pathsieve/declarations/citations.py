"""The five papers that pathsieve implements. A method's other sources stand with its declaration."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Citation:
    text: str
    doi: str = ""
    only_for: tuple[str, str] | None = None  # an option and its value, if nothing else rests on this source


OGS_GXE = Citation(
    "Wang JH, Liu CY, Min YR, Wu ZH, Hou PL (2024). Cancer diagnosis by gene-environment interactions via "
    "combination of SMOTE-Tomek and overlapped group screening approaches with application to imbalanced "
    "TCGA clinical and genomic data. Mathematics 12, 2209.",
    "10.3390/math12142209",
)
OGS_GXG = Citation(
    "Wang JH, Lu HC, Wu ZH, Chang TC (2025). Frontiers in Bioscience (Landmark) 30, 43294.",
    "10.31083/FBL43294",
)
COPY_NUMBER = Citation(
    "Park H, Niida A, Imoto S, Miyano S (2017). Interaction-based feature selection for uncovering cancer "
    "driver genes through copy number-driven expression level. Journal of Computational Biology 24, 138-152.",
    "10.1089/cmb.2016.0140",
)
GWAS_RESAMPLING = Citation(
    "Öztornaci RO, Syed H, Morris AP, Taşdelen B (2023). The use of class imbalanced learning methods on "
    "ULSAM data to predict the case-control status in genome-wide association studies. Journal of Big Data.",
    "10.1186/s40537-023-00853-x",
)
AEGAN_PATHIFIER = Citation(
    "Zhang Q, Wei Y, Hou J, Li H, Zhong Z (2024). AEGAN-Pathifier: a data augmentation method to improve "
    "cancer classification for imbalanced gene expression data. BMC Bioinformatics 25, 392.",
    "10.1186/s12859-024-06013-z",
)
