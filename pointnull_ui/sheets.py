"""Small tables as Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from .view import View


def literal(text: str) -> str:
    """Text that Streamlit's Markdown shows as typed. Only a code span also stops its emoji and links."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of our own words and numbers; users' text goes in a dataframe instead."""
    lines = [header, ["--:"] * len(header), *rows]
    return "\n".join("|" + "|".join(cell.replace("|", r"\|") for cell in line) + "|" for line in lines)


def inert(cell: Any) -> Any:
    """A spreadsheet reads text that starts like a formula as one; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    out = io.TextIOWrapper(io.BytesIO(), "utf-8-sig", newline="")  # Excel needs the mark to read Greek letters
    writer = csv.writer(out)
    writer.writerow(map(inert, header))
    writer.writerows(["" if cell != cell else inert(cell) for cell in row] for row in rows)
    return out.detach().getvalue()


def plotted_numbers(view: View) -> bytes:
    rows = (row for make in view.charts.values() for row in make().rows())
    return csv_bytes(("chart", "series", "x axis", "x", "y axis", "y"), rows)
