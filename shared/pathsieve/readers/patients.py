"""Which columns of a table say whom a sample came from."""

import re

from pathsieve.readers.cells import name_key

_PATIENT = re.compile(
    r"(patient|subject|participant|donor|individual|family)(id|identifier|no|nr|number|code|barcode)?"
    r"|caseid|casesubmitterid|bcrpatientbarcode|tcgapatient"
)
_IDENTIFIER = re.compile(r"((?<!ac)(?<!lip)(?<!stero)id|sample|samplen(o|r|umber)|name|barcode)$")


def is_patient_column(name: str) -> bool:
    return bool(_PATIENT.fullmatch(name_key(name)))


def is_identifier(name: str) -> bool:
    """Whether a heading says that its column holds names, even if they are numbers."""
    return is_patient_column(name) or bool(_IDENTIFIER.search(name_key(name)))
