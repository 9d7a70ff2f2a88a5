"""Tell a file's format from its first bytes and hand it to the right reader."""

import os
from typing import IO

import pandas as pd
import pyarrow as pa

from .cells import Mark
from .delimited import read_text
from .grid import to_table
from .limits import MAX_BYTES, TableError
from .spss import read_spss
from .table import Table
from .workbook import read_workbook

Source = str | os.PathLike[str] | bytes | IO[bytes]

_OTHER = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"\x1f\x8b": "a gzip archive",
    b"SQLite format": "an SQLite database",
    b"\xd0\xcf\x11\xe0": "an old Office file (xls, doc) or a workbook with a password",
}


def load_table(
    source: Source, *, sheet: str | None = None, decimal: Mark | None = None, header: bool | None = None
) -> Table:
    """Read text, xlsx, ods or SPSS data. A fault in a column is raised only when that column is used.

    `sheet`, `decimal` and `header` are worked out when None, and ignored where they do not apply.
    """
    if decimal not in (None, ".", ","):
        raise TableError('The decimal mark must be "." or ",".')
    data = _read(source)
    if len(data) > MAX_BYTES:
        raise TableError(f"The file is larger than {MAX_BYTES >> 20} MB. Keep only the rows and columns you need.")
    for start, kind in _OTHER.items():
        if data.startswith(start):
            raise TableError(f"This is {kind}, which cannot be read as a table. Save the data as CSV or xlsx.")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_workbook(data, sheet, decimal, header)
    if data.startswith((b"$FL2", b"$FL3")):
        return read_spss(data)
    grid = read_text(data, decimal, header)
    del data
    table = to_table(grid, decimal)
    del grid
    pa.default_memory_pool().release_unused()  # the cells as text took several times the room of the table
    return table


def read_table(
    source: Source, *, sheet: str | None = None, decimal: Mark | None = None, header: bool | None = None
) -> pd.DataFrame:
    """Like `load_table`, but strict: a bad cell or an ambiguous column anywhere raises TableError.

    The frame's `attrs["notes"]` say how it was read and which rows were skipped.
    """
    table = load_table(source, sheet=sheet, decimal=decimal, header=header)
    for column in table.number_columns:
        table.numbers(column)
    frame = table.frame.reset_index(drop=True)
    frame.attrs["notes"] = table.notes
    return frame


def _read(source: Source) -> bytes:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise TableError(f"The file cannot be opened: {error.strerror}. Check its path.") from None
    if source.seekable():
        source.seek(0)  # the same upload is read again when a setting changes
    return source.read(MAX_BYTES + 1)
