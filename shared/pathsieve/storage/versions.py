"""Bring what an earlier format stored up to today's. This is history, so it alone may name tools."""

from typing import Any

from pathsieve.errors import UserError

FORMAT_VERSION = 2

_MADE_IN_1 = {
    "import": ["imported"],
    "split": ["split"],
    "impute": ["no_gaps"],
    "normalize": ["log_scale"],
    "pathway-map": ["gene_sets"],
    "ogs-screen": ["group_screen"],
    "resample": ["resampling"],
    "snp-qc": ["checked_genotypes", "no_gaps"],
    "fit-model": ["model"],
    "predict": ["predictions"],
}
# Options that are new since, with the values at which a step does as it did then.
_OPTIONS_IN_1 = {"ogs-screen": {"form": "published"}, "skat-test": {"select_on": "balanced"}}


def upgraded(entries: dict[str, Any], version: int, source: str) -> dict[str, Any]:
    if version > FORMAT_VERSION:
        raise UserError(
            f"{source} has format version {version}, from a newer pathsieve; "
            f"this one reads up to version {FORMAT_VERSION}. Upgrade pathsieve."
        )
    if version < 2:
        entries["layout"] |= {"layers": [], "fingerprints": {}}
        entries["steps"] = [_record_of_1(record) for record in entries["steps"]]
    return entries


def _record_of_1(record: dict[str, Any]) -> dict[str, Any]:
    """Version 1 did not record what a step makes, nor its roles."""
    tool, method = record["tool"], record["options"].get("method")
    makes = _MADE_IN_1.get(tool, [])
    if tool == "normalize":
        makes = {"cpm": [], "rank": [*makes, "ranks"]}.get(method, makes)
    roles = ["prepares"] * (tool in ("impute", "normalize"))
    has_exact_curves = tool == "pathifier" and "curves" in record["state"]
    if has_exact_curves or (tool == "fit-model" and record["state"].pop("keeps_rows")):
        roles.append("keeps_patient_values")
    removes = ["gene_sets", "genotypes", "copy_number"] if tool == "pathifier" else []
    options = _OPTIONS_IN_1.get(tool, {}) | record["options"]
    return {**record, "options": options, "makes": makes, "removes": removes, "roles": roles}
