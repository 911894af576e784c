"""What a single cell says: a number, or that the value is missing."""

import re

R_INTEGER_NA = -(2**31)  # as other programs see it
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n", "--", "'--"}
    | {"#n/a", "#na", "#null!", "#div/0!", "#value!", "#num!", "#ref!"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]"}
    | {str(R_INTEGER_NA), f"{R_INTEGER_NA}.0"}
)
# Among words these may mean something, as `-` does beside `+`.
MISSING_NUMBER = MISSING | {"-", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "none", "filtered"}

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
COMMA_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[0-9]*,[0-9]+(?:[eE][-+]?[0-9]+)?")
POINT_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?")
THOUSANDS_OR_DECIMALS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def to_number(cell: str) -> float | None:
    """The number in a trimmed cell; NaN if it is marked missing; None if it is anything else."""
    if cell.casefold() in MISSING_NUMBER:
        return float("nan")
    plain = cell.replace("\N{MINUS SIGN}", "-")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def same_value(cell: str, typed: str) -> bool:
    """Whether a user who typed this meant that cell: case and the spelling of a number make no difference."""
    number = to_number(typed.strip())
    return cell.casefold() == typed.strip().casefold() or (number is not None and to_number(cell) == number)


def name_key(name: str) -> str:
    """A column's name without case or punctuation, to compare with well-known names."""
    return re.sub(r"[\W_]", "", name.casefold())
