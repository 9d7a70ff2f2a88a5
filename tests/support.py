"""Paths and reference data shared by the tests."""

import csv
from pathlib import Path

ROOT = Path(__file__).parent.parent
FILES = ROOT / "tests" / "files"


def _value(text):
    try:
        return float(text)
    except ValueError:
        return text or None


def reference(name):
    with open(ROOT / "tests" / "reference" / f"{name}.csv", newline="") as file:
        return [{key: _value(text) for key, text in row.items()} for row in csv.DictReader(file)]
