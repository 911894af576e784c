"""The plain decimal numbers of a large table, which general parsers read several times more slowly."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

_TAB, _NEWLINE, _MINUS, _POINT, _ZERO, _NINE, _CAPITAL_E, _SMALL_E, _N, _A = b"\t\n-.09EeNA"
_MOST_PLACES = 22  # powers of ten up to here are exact
_DIVISORS = np.array([*(float(10**places) for places in range(_MOST_PLACES + 1)), np.nan])
_GAP = _MOST_PLACES + 1


def plain_decimals(lines: list[str], width: int) -> Floats | None:
    """Rows of `width` cells between tabs; None unless each is a decimal, empty or NA."""
    digits, places = np.empty((len(lines), width), np.int64), np.empty((len(lines), width), np.uint8)
    if not _scan(np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8), digits, places):
        return None
    divisors = _DIVISORS.take(places)
    values = digits / divisors
    if max(digits.max(), -digits.min()) > 2**53:  # more digits than a double holds
        long = np.abs(digits) > 2**53
        values[long] = digits[long].astype(np.longdouble) / divisors[long]
    return values


@kernel
def _scan(text: Ints, digits: Ints, places: Ints) -> bool:
    """Write each cell as `digits / 10**places`. The text ends in a newline, at which every loop stops."""
    at, one = np.uint64(0), np.uint64(1)
    for row in range(len(digits)):
        for column in range(digits.shape[1]):
            start, number, count, point = at, 0, 0, -1
            at += np.uint64(text[at] == _MINUS)
            while True:
                if _ZERO <= text[at] <= _NINE and number < 10**17:
                    number, count = 10 * number + (text[at] - _ZERO), count + 1
                elif text[at] == _POINT and point < 0:
                    point = count
                else:
                    break
                at += one
            shift = 0 if point < 0 else count - point
            if count == 0:
                if at > start:
                    return False
                shift = _GAP
                if text[at] == _N and text[at + one] == _A:
                    at += one + one
            else:
                if (text[at] == _SMALL_E or text[at] == _CAPITAL_E) and text[at + one] == _MINUS:
                    at, exponent = at + one + one, 0
                    while _ZERO <= text[at] <= _NINE and exponent <= _MOST_PLACES:
                        at, exponent = at + one, 10 * exponent + (text[at] - _ZERO)
                    shift = shift + exponent if exponent else _GAP
                if shift > _MOST_PLACES:
                    return False
            if text[at] != (_TAB if column + 1 < digits.shape[1] else _NEWLINE):
                return False
            digits[row, column], places[row, column] = -number if text[start] == _MINUS else number, shift
            at += one
    return True
