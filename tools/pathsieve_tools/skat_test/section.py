"""Set tests, in the report."""

from pathsieve.reporting import Evidence, Section, Table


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
    tables = [
        Table("Set tests", tests.filter(["set", "size", "p_value", "q_value", "selected"]), most=15),
        Table("Set tests in full", tests, most=200, folded=True),
        Table("Pairs found singly", evidence.table("pairs")),
    ]
    return Section("Set tests", text, tables=tables)
