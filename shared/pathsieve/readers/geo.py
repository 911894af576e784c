"""GEO's series matrices and SOFT files: families, curated data sets and platforms."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay, names_only, table_assay
from pathsieve.readers.cells import name_key
from pathsieve.readers.delimited import tabbed_rows
from pathsieve.readers.pooling import side_by_side
from pathsieve.readers.table import Table, distinct_names, parse_table, split
from pathsieve.readers.text import Warn


@dataclass
class _Entity:
    """A `^KIND = name` block: its `!key = value` lines and its table."""

    kind: str
    name: str
    attributes: list[tuple[str, str]] = field(default_factory=list)
    attribute_lines: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    first_line: int = 0

    def table(self, source: str, warn: Warn) -> Table:
        return parse_table(self.lines, source, warn, self.first_line)


def is_geo(lines: list[str]) -> bool:
    first = next(line for line in lines if line.strip()).lstrip('" ').lower()
    return first.startswith(
        ("!series_", "!sample_", "^database", "^series", "^platform", "^annot", "^sample")
    )


def geo_samples(lines: list[str], source: str) -> pd.DataFrame:
    """Each sample's title, source and characteristics, indexed by accession."""
    return _samples(_entities(lines, source), source)


def geo_assay(lines: list[str], source: str, warn: Warn) -> Assay:
    entities = _entities(lines, source)
    filled = [entity for entity in entities if len(entity.lines) > 1]
    whole = [entity for entity in filled if entity.kind in ("matrix", "dataset")]
    singles = [entity for entity in filled if entity.kind == "sample"]
    if whole:
        assay = table_assay(whole[0].table(source, warn), warn)
    elif singles:
        assay = side_by_side([_sample_assay(entity, source, warn) for entity in singles], warn)
    else:
        raise UserError(
            f"{source} holds no expression values. For sequencing studies GEO keeps them in a supplementary "
            "file: give that to --expression, and this file to --clinical. A platform goes to --platform."
        )
    samples = _samples(entities, source).reindex(assay.samples.index, fill_value="")
    return Assay(source, assay.values, samples, assay.features)


def geo_platform(lines: list[str], source: str, warn: Warn) -> Table | None:
    platforms = (entity for entity in _entities(lines, source) if entity.kind in ("platform", "annotation"))
    return next((entity.table(source, warn) for entity in platforms if entity.lines), None)


def _entities(lines: list[str], source: str) -> list[_Entity]:
    entities = [_Entity("matrix", "")]
    in_table = False
    for number, line in enumerate(lines, 1):
        entity = entities[-1]
        if line.startswith("!") and "_table_" in line[:30].lower():
            in_table = "_table_begin" in line.lower()
            if in_table:
                entity.first_line, entity.lines = number + 1, []
        elif in_table:
            entity.lines.append(line)
        elif line.startswith("^"):
            kind, _, name = line[1:].partition("=")
            entities.append(_Entity(kind.strip().lower(), name.strip()))
        elif line.startswith("!"):
            key, _, value = line[1:].partition("\t" if entity.kind == "matrix" else "=")
            entity.attributes.append((key.strip().lower(), value.strip(" ")))
            entity.attribute_lines.append(number)
    if in_table:
        raise UserError(f"{source} stops in the middle of a table. Fetch it again.")
    return entities


def _samples(entities: list[_Entity], source: str) -> pd.DataFrame:
    described = {entity.name: _described(entity.attributes) for entity in entities if entity.kind == "sample"}
    for entity in entities:
        if entity.kind == "subset":
            subset = dict(entity.attributes)
            for name in subset.get("subset_sample_id", "").split(","):
                row = described.setdefault(name.strip(), {})
                row[subset.get("subset_type", "subset")] = subset.get("subset_description", "")
    rows = [
        (key, split(row))
        for (key, cells), number in zip(entities[0].attributes, entities[0].attribute_lines, strict=True)
        if key.startswith("sample_")
        for _, row in tabbed_rows([cells], "\t", source, number)
    ]
    for position, name in enumerate(dict(rows).get("sample_geo_accession", [])):
        if name:
            described[name] = _described(
                (key, cells[position]) for key, cells in rows if position < len(cells)
            )
    return pd.DataFrame(
        list(described.values()), index=pd.Index(described, dtype=object), dtype=object
    ).fillna("")


def _described(attributes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Characteristics go by their own labels, since samples do not always list them in one order."""
    pairs = []
    for key, value in attributes:
        if key.startswith("sample_characteristics") and value:
            label, colon, rest = value.partition(":")
            pairs.append((label.strip(), rest.strip()) if colon else ("characteristics", value))
        elif key in ("sample_title", "sample_source_name_ch1", "sample_description"):
            pairs.append((key.removeprefix("sample_").removesuffix("_ch1"), value))
    return dict(
        zip(distinct_names([label for label, _ in pairs]), [value for _, value in pairs], strict=True)
    )


def _sample_assay(entity: _Entity, source: str, warn: Warn) -> Assay:
    table = entity.table(source, warn)
    assay = table_assay(table, warn, [name for name in table.header if name_key(name) != "value"])
    return Assay(source, assay.values[:1], names_only([entity.name]), assay.features.iloc[:, :2])
