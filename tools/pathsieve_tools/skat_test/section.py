"""Set tests, in the report."""

from typing import Literal

from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Answer, Evidence, Section, Table
from pathsieve.reporting.content import FALSE_DISCOVERY_RATE

_TESTED = {
    "none": "an association with the outcome",
    "gxe": "interactions with the covariates",
    "gxg": "interactions between genes",
}


def section(evidence: Evidence) -> Section | None:
    if evidence.table("set-tests").empty:
        return None
    tests = evidence.table("set-tests").sort_values("log10_p", kind="stable")
    text = [evidence.said]
    notes = tests["note"].dropna().unique() if "note" in tests else []
    text += [f"Sets with no p-value were {note}." for note in notes if note.startswith("not tested")]
    if tests["selected"].any():
        text.append(
            "Selection is a lenient screen that offers terms to the model. Only a small q-value is evidence "
            "of an effect."
        )
    found = tests[tests["q_value"] <= FALSE_DISCOVERY_RATE].filter(
        ["class", "set", "size", "p_value", "q_value"]
    )
    found["set"] = found["set"].map(readable_name)
    what = _TESTED[evidence.record.options["interactions"]]
    tally = f"{len(found):,} of {len(tests):,} sets"
    methods = (
        f"Gene sets were tested for {what} with a kernel association test; {tally} had a q-value of at "
        "most 0.05."
    )
    tables = [
        Table("Sets with a q-value of at most 0.05", found, most=15),
        Table("Set tests in full", tests, most=200, folded=True),
        Table("Pairs found singly", evidence.table("pairs"), folded=True),
    ]
    answer = None
    if not evidence.follows_selection:
        said = f"{tally} show {what}, at a false discovery rate of 5%. This test gives no direction."
        reply = f"{len(found):,} found" if len(found) else "No evidence for any"
        headline = f"{tally} show {what}."
        tone: Literal["yes", "open"] = "yes" if len(found) else "open"
        answer = Answer(f"Which gene sets show {what}?", reply, said, tone, headline, found.head(5))
    return Section("Set tests", text, tables=tables, methods=methods, answer=answer)
