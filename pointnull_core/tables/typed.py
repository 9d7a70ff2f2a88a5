"""A list of numbers typed or pasted into a text box."""

import re

import numpy as np
import pyarrow as pa

from .cells import find_mark, is_missing, is_number, is_word, to_floats
from .limits import TableError, check_size, quote


def parse_numbers(text: str) -> np.ndarray:
    """The numbers in order, with NaN for an item such as NA. A heading above or before them is skipped."""
    text = re.sub(r"^[^\W\d][^\n:=]*[:=]", "", text.strip("\ufeff \t\r\n"), count=1).strip()
    first, *rest = re.split(r"[\r\n]+", text, maxsplit=1)
    if rest and (words := _items(first)) and is_word(words[0]) and not re.search(r"^\d|\d[.,]\d", words[0]):
        text = rest[0]
    items = _items(text.strip().removeprefix("[").removesuffix("]"))
    if len(items) > 1 and items[0].isalpha() and is_word(items[0]) and not rest:
        items = items[1:]
    # 1,2,3 and 1.5,2.5 cannot be single numbers, so their commas separate.
    if len(items) == 1 and not is_number(items[0]):
        parts = items[0].split(",")
        items = parts if all(is_number(part) or is_missing(part) for part in parts) else items
    if not items:
        raise TableError("There are no numbers. Type them one a line, or with spaces between them.")
    check_size(len(items), 1)
    cells = pa.chunked_array([items])
    mark, doubtful = find_mark(cells)
    commas = [item for item in items if "," in item]
    if commas and (doubtful or all(re.fullmatch(r"\d{1,3}(,\d{3}){2,}", item) for item in items)):
        raise TableError(
            f"The comma in {quote(commas[0])} could mark decimals or thousands, or separate. "
            "Write decimals with a point, no thousands separators, and a space between numbers."
        )
    values = to_floats(cells, mark or ".")
    for i in np.flatnonzero(np.isnan(values)):
        if not is_missing(items[i]):
            fault = "has another decimal mark than the rest" if is_number(items[i]) else "is not a number"
            raise TableError(f"Item {i + 1}, {quote(items[i])}, {fault}. Correct it or remove it.")
    return values


def _items(text: str) -> list[str]:
    # No-break spaces do not separate: they stand between thousands.
    return [item for item in re.split(r",?[ \t\r\n;]+|,$", text) if item]
