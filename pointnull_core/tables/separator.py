"""Work out from the first lines of a text file what separates its columns."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from .cells import NUMBER, Mark, is_missing, is_number
from .layout import Row
from .limits import MARGIN, TableError

NONE = "\x1f"  # a separator that text does not hold, for a single column
NAMES = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}


def split(text: str, separator: str) -> list[Row]:
    """The first rows, with their cells stripped."""
    if separator == " ":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [[cell.strip().strip("\0") for cell in row] for row in islice(reader, MARGIN)]
    except csv.Error:  # a cell of over 128 kB: not this separator, or a quote that is reported later
        return []


def find_separator(head: str, decimal: Mark | None) -> tuple[str, bool]:
    """The separator, and whether a lone column could as well be two that a comma separates."""
    tables = {separator: [row for row in split(head, separator) if any(row)] for separator in NAMES}
    lines = [" ".join(row).strip() for row in split(head, NONE) if any(row)]
    if not lines:
        raise TableError(f"No table begins in the first {MARGIN} rows, or a row is too long. Give one row a line.")
    scores = {separator: _score(rows) for separator, rows in tables.items()}
    if not "".join(lines).strip(",;|"):
        return lines[0][0], False  # bare separators: an empty table
    if not any(map(is_number, (cell for row in tables[" "] for cell in row))):
        scores[" "] = 0
    tabbed = scores["\t"] and 2 * sum(len(row) > 1 for row in tables["\t"]) > len(lines)
    best = "\t" if tabbed else max(scores, key=scores.__getitem__)
    if not scores[best]:
        best = NONE
    rows = tables.get(best, [[line] for line in lines])
    wordy = sum(
        not any(map(is_number, row[1:])) and len(" ".join(row).split()) > 4 and line.endswith((".", "!", "?"))
        for row, line in zip(rows, lines, strict=False)
    )
    uneven = best in (NONE, " ", ",") and 2 * sum(len(line.split()) > 6 for line in lines) > len(lines)
    regular = len(rows) > 2 and best not in (NONE, " ") and len(set(map(len, rows))) == 1
    if not regular and (2 * wordy > len(lines) or (uneven and scores.get(best, 0) < 0.8 * len(lines))):
        raise TableError("This is running text, not a table. Give one row a line, with commas or tabs between cells.")
    if best in ", ":
        return _one_or_more(lines, tables[best], best, decimal)
    return best, False


def _score(rows: list[Row]) -> float:
    """Rows of one width count, and so do cells that come out as numbers."""
    several = [row for row in rows if len(row) > 1]
    lone_numbers = sum(len(row) == 1 and is_number(row[0]) for row in rows)
    if not rows or len(several) < max(min(2, len(rows)), len(rows) / 5):
        return 0
    if len(rows[0]) == 1 and len(several) <= lone_numbers:
        return 0
    even = max(Counter(map(len, several)).values(), default=0)
    return even + sum(sum(map(is_number, row)) / sum(map(bool, row)) for row in several)


def _one_or_more(lines: list[str], rows: list[Row], separator: str, decimal: Mark | None) -> tuple[str, bool]:
    """Commas and spaces also occur inside numbers: 0,4 and 1 250."""
    whole = [i for i, line in enumerate(lines) if is_number(line)]
    if not whole or len(rows) != len(lines) or 2 * len(whole) <= len(lines) - whole[0]:
        return separator, False
    for line, row in zip(lines, rows, strict=True):
        if len(row) > 1 and not is_number(line) and all(is_number(c) or is_missing(c) for c in row):
            return separator, False
    if whole[0]:
        name = lines[whole[0] - 1]
        if len(rows[whole[0] - 1]) == 1:
            return NONE, False
        # "Weight, kg" and "Body weight" may each be one name.
        if ", " not in name if separator == "," else all(len(rows[i]) > 1 for i in whole):
            return separator, False
    # A line without the separator, or one like 1,05 or -0,8, is not a pair of numbers.
    if any(len(rows[i]) == 1 or re.search(r"[, ]0\d|^[-−]0,", lines[i]) for i in whole):
        return NONE, False
    if separator == " ":
        return separator, False
    if decimal == "." and not all(re.match(NUMBER["."], lines[i]) for i in whole):
        return separator, False
    return NONE, decimal is None
