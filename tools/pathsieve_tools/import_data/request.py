"""The options of one import, checked against one another before any file is read."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pathsieve.declare import Context, NamedFile
from pathsieve.errors import UserError
from pathsieve.readers.text import Encoding

FIRST_ASSAY = "expression"


@dataclass(frozen=True)
class Request:
    context: Context
    expression: list[Path | Any] | None  # files, or AnnData objects
    genotypes: list[Path] | None
    assay: list[NamedFile] | None
    copy_number: Path | None
    clinical: list[Path] | None
    outcome: str | None
    positive: str | None
    time: list[str] | None
    event: str | None
    covariates: list[str] | None
    group: str | None
    where: list[str] | None
    platform: Path | None
    symbol_column: str | None
    duplicates: Literal["mean", "sum", "first", "error"]
    orientation: Literal["auto", "genes-in-rows", "samples-in-rows"]
    sample_column: str | None
    outcome_type: Literal["auto", "binary", "multiclass", "continuous"]
    categorical: list[str] | None
    missing: list[str] | None
    not_missing: list[float] | None
    measure: str | None
    layer: str | None
    encoding: str
    clinical_encoding: str | None
    keep: Path | None
    prefer_normal: bool
    bim: list[Path] | None
    fam: Path | None
    variant_names: Literal["id", "position"]
    autosomes: int | None
    keep_failed_variants: bool

    def __post_init__(self) -> None:
        if not (self.expression or self.genotypes or self.clinical):
            raise UserError("Nothing to import. Give --expression, --genotypes or --clinical.")
        if self.expression and self.genotypes:
            raise UserError("A dataset holds expression or genotypes, not both. Import them one at a time.")
        if self.outcome and self.time:
            raise UserError("Give --outcome, or --time with --event, not both.")
        if len(self.time or ()) > 2:
            raise UserError("--time takes one column, or two: the time to the event and to the last contact.")
        needs = [
            ("--time", self.time, "--event", self.event),
            ("--event", self.event, "--time", self.time),
            ("--positive", self.positive, "--outcome or --event", self.outcome or self.event),
            ("--outcome-type", self.outcome_type != "auto", "--outcome", self.outcome),
            ("--assay", self.assay, "--expression", self.expression),
            ("--copy-number", self.copy_number, "--expression", self.expression),
            ("--measure", self.measure, "--expression", self.expression),
            ("--layer", self.layer, "--expression", self.expression),
            ("--platform", self.platform, "--expression", self.expression),
            ("--symbol-column", self.symbol_column, "--expression", self.expression),
            ("--bim or --fam", self.bim or self.fam, "--genotypes", self.genotypes),
        ]
        for flag, given, other, also_given in needs:
            if given and not also_given:
                raise UserError(f"{flag} needs {other}.")
        assays = [FIRST_ASSAY, *(file.name for file in self.assay or ())]
        for name in assays:
            if assays.count(name) > 1 or not re.fullmatch(r"[\w.-]+", name):
                raise UserError(
                    f"--assay cannot be named {name!r}. Give each assay a name of its own, in one word."
                )
        for name in self.outcome_columns:
            if name in (self.covariates or ()):
                raise UserError(f"{name!r} is both the outcome and a covariate. Take it out of --covariates.")
            if name == self.group or self.outcome_columns.count(name) > 1:
                raise UserError(
                    f"{name!r} is named for two parts of the design. Name another column for one."
                )

    @property
    def conditions(self) -> list[tuple[str, bool, str]]:
        """Each --where as a column, whether it must equal the value or differ from it, and the value."""
        conditions = []
        for text in self.where or ():
            if not (found := re.fullmatch(r"\s*(.+?)\s*(!=|==?)\s*(.+?)\s*", text)):
                raise UserError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {text!r}.")
            conditions.append((found[1], found[2] != "!=", found[3]))
        return conditions

    @property
    def outcome_columns(self) -> list[str]:
        return [name for name in (self.outcome, *(self.time or ()), self.event) if name]

    @property
    def time_column(self) -> str:
        """Where each sample's time is kept, whichever column it came from."""
        return " or ".join(self.time or ())

    @property
    def required_columns(self) -> list[str]:
        """The columns that make up the outcome, once the times are in one."""
        return [name for name in (self.outcome, self.time_column, self.event) if name]

    @property
    def matrix_encoding(self) -> Encoding:
        return Encoding(self.encoding, "--encoding")

    @property
    def table_encoding(self) -> Encoding:
        """Of the clinical tables and the list of samples."""
        if self.clinical_encoding:
            return Encoding(self.clinical_encoding, "--clinical-encoding")
        return Encoding(self.encoding, "--encoding (for this table alone, --clinical-encoding)")

    @property
    def model_columns(self) -> list[str]:
        """The clinical columns whose values reach a model."""
        return [*self.outcome_columns, *(self.covariates or ())]

    @property
    def design_columns(self) -> list[str]:
        return self.model_columns + ([self.group] if self.group and self.group != "none" else [])

    def warn(self, message: str) -> None:
        self.context.warn(message)
