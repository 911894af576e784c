"""What the filter kept, for the report's methods."""

from pathsieve.reporting import Evidence, Section
from pathsieve.reporting.wording import listed


def section(evidence: Evidence) -> Section:
    options = evidence.record.options
    methods = f"Features were ranked by {evidence.method}, and at most the first {options['top']:,} were kept"
    if not options["top"]:
        methods = "No feature was used"
    return Section(
        methods=methods + (f", never {listed(options['exclude'])}." if options.get("exclude") else ".")
    )
