"""The top of the Many tests page: from a table to a batch."""

from functools import cache
from typing import Any
from weakref import ref

import pandas as pd
import streamlit as st

from pointnull_core import batches, datasets, samples
from pointnull_core.batches import Batch
from pointnull_core.tables import Table

from ..state import kept
from . import designs, fields, source

SLOT = "many-tests"
LAYOUTS = {
    "estimates": "Estimate and standard error",
    "intervals": "Estimate and interval",
    "t_statistics": "t and n",
    "outcomes": "Raw data, a column a test",
}
# Each argument's label, and the column names that suggest it.
_ROLES = {
    "estimate": ("Estimate", r"est(imate)?s?|effect.*|coef.*|beta|b|diff.*|mean.*|lift|delta|yi|d|log.*"),
    "se": ("Standard error", r"s\.?e\.?m?|sei|st(andar)?d\.?[ _.]?err.*|.*[ _]se"),
    "low": ("Lower end", r".*low.*|lcl|lb|ll|lo|.*\b2\.5.*"),
    "high": ("Upper end", r".*(high|upp).*|ucl|ub|ul|hi|.*97\.5.*"),
    "t": ("t", r"t|t[ _.-]?(stat.*|val.*)|statistic"),
    "n": ("n", r"n[ _]?1?|size|sample[ _]size"),
    "n2": ("n₂, if two groups", r"n[ _]?2"),
    "df": ("df, if known", r"d\.?o?f\.?"),
    "epsilon": ("ε for each row", r"eps(ilon)?|ε|sesoi|margin"),
}
_NEEDS = {
    "estimates": (("estimate", "se"), ("df", "epsilon")),
    "intervals": (("estimate", "low", "high"), ("df", "epsilon")),
    "t_statistics": (("t", "n"), ("n2", "epsilon")),
}


@cache
def example() -> Batch:
    frame = pd.DataFrame(datasets.simulated_experiments())
    return batches.estimates(Table(frame.set_axis(frame.index + 1)), "estimate", "se", name="test")


def _summary_roles(layout: str, key: str, columns: designs.Columns) -> dict[str, Any]:
    numbers, (needed, optional) = columns.numbers or columns.all, _NEEDS[layout]
    spare = iter([name for name in numbers if name not in columns.ids] + numbers * 3)
    roles: dict[str, Any] = {}
    for role in needed:
        label, pattern = _ROLES[role]
        default = fields.guess([n for n in numbers if n not in roles.values()], pattern)
        default = default or next((name for name in spare if name not in roles.values()), None)
        roles[role] = fields.select(label, f"{key}:{role}", numbers, default, width=150)
    for role in optional:
        label, pattern = _ROLES[role]
        roles[role] = fields.optional(label, f"{key}:{role}", numbers, fields.guess(numbers, pattern), width=140)
    named = [name for name in columns.all if name not in numbers] + columns.ids
    roles["name"] = fields.optional("Name", f"{key}:name", columns.all, next(iter(named), None), width=150)
    if layout == "intervals":
        levels = {0.95: "95%", 0.9: "90%", 0.99: "99%", 0.8: "80%"}
        roles["level"] = fields.select("Level", f"{key}:level", levels, width=100)
    samples.distinct(*(roles[role] for role in needed))
    return roles


def _raw_roles(key: str, table: Table, columns: designs.Columns) -> dict[str, Any]:
    group = fields.optional("Group, if two", f"{key}:group", columns.all, next(iter(columns.binary), None))
    baseline = group and designs.pick_level("Subtracted", f"{key}:baseline", table, group, samples.baseline_first)
    st.session_state.setdefault(f"{key}:skip", [name for name in columns.ids if name in columns.numbers])
    skipped = st.multiselect(
        "Columns that are not outcomes", columns.numbers, key=f"{key}:skip", persist_state="session"
    )
    outcomes = [name for name in columns.numbers if name != group and name not in skipped]
    return {"columns": outcomes, "group": group, "baseline": baseline}


def _ask() -> tuple[Batch, Table | None]:
    with st.container(horizontal=True, vertical_alignment="center"):
        way = fields.ways(f"{SLOT}:way", ["Example", source.UPLOAD, source.PASTE])
        if way == "Example":
            st.markdown("**Simulated data:** 60 made-up experiments, with each estimate and its standard error.")
            return example(), None
    table = source.table(SLOT, way)
    if table is None:
        st.info("Until you give it a table, the page shows 60 simulated experiments.")
        return example(), None
    key = designs.layout_key(SLOT, table)
    columns = kept(f"{SLOT}:columns", ref(table), lambda: designs.Columns(table))
    fitting = (
        k
        for k, (needed, _) in _NEEDS.items()
        if all(fields.guess(columns.numbers, _ROLES[r][1]) for r in needed[k != "t_statistics" :])
    )
    with st.container(horizontal=True):
        layout = fields.select("The table holds", f"{key}:layout", LAYOUTS, next(fitting, "outcomes"), width=240)
        roles = _raw_roles(key, table, columns) if layout == "outcomes" else _summary_roles(layout, key, columns)
    return kept(f"{SLOT}:data", (ref(table), layout, roles), lambda: getattr(batches, layout)(table, **roles)), table


def ask() -> tuple[Batch, Table | None] | None:
    """None after a refusal, which has been shown."""
    with st.container(gap="xsmall"):
        try:
            return _ask()
        except ValueError as error:
            fields.refuse(error)
            return None
